// SPDX-License-Identifier: BSD-2-Clause

package bindings

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"testing"

	"chaos.invalid/chaos"
)

func TestMainPathPassesValuesAndBytes(t *testing.T) {
	host := open(t)
	data := bytes.Repeat([]byte{0, 0xff, 0x80, '\n'}, 20000)
	cmd := box(t.Context(), host, "sh", "-c", `cat; printf %s "$1$A" >&2; exit 3`, "sh", tricky)
	cmd.Env, cmd.Stdin = []string{"A=" + tricky}, bytes.NewReader(data)
	out, err := cmd.Output()
	var exit *chaos.ExitError
	same(t, errors.As(err, &exit), true)
	same(t, *exit, chaos.ExitError{Exit: chaos.Exit{Status: 3, Cause: "exited"}, Stderr: []byte(tricky + tricky)})
	same(t, bytes.Equal(out, data), true)
	is(t, host.Command(t.Context(), "missing", "true").Run(), chaos.ErrNotFound, fs.ErrNotExist)
	is(t, box(t.Context(), host, "true\x00").Run(), chaos.ErrInvalid)
}

// The end of its context also ends the parent, which idle and open check.
func TestMainPathForksWithFilesAndEvents(t *testing.T) {
	host := open(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	events := must(host.Events(ctx, ""))
	parent := idle(t, host, nil)
	ok(os.WriteFile("sent", []byte("\xff\x00"), 0o644))
	ok(parent.CopyTo(ctx, "sent", "/file"))
	options := chaos.ForkOptions{Settings: chaos.Settings{"labels": map[string]string{"note": tricky}}}
	child := must(parent.Fork(ctx, options, "child"))[0]
	note, _ := must(child.Config()).Label("note")
	same(t, note, tricky)
	out := must(child.Command(ctx, "sh", "-c", `cat /file; printf %s "$0"`, "\xfe").Output())
	same(t, string(out), "\xff\x00\xfe")
	ok(child.Destroy())
	for event := range events {
		ok(event.Err)
		if event.Name == "child" && event.Kind == "destroyed" {
			cancel()
		}
	}
	is(t, ctx.Err(), context.Canceled)
}
