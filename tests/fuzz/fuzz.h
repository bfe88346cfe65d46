/* SPDX-License-Identifier: BSD-2-Clause */
/* What every target shares: taking an input apart, checking, and making a step fail. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "chaos.h"

#define UNUSED __attribute__((unused))
/* Declares __wrap_NAME, whose definition then takes the calls that other files make to NAME. */
#define STAND_IN(name) __typeof__(name) __wrap_##name

struct bytes {
	const uint8_t *at;
	size_t size;
};

/* Each target defines the first, which says if the product accepted the input. */
bool fuzz_target(struct bytes input);
void fuzz_setup(void);
/* fuzz_target(), and a check that it leaves no descriptor open. */
bool fuzz_run(struct bytes input);
/* Run it once for each step that can fail, whichever step it plans to have fail itself. */
void fuzz_run_faults(struct bytes input);

/* These take from the front. Past the end they give zeros, or nothing. */
void take(struct bytes *bytes, void *out, size_t size);
uint8_t take_u8(struct bytes *bytes);
uint32_t take_u32(struct bytes *bytes);
/* Up to the next "\n%%\n", which is dropped. */
struct bytes take_piece(struct bytes *bytes);
/* The next piece up to its first NUL, in memory of just that size. The caller frees it. */
char *take_text(struct bytes *bytes);

/* In memory of just that size, so that ASan sees any read past it. The caller frees it. */
void *copy_of(struct bytes bytes);

/* A file in memory, at offset 0, and a path for it that lasts until the next call. */
int file_of(struct bytes bytes);
const char *path_of(int fd);

/* Have step number `step` of those that ask below fail, or with 0 none. */
void fault_plan(unsigned int step);
/* These return -1 for that step, with errno or with the error. */
int fault(void);
int fault_with(struct chaos_error *error);

#define check(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
_Noreturn void check_failed(const char *file, int line, const char *condition);

/* These do not use libchaos's idea of what is printable. */
bool is_printable(const char *text);
/* It has a known code, and a message of one printable line. Start an error as NO_ERROR. */
void check_error(const struct chaos_error *error);
#define NO_ERROR ((struct chaos_error){ .code = CHAOS_ERROR_SYSTEM })

/* Either may be NULL. */
bool same_text(const char *a, const char *b);

#endif
