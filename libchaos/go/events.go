// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"os"
	"syscall"
	"time"
)

// An Event is something that has happened to a guest.
type Event struct {
	Kind   string // such as "created", "ready" or "destroyed". After "lost", list the guests again
	Time   time.Time
	Name   string
	UUID   string
	ID     uint32
	Exit   Exit   // how the guest's command had ended by then
	Cursor string // Events goes on from here, also in another process
	Err    error  // if the stream has failed. Such an event is the last, and has nothing else
}

// pollable returns a copy of one of libchaos's descriptors, for which the runtime can wait.
func pollable(fd C.int) (*os.File, error) {
	copied, err := duplicateFd(uintptr(fd))
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(copied, true)
	return os.NewFile(uintptr(copied), "chaos"), nil
}

// whenReadable calls take, and again whenever the file is readable, until it returns true.
func whenReadable(file *os.File, take func() bool) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Read(func(uintptr) bool { return take() })
}

type cEvents = C.struct_chaos_events

func nextEvent(events *cEvents, file *os.File) (Event, error) {
	var event *C.struct_chaos_event
	var e cError
	var found C.int
	err := whenReadable(file, func() bool {
		found = C.chaos_events_next(events, &event, &e)
		return found != 0
	})
	if found < 0 {
		err = failure(&e)
	}
	if err != nil {
		return Event{Err: err}, err
	}
	return Event{
		Kind:   C.GoString(C.chaos_event_word(event)),
		Time:   moment(C.chaos_event_time_ns(event)),
		Name:   C.GoString(C.chaos_event_guest_name(event)),
		UUID:   C.GoString(C.chaos_event_guest_uuid(event)),
		ID:     uint32(C.chaos_event_guest_id(event)),
		Exit:   exitOf(C.chaos_event_exit(event)),
		Cursor: C.GoString(C.chaos_events_cursor(events)),
	}, nil
}

func sendEvents(ctx context.Context, events *cEvents, file *os.File, to chan<- Event) {
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	for {
		event, err := nextEvent(events, file)
		if ctx.Err() != nil {
			return
		}
		select {
		case to <- event:
		case <-ctx.Done():
		}
		if err != nil {
			return
		}
	}
}

// Events returns what happens to guests from an earlier event's cursor on, or with "" from now on.
// The channel is closed when the context is done.
func (h *Host) Events(ctx context.Context, cursor string) (<-chan Event, error) {
	return using(h, func() (<-chan Event, error) {
		events, err := obtainTexts([]string{cursor}, func(t []*C.char, e *cError) *cEvents {
			if cursor == "" {
				return C.chaos_events_open(h.host, e)
			}
			return C.chaos_events_resume(h.host, t[0], e)
		})
		if err != nil {
			return nil, err
		}
		s := newShare(h.share, func() { C.chaos_events_close(events) })
		file, err := pollable(C.chaos_events_fd(events))
		if err != nil {
			s.release()
			return nil, err
		}
		channel := make(chan Event)
		go func() {
			defer close(channel)
			defer s.release()
			sendEvents(ctx, events, file, channel)
		}()
		return channel, nil
	})
}
