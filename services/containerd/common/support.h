/* SPDX-License-Identifier: BSD-2-Clause */
/* Small things that the shim and its guest's program both use. */
#ifndef SHIM_SUPPORT_H
#define SHIM_SUPPORT_H

#include <fcntl.h>
#include <inttypes.h>

#include "../../services.h"
#include "base/text.h"
#include "base/vector.h"

/* Without memory the program ends, which containerd reports. */
void *need(void *allocated);
__attribute__((format(printf, 1, 2))) char *text_new(const char *format, ...);
/* A vector of strings, which it owns. */
void list_add(struct vector *list, char *text);
void list_free(struct vector *list);
/* `words` has blanks between them. */
bool is_among(const char *word, const char *words);
/* All of a file, and a NUL. `size` may be NULL. NULL with errno, which is EFBIG past `most`. */
char *file_read(int folder, const char *path, size_t most, size_t *size);
/* In place of what it holds. It follows no link. */
int file_write(int folder, const char *path, const void *bytes, size_t size);
#define file_write_text(folder, path, text) file_write(folder, path, text, strlen(text))
/* As mkdir -p of all but the last part. */
void make_parents(const char *path);
void thread_detach(void *(*run)(void *), void *context);
/* For pthread_cond_clockwait() on CLOCK_MONOTONIC. */
struct timespec time_after(int ms);

#endif
