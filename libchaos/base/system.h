/* SPDX-License-Identifier: BSD-2-Clause */
/* Small helpers over the C library. Those that fail return -1 and set errno. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIB (1024ULL * 1024)

/* In a variadic function: print its last parameter, `format`, and the rest into an array. */
#define FORMAT_ARGUMENTS(array, format)                              \
	do {                                                         \
		va_list arguments_;                                  \
                                                                     \
		va_start(arguments_, format);                        \
		vsnprintf(array, sizeof(array), format, arguments_); \
		va_end(arguments_);                                  \
	} while (0)

/* A path, a key or a number, which is cut if it does not fit. */
struct short_text {
	char text[256];
};

__attribute__((format(printf, 1, 2))) struct short_text short_text(const char *format, ...);

/* The same as a string, which lasts only until the end of the expression that it is in. */
#define formatted(...) (short_text(__VA_ARGS__).text)

/* Read until `size` bytes or the end of the file. Returns how many there were. */
ssize_t read_fully(int fd, void *buffer, size_t size, off_t offset);
int write_fully(int fd, const void *buffer, size_t size);
/* Past the process's limit on a file's size, these two fail and raise no signal. */
int write_fully_at(int fd, const void *buffer, size_t size, off_t offset);
int resize_file(int fd, off_t size);

/*
 * Read a file of one line, as sysfs has them, without its newline. `format` makes its path.
 * False, with the line empty, if there is nothing to read.
 */
__attribute__((format(printf, 3, 4))) bool read_line(char *line, size_t size, const char *format,
						     ...);

/* Open a file for reading, or return NULL. `format` makes its path. */
__attribute__((format(printf, 1, 2))) FILE *fopen_path(const char *format, ...);

/* Close a descriptor unless it is -1, make it -1, and leave errno alone. */
void close_fd(int *fd);

/* Whether a file is on a file system that other hosts may share, and lock. */
bool is_on_network(int fd);

/* Give an open file, such as one made with O_TMPFILE, one more name. */
int link_open_file(int fd, int dir, const char *path);

/* Have an inotify descriptor report writes to an open file. Returns the watch. */
int watch_for_writes(int inotify, int fd);
/* Read all that a non-blocking descriptor holds. */
void discard_input(int fd);

int random_bytes(void *buffer, size_t size);
int64_t monotonic_ns(void);
int64_t monotonic_ms(void);

/*
 * Call `visit` with each name but "." and ".." in a folder below `dir`. It may
 * remove the entry.
 */
int folder_visit(int dir, const char *folder, void (*visit)(const char *name, void *context),
		 void *context);

/* Open a file again, such as one that is open with O_PATH. */
int reopen(int fd, int flags);
/* Whether a process has been stopped, by a signal or a debugger. */
bool process_is_stopped(pid_t pid);
uint64_t realtime_ns(void);

/* Start a thread that takes no signal: neither its own SIGPIPE, nor one that is meant for the
 * caller. */
int thread_start_quiet(pthread_t *thread, void *(*run)(void *), void *context);

/* A wait that is a series of tries. Fill in the limit and zero the rest. */
struct patience {
	int limit_ms;
	int64_t deadline_ms;
	unsigned int nap_us;
};

/* Sleep before the next try, each time a little longer. Fails with ETIMEDOUT past the limit. */
int patience_nap(struct patience *patience);

#endif
