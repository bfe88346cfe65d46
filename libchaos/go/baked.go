// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"io"
	"runtime"
	"time"
)

// A BakedImage is a baked guest, as it was when it was listed.
type BakedImage struct {
	Name    string
	Config  *Config // nil if it has a Failure
	Size    uint64  // in bytes
	Time    time.Time
	Failure string
}

type cBaked = C.struct_chaos_baked

func bakedOf(c *cBaked) (image BakedImage, err error) {
	image = BakedImage{
		Name:    C.GoString(C.chaos_baked_name(c)),
		Size:    uint64(C.chaos_baked_bytes(c)),
		Time:    moment(C.chaos_baked_time_ns(c)),
		Failure: C.GoString(C.chaos_baked_failure(c)),
	}
	if config := C.chaos_baked_config(c); config != nil {
		image.Config, err = copyConfig(config)
	}
	return image, err
}

// Bake boots a guest, and stores it as an image once it is ready. A timeout of 0 gives it 60 s.
func (h *Host) Bake(ctx context.Context, config *Config, name string, timeout time.Duration) error {
	defer runtime.KeepAlive(config.c)
	return h.tryWatched(ctx, []string{name}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_baked_create(h.host, config.c.pointer, t[0], limit(timeout), w.report, w.context, e)
	})
}

// ExportBaked writes an image, for ImportBaked.
func (h *Host) ExportBaked(ctx context.Context, name string, to io.Writer) error {
	return withWriter(to, func(fd C.int) error {
		return h.tryWatched(ctx, []string{name}, func(t []*C.char, w watch, e *cError) C.int {
			return C.chaos_baked_export(h.host, t[0], nil, fd, w.report, w.context, e)
		})
	})
}

// ImportBaked makes an image with this name from an export.
func (h *Host) ImportBaked(ctx context.Context, from io.Reader, name string) error {
	return withReader(from, func(fd C.int) error {
		return h.tryWatched(ctx, []string{name}, func(t []*C.char, w watch, e *cError) C.int {
			return C.chaos_baked_import(h.host, t[0], nil, fd, w.report, w.context, e)
		})
	})
}

// BakedImages returns every baked image.
func (h *Host) BakedImages() ([]BakedImage, error) {
	read := func(e *cError) **cBaked { return C.chaos_baked_list(h.host, e) }
	return list(h, read, func(array **cBaked) { C.chaos_baked_list_free(array) }, bakedOf)
}

// RemoveBaked removes a baked image.
func (h *Host) RemoveBaked(name string) error {
	return h.try([]string{name}, func(t []*C.char, e *cError) C.int { return C.chaos_baked_remove(h.host, t[0], e) })
}
