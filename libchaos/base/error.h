/* SPDX-License-Identifier: BSD-2-Clause */
/* Filling in a struct chaos_error. Each of these returns -1, and takes a NULL error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "chaos.h"

/* Values of errno that are our own, and that error_errno() has words for. */
enum {
	ERRNO_XENSTORED_SILENT = 1000,
	ERRNO_XENSTORED_FORGOT,
	ERRNO_XENBUS_DEAF,
	ERRNO_XENBUS_UNWATCHED,
};

/* The message is made safe to print, so it may quote anything. Bound long quotes with %.200s. */
__attribute__((format(printf, 3, 4))) void
error_format(struct chaos_error *error, enum chaos_error_code code, const char *format, ...);

/* The same, with the code and the end of the message taken from errno. */
__attribute__((format(printf, 2, 3))) void error_format_errno(struct chaos_error *error,
							      const char *format, ...);

/* Put "PREFIX: " before the message that is already there. */
__attribute__((format(printf, 2, 3))) void error_format_prefix(struct chaos_error *error,
							       const char *format, ...);

/* A function and not a bare -1, so that a caller may ignore the value. */
static inline int error_failed(void)
{
	return -1;
}

#define error_set(...) (error_format(__VA_ARGS__), error_failed())
#define error_errno(...) (error_format_errno(__VA_ARGS__), error_failed())
#define error_prefix(...) (error_format_prefix(__VA_ARGS__), error_failed())
#define error_invalid(error, ...) error_set(error, CHAOS_ERROR_INVALID, __VA_ARGS__)
#define error_unsupported(error, ...) error_set(error, CHAOS_ERROR_UNSUPPORTED, __VA_ARGS__)
#define error_unavailable(error, ...) error_set(error, CHAOS_ERROR_UNAVAILABLE, __VA_ARGS__)
#define error_exists(error, ...) error_set(error, CHAOS_ERROR_EXISTS, __VA_ARGS__)
#define error_no_memory(error) error_set(error, CHAOS_ERROR_NO_MEMORY, "out of memory")

/* Zeroed memory, or NULL with the error filled in. */
void *allocate(size_t size, struct chaos_error *error);

#endif
