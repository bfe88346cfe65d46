/* SPDX-License-Identifier: BSD-2-Clause */
/* Variables that release what they hold when their scope ends. None changes errno. */
#ifndef BASE_CLEANUP_H
#define BASE_CLEANUP_H

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/system.h"

#define cleanup(release) __attribute__((cleanup(release)))

/* Define NAME, a clean-up for a `TYPE *` that may be NULL. */
#define DEFINE_CLEANUP(name, type, release)             \
	static inline void name(typeof(type) **pointer) \
	{                                               \
		int saved = errno;                      \
                                                        \
		if (*pointer)                           \
			release(*pointer);              \
		errno = saved;                          \
	}

static inline void free_at(void *pointer)
{
	free(*(void **)pointer);
}

DEFINE_CLEANUP(unlock_at, pthread_mutex_t, pthread_mutex_unlock)
DEFINE_CLEANUP(close_stdio_at, FILE, fclose)

/* clang-tidy does not see clean-ups, and takes memory from malloc() for a leak: use allocate(). */
#define cleanup_free cleanup(free_at)
#define cleanup_close cleanup(close_fd)
#define cleanup_stdio cleanup(close_stdio_at)

/* Hold a mutex until the end of the scope. */
#define guard(mutex) \
	cleanup(unlock_at) __attribute__((unused)) pthread_mutex_t *guarded = locked(mutex)

static inline pthread_mutex_t *locked(pthread_mutex_t *mutex)
{
	pthread_mutex_lock(mutex);
	return mutex;
}

/* Move a value out of such a variable, to return it or to keep it. */
#define take_pointer(variable)                      \
	({                                          \
		typeof(variable) taken_ = variable; \
		(variable) = NULL;                  \
		taken_;                             \
	})

static inline int take_fd(int *variable)
{
	int fd = *variable;

	*variable = -1;
	return fd;
}

#endif
