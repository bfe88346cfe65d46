// SPDX-License-Identifier: BSD-2-Clause
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stddef.h>

static long left;
static bool is_fatal;
static const char *struck;

void fault_arm(long step, bool kills)
{
	left = step;
	is_fatal = kills;
	struck = NULL;
}

const char *fault_disarm(void)
{
	left = 0;
	return struck;
}

/* A kill before a call that changes nothing outside is the same as one before the next. */
static bool is_due(const char *name, bool changes)
{
	if (!left || (is_fatal && !changes))
		return false;
	if (--left)
		return false;
	if (is_fatal)
		raise(SIGKILL);
	struck = name;
	return true;
}

/* On x86-64, six words pass the arguments of any of these. The label dodges their prototypes. */
typedef long any_call(long, long, long, long, long, long);
#define STEP(name, result, cause, changes)                                          \
	__attribute__((visibility("default"))) any_call step_##name __asm__(#name); \
	long step_##name(long a, long b, long c, long d, long e, long f)            \
	{                                                                           \
		static any_call *real;                                              \
                                                                                    \
		if (is_due(#name, changes)) {                                       \
			errno = cause;                                              \
			return result;                                              \
		}                                                                   \
		if (!real)                                                          \
			real = (any_call *)dlsym(RTLD_NEXT, #name);                 \
		return real(a, b, c, d, e, f);                                      \
	}

STEP(ioctl, -1, ENOMEM, true)
STEP(linkat, -1, ENOSPC, true)
STEP(unlinkat, -1, EIO, true)
STEP(renameat, -1, ENOSPC, true)
STEP(write, -1, ENOSPC, true)
STEP(writev, -1, ENOSPC, true)
STEP(pwrite, -1, ENOSPC, true)
STEP(pwritev, -1, ENOSPC, true)
STEP(send, -1, ENOBUFS, true)
STEP(sendmsg, -1, ENOBUFS, true)
STEP(fsync, -1, EIO, true)
STEP(fdatasync, -1, EIO, true)
STEP(ftruncate, -1, ENOSPC, true)
STEP(mkdir, -1, ENOSPC, true)
STEP(mkdirat, -1, ENOSPC, true)
STEP(flock, -1, ENOLCK, false)
STEP(fcntl, -1, ENOLCK, false)
STEP(pthread_create, EAGAIN, EAGAIN, false)
STEP(socketpair, -1, EMFILE, false)
STEP(connect, -1, ENOBUFS, false)
STEP(recv, -1, ENOMEM, false)
STEP(open, -1, EMFILE, false)
STEP(open64, -1, EMFILE, false)
STEP(openat, -1, EMFILE, false)
STEP(socket, -1, EMFILE, false)
STEP(read, -1, EIO, false)
STEP(pread, -1, EIO, false)
STEP(stat, -1, ENOMEM, false)
STEP(fstat, -1, ENOMEM, false)
STEP(fstatat, -1, ENOMEM, false)
STEP(getrandom, -1, EIO, false)
STEP(mmap, -1, ENOMEM, false)
STEP(mmap64, -1, ENOMEM, false)
STEP(malloc, 0, ENOMEM, false)
STEP(calloc, 0, ENOMEM, false)
STEP(realloc, 0, ENOMEM, false)
