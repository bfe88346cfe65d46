// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// A Code is a kind of failure, for [errors.Is]. Later releases may add codes.
type Code int

const (
	ErrSystem      Code = C.CHAOS_ERROR_SYSTEM      // Xen or Linux refused a step
	ErrInvalid     Code = C.CHAOS_ERROR_INVALID     // a bad config, kernel or argument
	ErrUnsupported Code = C.CHAOS_ERROR_UNSUPPORTED // also errors.ErrUnsupported
	ErrNotFound    Code = C.CHAOS_ERROR_NOT_FOUND   // also fs.ErrNotExist
	ErrExists      Code = C.CHAOS_ERROR_EXISTS      // in use. Also fs.ErrExist
	ErrNoMemory    Code = C.CHAOS_ERROR_NO_MEMORY   // in Xen or in this process
	ErrUnavailable Code = C.CHAOS_ERROR_UNAVAILABLE // no Xen, noxs, daemon or permission
	ErrTimeout     Code = C.CHAOS_ERROR_TIMEOUT     // one of libchaos's own time limits
	ErrEnded       Code = C.CHAOS_ERROR_ENDED       // the guest ended first
	ErrCancelled   Code = C.CHAOS_ERROR_CANCELLED   // by the context, or by Guest.Cancel
	ErrInDoubt     Code = C.CHAOS_ERROR_IN_DOUBT    // a migration's hand-over broke off
	ErrNoCommand   Code = C.CHAOS_ERROR_NO_COMMAND  // the guest has no such program
	ErrCannotRun   Code = C.CHAOS_ERROR_CANNOT_RUN  // it has, but cannot run it
)

// ErrClosed is what a host gives after its Close.
var ErrClosed = fs.ErrClosed

// Error returns the code as one word, such as "not-found".
func (c Code) Error() string {
	return C.GoString(C.chaos_error_word(C.enum_chaos_error_code(c)))
}

// An Error is a failure with libchaos's message. Decide by its code, as messages may change.
type Error struct {
	Code    Code
	Message string
	also    error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the code, and what the standard library has for the same failure.
func (e *Error) Unwrap() []error {
	if e.also == nil {
		return []error{e.Code}
	}
	return []error{e.Code, e.also}
}

type cError = C.struct_chaos_error

var standard = map[Code]error{
	ErrUnsupported: errors.ErrUnsupported,
	ErrNotFound:    fs.ErrNotExist,
	ErrExists:      fs.ErrExist,
}

func failure(e *cError) error {
	return &Error{Code(e.code), C.GoString(&e.message[0]), standard[Code(e.code)]}
}

// try calls a function that returns -1 when it fails.
func try(call func(*cError) C.int) error {
	var e cError
	if call(&e) < 0 {
		return failure(&e)
	}
	return nil
}

// obtain calls a function that returns NULL when it fails.
func obtain[P comparable](call func(*cError) P) (null P, _ error) {
	var e cError
	if result := call(&e); result != null {
		return result, nil
	}
	return null, failure(&e)
}

func invalid(format string, values ...any) error {
	return &Error{Code: ErrInvalid, Message: fmt.Sprintf(format, values...)}
}

// interrupted returns nil while the context is not done.
func interrupted(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return &Error{ErrCancelled, context.Cause(ctx).Error(), errors.Join(ctx.Err(), context.Cause(ctx))}
}

// blame returns the context's error in place of the cancellation that it has caused.
func blame(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ErrCancelled) {
		return interrupted(ctx)
	}
	return err
}
