/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of containerd's shim share. */
#ifndef SHIM_SHIM_H
#define SHIM_SHIM_H

#include <fcntl.h>

#include "../services.h"
#include "base/text.h"
#include "base/vector.h"

#define STATUS_KILLED 137

/* main.c: containerd's namespace, in which all of this shim's tasks are. */
extern const char *shim_namespace;

/* support.c */
/* Without memory the shim ends, which containerd reports. */
void *need(void *allocated);
__attribute__((format(printf, 1, 2))) char *text_new(const char *format, ...);
/* A vector of strings, which it owns. */
void list_add(struct vector *list, char *text);
void list_free(struct vector *list);
/* From 0, or -1. `words` has blanks between them. */
int place_among(const char *word, const char *words);
#define is_among(word, words) (place_among(word, words) >= 0)
/* 128 bits as hex digits. */
struct short_text digest_text(const char *text);
void thread_detach(void *(*run)(void *), void *context);
/* For pthread_cond_clockwait() on CLOCK_MONOTONIC. */
struct timespec time_after(int ms);

/* network.c */
/* Give the calling thread an empty network namespace. Returns the one that it had. */
int network_isolate(void);
/* Refuse to go on if something has been put in there. */
int network_check(struct chaos_error *error);

#endif
