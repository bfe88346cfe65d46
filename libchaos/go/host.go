// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
)

type cHost = C.struct_chaos_host

// A Host is this machine's hypervisor.
type Host struct {
	link
	isClosed atomic.Bool
	cleanup  runtime.Cleanup
}

// A link is the way to the host in C. It is valid while its holder is a user of the share.
type link struct {
	host  *cHost
	share *share
}

// Open reaches Xen. It needs root in Dom0.
func Open() (*Host, error) {
	c, err := obtain(func(e *cError) *cHost { return C.chaos_host_open(e) })
	if err != nil {
		return nil, err
	}
	h := &Host{link: link{c, newShare(nil, func() { C.chaos_host_close(c) })}}
	h.cleanup = runtime.AddCleanup(h, (*share).release, h.share)
	return h, nil
}

// Close refuses further calls. Calls under way, and values that came from the host, go on.
func (h *Host) Close() error {
	if !h.isClosed.Swap(true) {
		h.cleanup.Stop()
		h.share.release()
	}
	runtime.KeepAlive(h)
	return nil
}

// using keeps the host open during a call.
func using[T any](h *Host, call func() (T, error)) (T, error) {
	isOpen := !h.isClosed.Load() && h.share.acquire()
	runtime.KeepAlive(h)
	if !isOpen {
		var none T
		return none, fmt.Errorf("the host is closed: %w", ErrClosed)
	}
	defer h.share.release()
	return call()
}

func (h *Host) use(call func() error) error {
	_, err := using(h, func() (any, error) { return nil, call() })
	return err
}

func (h *Host) try(values []string, call func([]*C.char, *cError) C.int) error {
	return h.use(func() error { return tryTexts(values, call) })
}

func (h *Host) tryWatched(ctx context.Context, values []string, call func([]*C.char, watch, *cError) C.int) error {
	return h.use(func() error { return tryWatched(ctx, values, call) })
}

// list copies each item of one of the host's arrays.
func list[P comparable, T any](h *Host, read func(*cError) *P, free func(*P), record func(P) (T, error)) ([]T, error) {
	return using(h, func() ([]T, error) {
		array, err := obtain(read)
		if err != nil {
			return nil, err
		}
		defer free(array)
		var all []T
		for _, member := range members(array) {
			item, err := record(member)
			if err != nil {
				return nil, err
			}
			all = append(all, item)
		}
		return all, nil
	})
}

// Info returns what "chaos info" prints.
func (h *Host) Info() (map[string]string, error) {
	return using(h, func() (map[string]string, error) {
		info, err := obtain(func(e *cError) *C.struct_chaos_info { return C.chaos_info_read(h.host, e) })
		if err != nil {
			return nil, err
		}
		defer C.chaos_info_free(info)
		facts := map[string]string{}
		for i := C.uint32_t(0); C.chaos_info_name(info, i) != nil; i++ {
			name := C.chaos_info_name(info, i)
			facts[C.GoString(name)] = C.GoString(C.chaos_info_text(info, name))
		}
		return facts, nil
	})
}

// HasDaemon reports whether chaosd is running.
func (h *Host) HasDaemon() (bool, error) {
	return using(h, func() (bool, error) { return C.chaos_host_has_daemon(h.host) != 0, nil })
}

// CreateOptions are for a create and a fork.
type CreateOptions struct {
	Paused bool
	NoLog  bool // throw its console output away
}

func (o CreateOptions) flags() C.uint {
	return flag(o.Paused, C.CHAOS_CREATE_PAUSED) | flag(o.NoLog, C.CHAOS_CREATE_NO_LOG)
}

// Create starts a guest, and returns before it has booted. The guest outlives this process.
func (h *Host) Create(ctx context.Context, config *Config, options CreateOptions) (*Guest, error) {
	defer runtime.KeepAlive(config.c)
	return using(h, func() (*Guest, error) {
		return h.ownGuest(runJob(ctx, nil, func(_ []*C.char, e *cError) *C.struct_chaos_job {
			return C.chaos_job_create(h.host, config.c.pointer, options.flags(), e)
		}))
	})
}

// RestoreOptions are for Restore.
type RestoreOptions struct {
	Settings Settings // changes to the saved config
	Paused   bool
	Force    bool // even onto disks that have changed, which can corrupt them
}

// Restore starts a saved guest. The file stays.
func (h *Host) Restore(ctx context.Context, path string, options RestoreOptions) (*Guest, error) {
	overrides, err := options.Settings.overrides()
	if err != nil {
		return nil, err
	}
	flags := flag(options.Paused, C.CHAOS_CREATE_PAUSED) | flag(options.Force, C.CHAOS_RESTORE_FORCE)
	return using(h, func() (*Guest, error) {
		return h.ownGuest(runJob(ctx, append([]string{path}, overrides...), func(t []*C.char, e *cError) *C.struct_chaos_job {
			return C.chaos_job_restore(h.host, t[0], &t[1], flags, e)
		}))
	})
}

func (h *Host) find(key string, find func(t []*C.char, e *cError) *cGuest) (*Guest, error) {
	return using(h, func() (*Guest, error) { return h.ownGuest(obtainTexts([]string{key}, find)) })
}

// Guest looks a guest up by its name or its decimal id.
func (h *Host) Guest(nameOrID string) (*Guest, error) {
	return h.find(nameOrID, func(t []*C.char, e *cError) *cGuest { return C.chaos_guest_find(h.host, t[0], e) })
}

// GuestByUUID looks a guest up by what outlasts a rename and a restart.
func (h *Host) GuestByUUID(uuid string) (*Guest, error) {
	return h.find(uuid, func(t []*C.char, e *cError) *cGuest { return C.chaos_guest_find_uuid(h.host, t[0], e) })
}

// Guests returns every domain, with Domain-0 first.
func (h *Host) Guests() ([]*Guest, error) {
	return using(h, func() ([]*Guest, error) {
		return h.ownGuests(obtain(func(e *cError) **cGuest { return C.chaos_guest_list(h.host, e) }))
	})
}
