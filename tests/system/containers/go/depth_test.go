// SPDX-License-Identifier: BSD-2-Clause

package bindings

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"chaos.invalid/chaos"
)

func TestConfigsTakeValuesLiterally(t *testing.T) {
	config := must(chaos.ParseConfig("name = 'a'; memory = 4; viridian = 1", chaos.Settings{
		"kernel": "/k", "extra": tricky, "memory": nil, "vcpus": uint8(2),
		"disk": chaos.Device{"vdev": "xvda", "target": "/a,r"}}))
	same(t, config.Text("cmdline", 0), tricky)
	same(t, config.Text("disk.target", 0), "/a,r")
	same(t, config.Number("vcpus", 0), 2)
	same(t, len(config.Warnings()), 1)
	var fields map[string]any
	ok(json.Unmarshal(must(json.Marshal(must(probe("a", tricky).With(chaos.Settings{"name": "b"})))), &fields))
	same(t, []any{fields["name"], fields["cmdline"]}, []any{"b", tricky})
	for _, bad := range []chaos.Settings{{"name": "a\x00b"}, {"memory": "4; vcpus=2"}, {"extra": "\xff"}, {"memory": 1.5},
		{"vif": "bridge=a"}, {"labels": map[string]string{"a=b": "c"}}, {"no-such-key": 1}} {
		is(t, errorOf(chaos.NewConfig(bad)), chaos.ErrInvalid)
	}
}

func TestTheDefaultsNeedOnlyAnImageAndACommand(t *testing.T) {
	same(t, string(must(open(t).Command(t.Context(), "box", "echo", "two words").Output())), "two words\n")
}

type broken struct{}

func (broken) Write([]byte) (int, error) { return 0, io.ErrShortBuffer }

func TestFailuresOfCommands(t *testing.T) {
	host, ctx := open(t), t.Context()
	is(t, box(ctx, host, "absent").Run(), chaos.ErrNoCommand)
	is(t, box(ctx, host, "/etc/passwd").Run(), chaos.ErrCannotRun)
	cmd := box(ctx, host, "yes")
	cmd.Stdout = broken{}
	is(t, cmd.Run(), io.ErrShortBuffer)
	same(t, cmd.Exit.Status, 141)
	cmd = box(ctx, host, "tail", "/dev/zero")
	same(t, cmd.Run().Error(), "exit status 137 (out-of-memory)")
	is(t, cmd.Signal(syscall.SIGTERM), os.ErrProcessDone)
	is(t, cmd.Start(), chaos.ErrInvalid)
}

func TestStreamsSignalsAndTerminals(t *testing.T) {
	host, ctx := open(t), t.Context()
	guest := idle(t, host, nil)
	cmd := guest.Command(ctx, "sh", "-c", `trap "exit 9" TERM; read a; echo "<$a>" >&2; sleep 9999 & wait`)
	stdin, stderr := must(cmd.StdinPipe()), must(cmd.StderrPipe())
	ok(cmd.Start())
	must(io.WriteString(stdin, "line\n"))
	same(t, must(bufio.NewReader(stderr).ReadString('\n')), "<line>\n")
	ok(cmd.Signal(syscall.SIGTERM))
	same(t, cmd.Wait().Error(), "exit status 9")

	// Its reader never ends, which must not hold Wait up.
	var out bytes.Buffer
	reader, writer := io.Pipe()
	defer writer.Close()
	cmd = guest.Command(ctx, "sh", "-c", "read a; stty size; echo $A $PWD $(id -u)")
	cmd.Terminal, cmd.Stdin, cmd.Stdout, cmd.Stderr = true, reader, &out, &out
	cmd.Env, cmd.User, cmd.Dir = []string{"A=b"}, "app", "/tmp"
	ok(cmd.Start())
	ok(cmd.Resize(11, 77))
	must(io.WriteString(writer, "\n"))
	ok(cmd.Wait())
	same(t, strings.Fields(out.String()), []string{"11", "77", "b", "/tmp", "1000"})

	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	is(t, guest.Command(brief, "sleep", "777").Run(), context.DeadlineExceeded, chaos.ErrCancelled)
	eventually(t, func() bool { return !bytes.Contains(must(guest.Command(ctx, "ps").Output()), []byte("777")) })

	var archive bytes.Buffer
	ok(guest.Pack(ctx, "/etc/passwd", &archive))
	ok(guest.Unpack(ctx, bytes.NewReader(archive.Bytes()), "/tmp"))
	ok(guest.CopyFrom(ctx, "/tmp/passwd", "back"))
	files := tar.NewReader(&archive)
	same(t, must(files.Next()).Name, "passwd")
	same(t, must(io.ReadAll(files)), must(os.ReadFile("back")))
}

func TestAGuestsLife(t *testing.T) {
	host, ctx := open(t), t.Context()
	events := must(host.Events(ctx, ""))
	guest := must(host.Create(ctx, probe("one", "ready"), chaos.CreateOptions{Paused: true}))
	created := <-events
	same(t, []string{created.Kind, created.UUID, guest.State}, []string{"created", guest.UUID, "paused"})
	is(t, errorOf(host.Create(ctx, probe("one", ""), chaos.CreateOptions{})), chaos.ErrExists, fs.ErrExist)
	ok(guest.Unpause())
	ok(guest.WaitReady(ctx))
	ok(guest.Rename("two"))
	same(t, must(host.GuestByUUID(guest.UUID)).Name, "two")
	same(t, must(host.Guest("two")).ID, guest.ID)
	var most uint64
	ok(guest.Save(chaos.WithProgress(ctx, func(_, total uint64) { most = max(most, total) }), "one.save", chaos.SaveOptions{}))
	same(t, most >= 2<<20, true)
	for event := range must(host.Events(ctx, created.Cursor)) {
		if ok(event.Err); event.Kind == "renamed" {
			break
		}
	}
	options := chaos.RestoreOptions{Settings: chaos.Settings{"name": "three", "labels": []string{"a=" + tricky}}}
	guest = must(host.Restore(ctx, "one.save", options))
	label, _ := must(guest.Config()).Label("a")
	same(t, []string{guest.Name, label}, []string{"three", tricky})
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var log strings.Builder
	is(t, host.WriteLog(brief, io.Discard, "three", chaos.LogOptions{Follow: true}), context.DeadlineExceeded)
	is(t, errorOf(guest.Wait(brief)), context.DeadlineExceeded)
	time.AfterFunc(time.Second, func() { ok(guest.Shutdown()) })
	ok(host.WriteLog(ctx, &log, "three", chaos.LogOptions{Follow: true}))
	same(t, strings.Contains(log.String(), "resumed"), true)
	same(t, must(guest.Wait(ctx)), chaos.Exit{})
}

func TestNetworksPoolsDevicesAndImages(t *testing.T) {
	host, ctx := open(t), t.Context()
	same(t, must(host.Info())["xen_major"], "4")
	same(t, must(host.HasDaemon()), true)
	network := chaos.Network{Name: "inner", Subnet: "10.77.0.0/24", Subnet6: "fd77::/64", Internal: true, Gateway: "10.77.0.1"}
	ok(host.AddNetwork(network))
	same(t, slices.Contains(must(host.Networks()), network), true)
	config := must(probe("one", "ready").With(chaos.Settings{"vif": chaos.Device{"network": "inner"}}))
	ok(host.AddPool(ctx, config, 2))
	guest := must(host.Create(ctx, config, chaos.CreateOptions{}))
	same(t, strings.HasPrefix(must(guest.Addresses())[0], "10.77.0."), true)
	pool := must(host.Pools())[0]
	same(t, []int{pool.Target, int(pool.Hits)}, []int{2, 1})
	path := must(filepath.Abs("a,b"))
	ok(os.WriteFile(path, make([]byte, 1<<20), 0o600))
	same(t, must(guest.Attach(chaos.Disk, chaos.Device{"target": path, "vdev": "xvda"})), 51712)
	same(t, must(guest.Config()).Text("disk.target", 0), path)
	ok(guest.Detach(chaos.Disk, "xvda", true))
	is(t, errorOf(guest.Attach(chaos.Vif, chaos.Device{"bridge": "xenbr0,mtu=900"})), chaos.ErrInvalid)
	ok(guest.Destroy())
	ok(host.RemovePool(pool.Config))
	ok(host.RemoveNetwork("inner"))

	ok(host.ImportImage(ctx, "layout", "second"))
	same(t, must(host.Image("second")).ID, must(host.Image("box")).ID)
	same(t, slices.ContainsFunc(must(host.Images()), func(i chaos.Image) bool { return slices.Contains(i.Names, "second:latest") }), true)
	ok(host.RemoveImage("second"))
	ok(host.PullImage(ctx, os.Getenv("REGISTRY")+"/remote", "pulled"))
	ok(host.RemoveImage("pulled"))
	is(t, host.ReadImage(ctx, strings.NewReader("no archive"), "third"), chaos.ErrInvalid)
	cmd := box(ctx, host, "touch", "/data/file")
	cmd.Settings["volumes"] = []string{"kept:/data"}
	ok(cmd.Run())
	same(t, must(host.Volumes())[0].Name, "kept")
	ok(host.RemoveVolume("kept"))

	var export bytes.Buffer
	ok(host.Bake(ctx, must(chaos.LoadConfig(noop, nil)), "first", 0))
	ok(host.ExportBaked(ctx, "first", &export))
	is(t, host.ExportBaked(ctx, "first", broken{}), io.ErrShortBuffer)
	ok(host.ImportBaked(ctx, &export, "again"))
	baked := must(host.BakedImages())[0]
	same(t, []any{baked.Name, baked.Config.Number("memory", 0)}, []any{"again", uint64(1)})
	ok(host.RemoveBaked("first"))
	ok(host.RemoveBaked("again"))
}

func TestChangesToARunningGuest(t *testing.T) {
	host, ctx := open(t), t.Context()
	awaitLine := func(text string) {
		eventually(t, func() bool {
			var log strings.Builder
			ok(host.WriteLog(ctx, &log, "one", chaos.LogOptions{}))
			return strings.Contains(log.String(), text)
		})
	}
	config := must(probe("one", "ready targets").With(chaos.Settings{"maxmem": 4, "maxvcpus": 2}))
	guest := must(host.Create(ctx, config, chaos.CreateOptions{}))
	ok(guest.WaitReady(ctx))
	ok(guest.SetMemory(3))
	ok(guest.SetVCPUs(2))
	awaitLine("memory-target: 3072\nvcpus: 2")
	ok(guest.Pause())
	same(t, must(guest.Refresh()).State, "paused")
	ok(guest.Unpause())
	ok(guest.UpdateConfig(must(config.With(chaos.Settings{"cmdline": "ready second"}))))
	ok(guest.Reboot())
	awaitLine("ready second")
	ok(guest.Destroy())
	guest = must(host.Create(ctx, must(chaos.LoadConfig(noop, nil)), chaos.CreateOptions{}))
	defer guest.Destroy()
	ok(guest.WaitReady(ctx))
	ok(guest.Bake(ctx, "warm"))
	ok(host.RemoveBaked("warm"))
}

func TestACancelledSaveKeepsTheGuest(t *testing.T) {
	host := open(t)
	guest := must(host.Create(t.Context(), probe("one", "ready stubborn"), chaos.CreateOptions{}))
	defer guest.Destroy()
	ok(guest.WaitReady(t.Context()))
	brief, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	is(t, guest.Save(brief, "no.save", chaos.SaveOptions{Timeout: time.Hour}), context.DeadlineExceeded)
	same(t, must(guest.Refresh()).Phase, "running")
	time.AfterFunc(time.Second, func() { ok(guest.Cancel()) })
	is(t, guest.Save(t.Context(), "no.save", chaos.SaveOptions{}), chaos.ErrCancelled)
	defer func() {
		same(t, recover(), any("mine"))
		same(t, must(guest.Refresh()).Phase, "running")
		is(t, errorOf(os.Stat("no.save")), fs.ErrNotExist)
	}()
	guest.Save(chaos.WithProgress(t.Context(), func(_, _ uint64) { panic("mine") }), "no.save", chaos.SaveOptions{})
}

func TestACancellationAtAnyMomentLeavesNothing(t *testing.T) {
	host := open(t)
	parent := idle(t, host, chaos.Settings{"name": "parent", "tenant": "t"})
	ok(parent.WaitReady(t.Context()))
	config, cancelled := must(chaos.LoadConfig(noop, nil)), 0
	works := []func(context.Context) ([]*chaos.Guest, error){
		func(ctx context.Context) ([]*chaos.Guest, error) {
			guest, err := host.Create(ctx, config, chaos.CreateOptions{})
			return []*chaos.Guest{guest}, err
		},
		func(ctx context.Context) ([]*chaos.Guest, error) {
			return parent.Fork(ctx, chaos.ForkOptions{}, "one", "two")
		},
		func(ctx context.Context) ([]*chaos.Guest, error) { return nil, box(ctx, host, "sleep", "9999").Run() },
	}
	for _, delay := range []time.Duration{0, 2, 10, 40} {
		for _, work := range works {
			ctx, cancel := context.WithTimeout(t.Context(), delay*time.Millisecond)
			made, err := work(ctx)
			cancel()
			if errors.Is(err, context.DeadlineExceeded) {
				made, cancelled = nil, cancelled+1
			} else {
				ok(err)
			}
			for _, guest := range made {
				ok(guest.Destroy())
			}
			same(t, names(host), []string{"parent"})
		}
	}
	same(t, cancelled >= 6, true)
}

func TestHandlesOutlastACloseAndAreFreedInAnyOrder(t *testing.T) {
	witness, ctx := open(t), t.Context()
	settle := func() int {
		for range 3 {
			runtime.GC()
			time.Sleep(50 * time.Millisecond)
		}
		return descriptors()
	}
	before := settle()
	host := must(chaos.Open())
	must(host.Create(ctx, probe("one", "ready"), chaos.CreateOptions{}))
	guest := must(host.Guests())[1]
	var runs, waits sync.WaitGroup
	for _, word := range []string{"a", "b", "c", "d"} {
		runs.Add(1)
		waits.Add(1)
		go func() {
			defer waits.Done()
			must(guest.Wait(ctx))
		}()
		go func() {
			defer runs.Done()
			if out := must(box(ctx, host, "echo", word).Output()); string(out) != word+"\n" {
				t.Errorf("got %q for %s", out, word)
			}
		}()
	}
	runs.Wait()
	ok(host.Close())
	ok(host.Close())
	is(t, errorOf(host.Guests()), chaos.ErrClosed)
	same(t, settle() > before, true)
	same(t, names(witness), []string{"one"})
	ok(guest.Destroy())
	waits.Wait()
	guest = nil
	must(must(chaos.Open()).Guests())
	eventually(t, func() bool { return settle() == before })
}
