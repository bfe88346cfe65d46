// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"sync"
	"syscall"
)

type cProcess = C.struct_chaos_process

// A Cmd is a command in a guest, in the shape of os/exec's. Set its fields, and start it once. It
// is killed when its context is done or this process ends, and a container's guest goes with it.
type Cmd struct {
	Args     []string // for a container, none means the image's command
	Env      []string // NAME=VALUE, beside those of the image or of the guest's own command
	User     string
	Dir      string
	Terminal bool     // its output then all goes to Stdout
	Settings Settings // more keys of a container's config

	// nil is /dev/null. A writer that fails gives the command SIGPIPE. Wait waits for each Write,
	// but not for a Read.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Exit Exit // set by Wait

	ctx    context.Context
	host   *Host
	image  string
	guest  *Guest
	pipes  []*os.File // the command's ends, from StdinPipe and the like
	run    *run
	isUsed bool
}

// A run is a command that has started. Its result is set once isOver is closed.
type run struct {
	process *cProcess
	share   *share
	link    link
	isOver  chan struct{}
	exit    Exit
	err     error

	noteExit sync.Once
}

// An ExitError is from a command that has ended with a status other than 0.
type ExitError struct {
	Exit
	Stderr []byte // the start of it, if Output collected it
}

func (e *ExitError) Error() string {
	if e.Cause == "exited" {
		return fmt.Sprintf("exit status %d", e.Status)
	}
	return fmt.Sprintf("exit status %d (%s)", e.Status, e.Cause)
}

// Command returns a command that runs in a new container, from a stored image.
func (h *Host) Command(ctx context.Context, image string, args ...string) *Cmd {
	return &Cmd{Args: args, ctx: ctx, host: h, image: image}
}

// Command returns one more command for a container or a tinyx guest.
func (g *Guest) Command(ctx context.Context, name string, args ...string) *Cmd {
	return &Cmd{Args: append([]string{name}, args...), ctx: ctx, guest: g}
}

// A launch starts a command with these streams.
type launch func(streams *C.int) (*run, error)

func (l link) ownRun(process *cProcess, err error) (*run, error) {
	if err != nil {
		return nil, err
	}
	s := newShare(l.share, func() { C.chaos_process_free(process) })
	return &run{process: process, share: s, link: l, isOver: make(chan struct{})}, nil
}

func (c *Cmd) containerLaunch() (launch, error) {
	settings := Settings{"image": c.image, "command": c.Args, "env": c.Env, "user": c.User, "workdir": c.Dir,
		"terminal": c.Terminal, "interactive": c.Stdin != nil, "on_poweroff": "destroy", "on_reboot": "destroy"}
	maps.Copy(settings, c.Settings)
	config, err := NewConfig(settings)
	h := c.host
	return func(streams *C.int) (*run, error) {
		defer runtime.KeepAlive(config.c)
		return using(h, func() (*run, error) {
			return h.ownRun(obtain(func(e *cError) *cProcess { return C.chaos_run(h.host, config.c.pointer, streams, e) }))
		})
	}, err
}

func (c *Cmd) execLaunch() (launch, error) {
	if len(c.Settings) > 0 {
		return nil, invalid("Settings are for a new container")
	}
	var options []string
	for _, variable := range c.Env {
		options = append(options, "env", variable)
	}
	if c.User != "" {
		options = append(options, "user", c.User)
	}
	if c.Dir != "" {
		options = append(options, "workdir", c.Dir)
	}
	g, args := c.guest, append([]string(nil), c.Args...)
	flags := C.CHAOS_EXEC_BOUND | flag(c.Terminal, C.CHAOS_EXEC_TERMINAL)
	return func(streams *C.int) (r *run, err error) {
		defer runtime.KeepAlive(g.c)
		err = withTexts(args, func(args []*C.char) error {
			r, err = g.link.ownRun(obtainTexts(options, func(options []*C.char, e *cError) *cProcess {
				return C.chaos_guest_exec(g.c.pointer, &args[0], &options[0], flags, streams, e)
			}))
			return err
		})
		return r, err
	}, nil
}

// isSame is == for values that may be of a type that has none.
func isSame(a, b io.Writer) bool {
	defer func() { _ = recover() }()
	return a == b
}

func (c *Cmd) plumb(p *plumbing) (streams [3]C.int, err error) {
	if streams[0], err = p.reader(c.Stdin); err != nil {
		return streams, err
	}
	if streams[1], err = p.writer(c.Stdout); err != nil {
		return streams, err
	}
	if streams[2] = streams[1]; !isSame(c.Stdout, c.Stderr) {
		streams[2], err = p.writer(c.Stderr)
	}
	return streams, err
}

// follow moves the streams until the command has ended, or has been killed for its context.
func (r *run) follow(ctx context.Context, ownsGuest bool) error {
	defer r.share.release()
	var exit C.struct_chaos_exit
	err := await(ctx, func(milliseconds C.int, e *cError) C.int {
		return C.chaos_process_wait(r.process, milliseconds, &exit, e)
	})
	if err == nil {
		r.exit = exitOf(exit)
		return nil
	}
	r.exit = Exit{128 + int(syscall.SIGKILL), "killed"}
	if !ownsGuest {
		// The guest kills a bound command when it is freed.
		return err
	}
	failed := try(func(e *cError) C.int { return C.chaos_guest_destroy(C.chaos_process_guest(r.process), e) })
	if failed != nil && !errors.Is(failed, ErrNotFound) {
		return errors.Join(err, failed)
	}
	return err
}

// Start returns once the command runs.
func (c *Cmd) Start() error {
	if c.isUsed {
		return invalid("the command has been started before")
	}
	c.isUsed = true
	defer func() {
		for _, pipe := range c.pipes {
			pipe.Close()
		}
	}()
	ctx, ownsGuest, prepare := c.ctx, c.guest == nil, c.execLaunch
	if ownsGuest {
		prepare = c.containerLaunch
	}
	begin, err := prepare()
	if err == nil {
		err = interrupted(ctx)
	}
	if err != nil {
		return err
	}
	p := new(plumbing)
	streams, err := c.plumb(p)
	if err != nil {
		p.finish()
		return err
	}
	started, refused := make(chan *run, 1), make(chan error, 1)
	go func() {
		r, err := begin(&streams[0])
		if err != nil {
			p.finish()
			refused <- err
			return
		}
		started <- r
		r.err = r.follow(ctx, ownsGuest)
		if err := p.finish(); r.err == nil {
			r.err = err
		}
		close(r.isOver)
	}()
	// One more command may wait a minute for its turn, and is then killed as it starts.
	var gaveUp <-chan struct{}
	if !ownsGuest {
		gaveUp = ctx.Done()
	}
	select {
	case r := <-started:
		if err := interrupted(ctx); err != nil {
			<-r.isOver
			return err
		}
		c.run = r
		return nil
	case err := <-refused:
		return err
	case <-gaveUp:
		return interrupted(ctx)
	}
}

var errNotStarted = invalid("the command has not started")

// Wait returns once the command has ended and its output is written. A status other than 0 gives
// an [*ExitError], unless a reader or a writer has failed, whose error comes first.
func (c *Cmd) Wait() error {
	if c.run == nil {
		return errNotStarted
	}
	<-c.run.isOver
	c.run.noteExit.Do(func() { c.Exit = c.run.exit })
	if c.run.err == nil && c.run.exit.Status != 0 {
		return &ExitError{Exit: c.run.exit}
	}
	return c.run.err
}

// Run starts the command and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// A head keeps the start of what it gets.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const most = 32 << 10
	*h = append(*h, data[:min(len(data), most-len(*h))]...)
	return len(data), nil
}

// Output runs the command and returns all its output. For untrusted code, set a Stdout with a limit.
func (c *Cmd) Output() ([]byte, error) {
	if c.Stdout != nil {
		return nil, invalid("Stdout is set already")
	}
	var stdout bytes.Buffer
	var stderr head
	c.Stdout = &stdout
	if c.Stderr == nil {
		c.Stderr = &stderr
	}
	if err := c.Start(); err != nil {
		return nil, err
	}
	err := c.Wait()
	if exit := (*ExitError)(nil); errors.As(err, &exit) {
		exit.Stderr = stderr
	}
	return stdout.Bytes(), err
}

func (c *Cmd) pipe(isSet bool) (reader, writer *os.File, err error) {
	if isSet || c.isUsed {
		return nil, nil, invalid("the stream is set already, or the command has started")
	}
	return os.Pipe()
}

// StdinPipe returns a pipe to the command. Close it to end the input.
func (c *Cmd) StdinPipe() (io.WriteCloser, error) {
	reader, writer, err := c.pipe(c.Stdin != nil)
	if err != nil {
		return nil, err
	}
	c.Stdin, c.pipes = reader, append(c.pipes, reader)
	return writer, nil
}

func (c *Cmd) outputPipe(stream *io.Writer) (io.ReadCloser, error) {
	reader, writer, err := c.pipe(*stream != nil)
	if err != nil {
		return nil, err
	}
	*stream, c.pipes = writer, append(c.pipes, writer)
	return reader, nil
}

// StdoutPipe returns a pipe from the command, which the caller reads and closes.
func (c *Cmd) StdoutPipe() (io.ReadCloser, error) { return c.outputPipe(&c.Stdout) }

// StderrPipe is the same for its errors.
func (c *Cmd) StderrPipe() (io.ReadCloser, error) { return c.outputPipe(&c.Stderr) }

func (c *Cmd) whileRunning(act func(*run) error) error {
	if c.run == nil {
		return errNotStarted
	}
	if !c.run.share.acquire() {
		return &Error{ErrEnded, "the command has ended", os.ErrProcessDone}
	}
	defer c.run.share.release()
	return act(c.run)
}

// Signal asks the guest to send the command a signal. Only the context ends a hostile container.
func (c *Cmd) Signal(signal syscall.Signal) error {
	const last = 64
	if signal < 1 || signal > last {
		return invalid("there is no signal %d", int(signal))
	}
	return c.whileRunning(func(r *run) error {
		C.chaos_process_signal(r.process, C.int(signal))
		return nil
	})
}

// Resize sets the size of its terminal.
func (c *Cmd) Resize(rows, columns uint16) error {
	return c.whileRunning(func(r *run) error {
		C.chaos_process_resize(r.process, C.uint16_t(rows), C.uint16_t(columns))
		return nil
	})
}

// Guest returns the guest of a command that is running.
func (c *Cmd) Guest() (guest *Guest, err error) {
	err = c.whileRunning(func(r *run) error {
		guest, err = r.link.ownGuest(obtain(func(e *cError) *cGuest {
			return C.chaos_guest_refresh(C.chaos_process_guest(r.process), e)
		}))
		return err
	})
	return guest, err
}
