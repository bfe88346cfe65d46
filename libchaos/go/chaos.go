// SPDX-License-Identifier: BSD-2-Clause

// Package chaos creates and manages Xen guests through libchaos.
//
//	host, err := chaos.Open()
//	...
//	defer host.Close()
//	out, err := host.Command(ctx, "python:3.13-slim", "python", "-c", "print(6 * 7)").Output()
//
// Goroutines may share every value but a [Cmd] that has yet to start. A call that takes a context
// stops when that is done, undoes its work, and returns an error that wraps the context's. A call
// that is too far on to be undone succeeds. chaos.h has the details of each call.
package chaos

// #cgo pkg-config: chaos
// #include <chaos.h>
import "C"

// Version returns the release of the libchaos that is loaded.
func Version() string {
	return C.GoString(C.chaos_version())
}
