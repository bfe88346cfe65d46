// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
// #include <stdlib.h>
import "C"

import (
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"
)

// withTexts calls use with a C string for each value and then a nil, so that they form an array.
// It refuses a value that C would cut short.
func withTexts(values []string, use func(texts []*C.char) error) error {
	texts := make([]*C.char, len(values)+1)
	for i, value := range values {
		if strings.ContainsRune(value, 0) {
			return invalid("a string cannot hold a NUL byte")
		}
		texts[i] = C.CString(value)
		defer C.free(unsafe.Pointer(texts[i]))
	}
	return use(texts)
}

// tryTexts is try for a function that takes strings.
func tryTexts(values []string, call func(texts []*C.char, e *cError) C.int) error {
	return withTexts(values, func(texts []*C.char) error {
		return try(func(e *cError) C.int { return call(texts, e) })
	})
}

// obtainTexts is obtain for a function that takes strings.
func obtainTexts[P comparable](values []string, call func(texts []*C.char, e *cError) P) (result P, err error) {
	err = withTexts(values, func(texts []*C.char) error {
		result, err = obtain(func(e *cError) P { return call(texts, e) })
		return err
	})
	return result, err
}

// takeText calls a function whose result the caller must free.
func takeText(call func(*cError) *C.char) (string, error) {
	text, err := obtain(call)
	defer C.free(unsafe.Pointer(text))
	return C.GoString(text), err
}

// eachText returns the strings that a function gives from index 0, until it gives NULL.
func eachText(at func(index C.uint32_t) *C.char) (all []string) {
	for {
		text := at(C.uint32_t(len(all)))
		if text == nil {
			return all
		}
		all = append(all, C.GoString(text))
	}
}

// members returns the items of an array that ends with NULL.
func members[P comparable](array *P) []P {
	var null P
	count := 0
	for unsafe.Slice(array, count+1)[count] != null {
		count++
	}
	return unsafe.Slice(array, count)
}

func flag(isSet bool, value C.uint) C.uint {
	if isSet {
		return value
	}
	return 0
}

func moment(nanoseconds C.uint64_t) time.Time {
	return time.Unix(0, int64(nanoseconds))
}

// A share counts the users of something in C, and the last of them frees it. Each handle is a user
// of its host, so it does not matter in which order the collector finds them.
type share struct {
	users atomic.Int64
	free  func()
}

// newShare has one user. The caller must be a user of the parent, which may be nil.
func newShare(parent *share, free func()) *share {
	s := &share{free: free}
	s.users.Store(1)
	if parent != nil {
		parent.users.Add(1)
		s.free = func() {
			free()
			parent.release()
		}
	}
	return s
}

// acquire adds a user, unless the last one has gone.
func (s *share) acquire() bool {
	for users := s.users.Load(); users > 0; users = s.users.Load() {
		if s.users.CompareAndSwap(users, users+1) {
			return true
		}
	}
	return false
}

func (s *share) release() {
	if s.users.Add(-1) == 0 {
		s.free()
	}
}

// A held pointer is a user of its share until it is collected. Keep it alive during each call.
type held[P any] struct {
	pointer P
	// The collector never cleans up a tiny object that shares its block with a live one.
	_ *byte
}

func hold[P any](pointer P, s *share) *held[P] {
	h := &held[P]{pointer: pointer}
	runtime.AddCleanup(h, (*share).release, s)
	return h
}
