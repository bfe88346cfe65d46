// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"io"
	"os"
	"unsafe"
)

// LogOptions are for WriteLog.
type LogOptions struct {
	Follow   bool // go on until the guest ends
	Previous bool // the log of the guest that had the name before
}

type cLog = C.struct_chaos_log

// readLog waits for the file if it must, which is nil unless the log is followed.
func readLog(log *cLog, file *os.File, buffer []byte) (int, error) {
	var e cError
	var size C.ssize_t
	take := func() bool {
		size = C.chaos_log_read(log, unsafe.Pointer(&buffer[0]), C.size_t(len(buffer)), &e)
		return size >= 0 || Code(e.code) != ErrTimeout
	}
	if file == nil {
		take()
	} else if err := whenReadable(file, take); err != nil {
		return 0, err
	}
	if size < 0 {
		return 0, failure(&e)
	}
	return int(size), nil
}

func copyLog(ctx context.Context, to io.Writer, log *cLog) (err error) {
	var file *os.File
	if fd := C.chaos_log_fd(log); fd >= 0 {
		if file, err = pollable(fd); err != nil {
			return err
		}
		defer file.Close()
		defer context.AfterFunc(ctx, func() { file.Close() })()
	}
	buffer := make([]byte, 64<<10)
	for {
		size, err := readLog(log, file, buffer)
		if ctx.Err() != nil {
			return interrupted(ctx)
		}
		if size == 0 {
			return err
		}
		if _, err := to.Write(buffer[:size]); err != nil {
			return err
		}
	}
}

// WriteLog writes a guest's console output. Those bytes are the guest's: trust none.
func (h *Host) WriteLog(ctx context.Context, to io.Writer, name string, options LogOptions) error {
	flags := flag(options.Follow, C.CHAOS_LOG_POLL) | flag(options.Previous, C.CHAOS_LOG_PREVIOUS)
	return h.use(func() error {
		log, err := obtainTexts([]string{name}, func(t []*C.char, e *cError) *cLog {
			return C.chaos_log_open(h.host, t[0], flags, e)
		})
		if err != nil {
			return err
		}
		defer C.chaos_log_close(log)
		return copyLog(ctx, to, log)
	})
}
