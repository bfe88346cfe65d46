// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"io"
	"runtime"
)

// CopyTo copies a file or a directory into the guest, as "chaos cp" does.
func (g *Guest) CopyTo(ctx context.Context, source, destination string) error {
	defer runtime.KeepAlive(g.c)
	return tryWatched(ctx, []string{source, destination}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_guest_copy_to(g.c.pointer, t[0], -1, t[1], w.report, w.context, e)
	})
}

// CopyFrom copies the other way.
func (g *Guest) CopyFrom(ctx context.Context, source, destination string) error {
	defer runtime.KeepAlive(g.c)
	return tryWatched(ctx, []string{source, destination}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_guest_copy_from(g.c.pointer, t[0], t[1], -1, w.report, w.context, e)
	})
}

// Unpack unpacks a tar archive into a directory of the guest's.
func (g *Guest) Unpack(ctx context.Context, archive io.Reader, directory string) error {
	defer runtime.KeepAlive(g.c)
	return withReader(archive, func(fd C.int) error {
		return tryWatched(ctx, []string{directory}, func(t []*C.char, w watch, e *cError) C.int {
			return C.chaos_guest_copy_to(g.c.pointer, nil, fd, t[0], w.report, w.context, e)
		})
	})
}

// Pack writes a tar archive of a path in the guest. That is the guest's own work: trust none of it.
func (g *Guest) Pack(ctx context.Context, source string, archive io.Writer) error {
	defer runtime.KeepAlive(g.c)
	return withWriter(archive, func(fd C.int) error {
		return tryWatched(ctx, []string{source}, func(t []*C.char, w watch, e *cError) C.int {
			return C.chaos_guest_copy_from(g.c.pointer, t[0], nil, fd, w.report, w.context, e)
		})
	})
}
