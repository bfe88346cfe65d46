// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"errors"
	"math"
	"runtime"
	"strings"
	"time"
)

type cGuest = C.struct_chaos_guest

// A Guest's fields show it as it was when the value was made. The value never comes to mean
// another guest, and needs no closing.
type Guest struct {
	Name      string // empty if another toolstack gave it none
	UUID      string
	ID        uint32
	State     string // what Xen says: "running", "blocked", "paused", "shutdown" or "crashed"
	Phase     string // what chaos is doing with it, such as "running", "saving" or "ended"
	MemoryKiB uint64
	SharedKiB uint64
	VCPUs     int
	CPUTime   time.Duration
	Exit      Exit

	c    *held[*cGuest]
	link link
}

// An Exit tells how a command ended.
type Exit struct {
	Status int    // as a shell has it: 128 and its number for a signal
	Cause  string // "exited", "out-of-memory", "timed-out" or "killed". Empty if it has not said
}

func exitOf(exit C.struct_chaos_exit) Exit {
	return Exit{int(exit.status), C.GoString(C.chaos_exit_word(exit.cause))}
}

var states = map[C.enum_chaos_state]string{
	C.CHAOS_STATE_RUNNING:  "running",
	C.CHAOS_STATE_BLOCKED:  "blocked",
	C.CHAOS_STATE_PAUSED:   "paused",
	C.CHAOS_STATE_SHUTDOWN: "shutdown",
	C.CHAOS_STATE_CRASHED:  "crashed",
}

// newGuest takes over one use of the share.
func (l link) newGuest(c *cGuest, s *share) *Guest {
	g := &Guest{
		Name:      C.GoString(C.chaos_guest_name(c)),
		UUID:      C.GoString(C.chaos_guest_uuid(c)),
		ID:        uint32(C.chaos_guest_id(c)),
		State:     states[C.chaos_guest_state(c)],
		Phase:     C.GoString(C.chaos_phase_word(C.chaos_guest_phase(c))),
		MemoryKiB: uint64(C.chaos_guest_memory_kib(c)),
		SharedKiB: uint64(C.chaos_guest_shared_kib(c)),
		VCPUs:     int(C.chaos_guest_vcpus(c)),
		CPUTime:   time.Duration(C.chaos_guest_cpu_ns(c)),
		Exit:      exitOf(C.chaos_guest_exit(c)),
		link:      l,
	}
	g.c = hold(c, s)
	return g
}

func (l link) ownGuest(c *cGuest, err error) (*Guest, error) {
	if err != nil {
		return nil, err
	}
	return l.newGuest(c, newShare(l.share, func() { C.chaos_guest_free(c) })), nil
}

func (l link) ownGuests(array **cGuest, err error) (guests []*Guest, _ error) {
	if err != nil {
		return nil, err
	}
	s := newShare(l.share, func() { C.chaos_guest_list_free(array) })
	defer s.release()
	for _, c := range members(array) {
		s.acquire()
		guests = append(guests, l.newGuest(c, s))
	}
	return guests, nil
}

func (g *Guest) try(call func(*cGuest, *cError) C.int) error {
	defer runtime.KeepAlive(g.c)
	return try(func(e *cError) C.int { return call(g.c.pointer, e) })
}

func (g *Guest) tryText(text string, call func(*cGuest, *C.char, *cError) C.int) error {
	defer runtime.KeepAlive(g.c)
	return tryTexts([]string{text}, func(t []*C.char, e *cError) C.int { return call(g.c.pointer, t[0], e) })
}

// Refresh returns the same guest as it is now, also after a rename or a restart.
func (g *Guest) Refresh() (*Guest, error) {
	defer runtime.KeepAlive(g.c)
	return g.link.ownGuest(obtain(func(e *cError) *cGuest { return C.chaos_guest_refresh(g.c.pointer, e) }))
}

// Config returns its config as that now stands.
func (g *Guest) Config() (*Config, error) {
	defer runtime.KeepAlive(g.c)
	return ownConfig(obtain(func(e *cError) *cConfig { return C.chaos_guest_config(g.c.pointer, e) }))
}

// Addresses returns its IP addresses, IPv4 first.
func (g *Guest) Addresses() ([]string, error) {
	defer runtime.KeepAlive(g.c)
	text, err := takeText(func(e *cError) *C.char { return C.chaos_guest_addresses(g.c.pointer, e) })
	return strings.Fields(text), err
}

// Pause keeps it from running.
func (g *Guest) Pause() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_pause(c, e) })
}

// Unpause lets it run.
func (g *Guest) Unpause() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_unpause(c, e) })
}

// Shutdown asks it to power off, and returns at once.
func (g *Guest) Shutdown() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_shutdown(c, e) })
}

// Reboot asks it to reboot, and returns at once.
func (g *Guest) Reboot() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_reboot(c, e) })
}

// Destroy ends it now. On return its name is free.
func (g *Guest) Destroy() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_destroy(c, e) })
}

// Cancel makes its save or migration fail, whichever process does that.
func (g *Guest) Cancel() error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_cancel(c, e) })
}

// Rename gives it another name.
func (g *Guest) Rename(name string) error {
	return g.tryText(name, func(c *cGuest, name *C.char, e *cError) C.int { return C.chaos_guest_rename(c, name, e) })
}

// SetMemory asks it to use this many MiB, and returns at once.
func (g *Guest) SetMemory(mib uint32) error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_set_memory(c, C.uint64_t(mib)*1024, e) })
}

// SetVCPUs is the same for its vCPUs.
func (g *Guest) SetVCPUs(count uint32) error {
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_set_vcpus(c, C.uint32_t(count), e) })
}

// UpdateConfig has its next restart use this config.
func (g *Guest) UpdateConfig(config *Config) error {
	defer runtime.KeepAlive(config.c)
	return g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_update_config(c, config.c.pointer, e) })
}

// A DeviceType is Vif or Disk.
type DeviceType uint32

const (
	Vif  DeviceType = C.CHAOS_DEVICE_VIF
	Disk DeviceType = C.CHAOS_DEVICE_DISK
)

// Attach gives it one more device, and returns that device's id.
func (g *Guest) Attach(kind DeviceType, device Device) (int, error) {
	text, err := device.specification()
	if err != nil {
		return -1, err
	}
	id := C.int(-1)
	err = g.tryText(text, func(c *cGuest, text *C.char, e *cError) C.int {
		id = C.chaos_device_attach(c, C.enum_chaos_device_type(kind), text, e)
		return id
	})
	return int(id), err
}

// Detach takes away a vif, by its id or its MAC address, or a disk, by its vdev. With force it does
// not wait for the guest to let go.
func (g *Guest) Detach(kind DeviceType, which string, force bool) error {
	return g.tryText(which, func(c *cGuest, which *C.char, e *cError) C.int {
		return C.chaos_device_detach(c, C.enum_chaos_device_type(kind), which, flag(force, C.CHAOS_DETACH_FORCE), e)
	})
}

func (g *Guest) waitReady(ctx context.Context, milliseconds C.int) error {
	defer runtime.KeepAlive(g.c)
	_, err := runJob(ctx, nil, func(_ []*C.char, e *cError) *C.struct_chaos_job {
		return C.chaos_job_wait_ready(g.c.pointer, milliseconds, e)
	})
	return err
}

// WaitReady waits until it has reported ready.
func (g *Guest) WaitReady(ctx context.Context) error {
	return g.waitReady(ctx, -1)
}

// Wait waits until it has ended, and returns how its command did, if it had one.
func (g *Guest) Wait(ctx context.Context) (Exit, error) {
	defer runtime.KeepAlive(g.c)
	var exit C.struct_chaos_exit
	err := await(ctx, func(milliseconds C.int, e *cError) C.int {
		return C.chaos_guest_wait_exit(g.c.pointer, milliseconds, &exit, e)
	})
	return exitOf(exit), err
}

const readyMilliseconds = 60000

// libchaos waits for a container to be ready before it copies it, but beyond recall.
func (g *Guest) awaitContainer(ctx context.Context) error {
	err := g.try(func(c *cGuest, e *cError) C.int { return C.chaos_guest_wait_ready(c, 0, e) })
	if !errors.Is(err, ErrTimeout) {
		return interrupted(ctx)
	}
	now, err := g.Refresh()
	if err != nil || now.Phase != "running" {
		return err
	}
	config, err := g.Config()
	if err != nil || config.Text("image", 0) == "" {
		return err
	}
	return g.waitReady(ctx, readyMilliseconds)
}

// ForkOptions are for Fork.
type ForkOptions struct {
	Settings Settings // changes to the parent's config
	Paused   bool
	NoLog    bool
}

// Fork starts a child for each name, with the memory and the disks that the guest has at one
// moment. A failure leaves no child.
func (g *Guest) Fork(ctx context.Context, options ForkOptions, names ...string) ([]*Guest, error) {
	defer runtime.KeepAlive(g.c)
	overrides, err := options.Settings.overrides()
	if err == nil {
		err = g.awaitContainer(ctx)
	}
	if err != nil {
		return nil, err
	}
	flags := CreateOptions{options.Paused, options.NoLog}.flags()
	var children []*Guest
	err = withTexts(names, func(names []*C.char) (err error) {
		children, err = g.link.ownGuests(obtainTexts(overrides, func(overrides []*C.char, e *cError) **cGuest {
			return C.chaos_guest_fork(g.c.pointer, &names[0], &overrides[0], flags, -1, e)
		}))
		return err
	})
	if err != nil || ctx.Err() == nil {
		return children, err
	}
	err = interrupted(ctx)
	for _, child := range children {
		if failed := child.Destroy(); failed != nil && !errors.Is(failed, ErrNotFound) {
			err = errors.Join(err, failed)
		}
	}
	return nil, err
}

// limit returns a time limit as libchaos takes it. 0 stands for the call's default.
func limit(timeout time.Duration) C.int {
	if timeout <= 0 {
		return -1
	}
	return C.int(min(max(timeout.Milliseconds(), 1), math.MaxInt32))
}

// SaveOptions are for Save. Without Continue or Paused, the guest is destroyed.
type SaveOptions struct {
	Continue bool
	Paused   bool
	Timeout  time.Duration // for it to suspend, by default 30 s
}

// Save writes it to a file. After a failure it runs on.
func (g *Guest) Save(ctx context.Context, path string, options SaveOptions) error {
	defer runtime.KeepAlive(g.c)
	flags := flag(options.Continue, C.CHAOS_SAVE_CONTINUE) | flag(options.Paused, C.CHAOS_SAVE_PAUSED)
	return tryWatched(ctx, []string{path}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_guest_save(g.c.pointer, t[0], flags, limit(options.Timeout), w.report, w.context, e)
	})
}

// Bake stores it as a baked image. It runs on.
func (g *Guest) Bake(ctx context.Context, name string) error {
	defer runtime.KeepAlive(g.c)
	if err := g.awaitContainer(ctx); err != nil {
		return err
	}
	return tryWatched(ctx, []string{name}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_baked_create_from(g.c.pointer, t[0], -1, w.report, w.context, e)
	})
}
