// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
)

// plumbing gives libchaos a descriptor for each reader and writer.
type plumbing struct {
	inner   []int // the descriptors, which are closed once libchaos has done with them
	copying sync.WaitGroup
	mutex   sync.Mutex
	failure error
	inputs  []*os.File
}

// duplicate keeps a file's mode as it is, where File.Fd would make it block.
func duplicate(file *os.File) (fd int, err error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return -1, err
	}
	if closed := raw.Control(func(old uintptr) { fd, err = duplicateFd(old) }); closed != nil {
		return -1, closed
	}
	return fd, err
}

func duplicateFd(old uintptr) (int, error) {
	fd, _, errno := syscall.Syscall(syscall.SYS_FCNTL, old, syscall.F_DUPFD_CLOEXEC, 0)
	if errno != 0 {
		return -1, os.NewSyscallError("fcntl", errno)
	}
	return int(fd), nil
}

func (p *plumbing) addFile(file *os.File) (C.int, error) {
	fd, err := duplicate(file)
	if err != nil {
		return -1, err
	}
	p.inner = append(p.inner, fd)
	return C.int(fd), nil
}

// addPipe returns libchaos's end of a new pipe, which blocks, and the other one, which does not.
func (p *plumbing) addPipe(isInput bool) (C.int, *os.File, error) {
	var ends [2]int
	if err := syscall.Pipe2(ends[:], syscall.O_CLOEXEC); err != nil {
		return -1, nil, os.NewSyscallError("pipe2", err)
	}
	inner, outer := ends[1], ends[0]
	if isInput {
		inner, outer = outer, inner
	}
	p.inner = append(p.inner, inner)
	_ = syscall.SetNonblock(outer, true)
	return C.int(inner), os.NewFile(uintptr(outer), "|chaos"), nil
}

func (p *plumbing) note(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.failure == nil {
		p.failure = err
	}
}

// reader returns -1 for nil. Nothing waits for a Read that is under way when the work ends.
func (p *plumbing) reader(from io.Reader) (C.int, error) {
	if from == nil {
		return -1, nil
	}
	if file, ok := from.(*os.File); ok {
		return p.addFile(file)
	}
	fd, pipe, err := p.addPipe(true)
	if err != nil {
		return -1, err
	}
	p.inputs = append(p.inputs, pipe)
	go func() {
		defer pipe.Close()
		if _, err := io.Copy(pipe, from); !errors.Is(err, syscall.EPIPE) && !errors.Is(err, os.ErrClosed) {
			p.note(err)
		}
	}()
	return fd, nil
}

// writer returns -1 for nil. If the writer fails, libchaos finds a pipe with no reader.
func (p *plumbing) writer(to io.Writer) (C.int, error) {
	if to == nil {
		return -1, nil
	}
	if file, ok := to.(*os.File); ok {
		return p.addFile(file)
	}
	fd, pipe, err := p.addPipe(false)
	if err != nil {
		return -1, err
	}
	p.copying.Add(1)
	go func() {
		defer p.copying.Done()
		defer pipe.Close()
		_, err := io.Copy(to, pipe)
		p.note(err)
	}()
	return fd, nil
}

// finish waits until all the output is written, and returns a reader's or a writer's first error.
func (p *plumbing) finish() error {
	for _, fd := range p.inner {
		syscall.Close(fd)
	}
	for _, pipe := range p.inputs {
		pipe.Close()
	}
	p.inner, p.inputs = nil, nil
	p.copying.Wait()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.failure
}

// withReader calls use with a descriptor that gives what the reader does.
func withReader(from io.Reader, use func(fd C.int) error) error {
	var p plumbing
	fd, err := p.reader(from)
	if err == nil {
		err = use(fd)
	}
	return errors.Join(p.finish(), err)
}

// withWriter calls use with a descriptor that leads to the writer.
func withWriter(to io.Writer, use func(fd C.int) error) error {
	var p plumbing
	fd, err := p.writer(to)
	if err == nil {
		err = use(fd)
	}
	return errors.Join(p.finish(), err)
}
