// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
// extern int chaosReport(void *context, uint64_t done, uint64_t total);
import "C"

import (
	"context"
	"errors"
	"runtime/cgo"
	"unsafe"
)

// lookMilliseconds is how often a wait looks whether its context is done.
const lookMilliseconds = 100

type progressKey struct{}

// WithProgress returns a context whose saves, bakes, pulls, imports and exports call
// report with the bytes done and their total. That total is 0 while it is not known.
func WithProgress(ctx context.Context, report func(done, total uint64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// A watch is what libchaos takes to report its progress, and to hear of a cancellation.
type watch struct {
	report  *C.chaos_progress
	context unsafe.Pointer
}

type watcher struct {
	ctx      context.Context
	panicked any
}

//export chaosReport
func chaosReport(handle unsafe.Pointer, done, total C.uint64_t) (cancels C.int) {
	w := (*(*cgo.Handle)(handle)).Value().(*watcher)
	// A panic must not unwind through libchaos, which would leave its work half done.
	defer func() {
		if value := recover(); value != nil {
			w.panicked = value
		}
		if w.panicked != nil || w.ctx.Err() != nil {
			cancels = 1
		}
	}()
	if report, ok := w.ctx.Value(progressKey{}).(func(done, total uint64)); ok && w.panicked == nil {
		report(uint64(done), uint64(total))
	}
	return 0
}

// tryWatched is tryTexts for a function that takes a chaos_progress.
func tryWatched(ctx context.Context, values []string, call func([]*C.char, watch, *cError) C.int) error {
	if err := interrupted(ctx); err != nil {
		return err
	}
	w := &watcher{ctx: ctx}
	handle := cgo.NewHandle(w)
	defer handle.Delete()
	err := tryTexts(values, func(texts []*C.char, e *cError) C.int {
		return call(texts, watch{(*C.chaos_progress)(C.chaosReport), unsafe.Pointer(&handle)}, e)
	})
	if w.panicked != nil {
		panic(w.panicked)
	}
	return blame(ctx, err)
}

// runJob starts a job and waits for it. It returns the guest that the job has started, if any.
func runJob(ctx context.Context, values []string, begin func([]*C.char, *cError) *C.struct_chaos_job) (*cGuest, error) {
	if err := interrupted(ctx); err != nil {
		return nil, err
	}
	job, err := obtainTexts(values, begin)
	if err != nil {
		return nil, err
	}
	defer C.chaos_job_free(job)
	hasCancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.chaos_job_cancel(job)
		close(hasCancelled)
	})
	var guest *cGuest
	err = try(func(e *cError) C.int { return C.chaos_job_finish(job, &guest, e) })
	if !stop() {
		<-hasCancelled
	}
	return guest, blame(ctx, err)
}

// await repeats a wait with a short time limit, until it ends otherwise or the context is done.
func await(ctx context.Context, wait func(milliseconds C.int, e *cError) C.int) error {
	for {
		if err := interrupted(ctx); err != nil {
			return err
		}
		err := try(func(e *cError) C.int { return wait(lookMilliseconds, e) })
		if !errors.Is(err, ErrTimeout) {
			return err
		}
	}
}
