// SPDX-License-Identifier: BSD-2-Clause

// The Go package on real Xen, as another module uses it.
package bindings

import (
	"context"
	"errors"
	"maps"
	"os"
	"reflect"
	"testing"
	"time"

	"chaos.invalid/chaos"
)

const (
	noop   = "/usr/share/chaos/examples/noop.cfg"
	tricky = "a\"; memory = 9 # 'é' \\x41, $b"
)

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func same[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Fatalf("got %#v, wanted %#v", got, wanted)
	}
}

func is(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Fatalf("got the error %v, wanted %v", err, target)
		}
	}
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(25 * time.Second); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true")
		}
	}
}

func names(host *chaos.Host) (all []string) {
	for _, guest := range must(host.Guests())[1:] {
		all = append(all, guest.Name)
	}
	return all
}

// open fails the test if it leaves a guest.
func open(t *testing.T) *chaos.Host {
	host := must(chaos.Open())
	t.Cleanup(func() {
		defer host.Close()
		same(t, names(host), nil)
	})
	return host
}

func box(ctx context.Context, host *chaos.Host, args ...string) *chaos.Cmd {
	cmd := host.Command(ctx, "box", args...)
	cmd.Settings = chaos.Settings{"memory": 48, "vif": []chaos.Device{}}
	return cmd
}

// idle returns a container that lasts as long as the test.
func idle(t *testing.T, host *chaos.Host, settings chaos.Settings) *chaos.Guest {
	cmd := box(t.Context(), host, "sleep", "9999")
	maps.Copy(cmd.Settings, settings)
	ok(cmd.Start())
	t.Cleanup(func() { is(t, cmd.Wait(), context.Canceled) })
	return must(cmd.Guest())
}

func probe(name, words string) *chaos.Config {
	return must(chaos.LoadConfig(noop, chaos.Settings{
		"name": name, "kernel": "/opt/test-guests/probe", "memory": 2, "extra": words}))
}

func descriptors() int {
	return len(must(os.ReadDir("/proc/self/fd")))
}
