// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"io"
	"time"
)

// An Image is a container image, as it was when it was listed.
type Image struct {
	ID      string
	Names   []string
	Volumes []string
	Size    uint64 // in bytes
	Time    time.Time
	Failure string // why it cannot be used
}

type cImage = C.struct_chaos_image

func imageOf(c *cImage) (Image, error) {
	return Image{
		ID:      C.GoString(C.chaos_image_id(c)),
		Names:   eachText(func(i C.uint32_t) *C.char { return C.chaos_image_name(c, i) }),
		Volumes: eachText(func(i C.uint32_t) *C.char { return C.chaos_image_volume(c, i) }),
		Size:    uint64(C.chaos_image_bytes(c)),
		Time:    moment(C.chaos_image_time_ns(c)),
		Failure: C.GoString(C.chaos_image_failure(c)),
	}, nil
}

// PullImage stores an image from a registry, under this name or with "" under its reference.
func (h *Host) PullImage(ctx context.Context, reference, name string) error {
	values := []string{reference}
	if name != "" {
		values = append(values, name)
	}
	return h.tryWatched(ctx, values, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_image_pull(h.host, t[0], t[1], w.report, w.context, e)
	})
}

// ImportImage stores an OCI archive or directory, or what "docker save" wrote.
func (h *Host) ImportImage(ctx context.Context, path, name string) error {
	return h.tryWatched(ctx, []string{name, path}, func(t []*C.char, w watch, e *cError) C.int {
		return C.chaos_image_import(h.host, t[0], t[1], -1, w.report, w.context, e)
	})
}

// ReadImage is ImportImage for an archive that comes from a reader.
func (h *Host) ReadImage(ctx context.Context, archive io.Reader, name string) error {
	return withReader(archive, func(fd C.int) error {
		return h.tryWatched(ctx, []string{name}, func(t []*C.char, w watch, e *cError) C.int {
			return C.chaos_image_import(h.host, t[0], nil, fd, w.report, w.context, e)
		})
	})
}

// Image looks an image up by a name, or by the start of its id.
func (h *Host) Image(name string) (Image, error) {
	return using(h, func() (Image, error) {
		c, err := obtainTexts([]string{name}, func(t []*C.char, e *cError) *cImage {
			return C.chaos_image_find(h.host, t[0], e)
		})
		if err != nil {
			return Image{}, err
		}
		defer C.chaos_image_free(c)
		return imageOf(c)
	})
}

// Images returns every container image.
func (h *Host) Images() ([]Image, error) {
	read := func(e *cError) **cImage { return C.chaos_image_list(h.host, e) }
	return list(h, read, func(array **cImage) { C.chaos_image_list_free(array) }, imageOf)
}

// RemoveImage removes a name, and with its last name the image.
func (h *Host) RemoveImage(name string) error {
	return h.try([]string{name}, func(t []*C.char, e *cError) C.int { return C.chaos_image_remove(h.host, t[0], e) })
}

// A Volume is a container's named volume.
type Volume struct {
	Name string
	Size uint64 // in bytes
}

type cVolume = C.struct_chaos_volume

// Volumes returns every named volume.
func (h *Host) Volumes() ([]Volume, error) {
	read := func(e *cError) **cVolume { return C.chaos_volume_list(h.host, e) }
	free := func(array **cVolume) { C.chaos_volume_list_free(array) }
	return list(h, read, free, func(c *cVolume) (Volume, error) {
		return Volume{C.GoString(C.chaos_volume_name(c)), uint64(C.chaos_volume_bytes(c))}, nil
	})
}

// RemoveVolume removes a volume with all its data.
func (h *Host) RemoveVolume(name string) error {
	return h.try([]string{name}, func(t []*C.char, e *cError) C.int { return C.chaos_volume_remove(h.host, t[0], e) })
}
