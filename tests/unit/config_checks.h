/* SPDX-License-Identifier: BSD-2-Clause */
/* What the config tests share. */
#ifndef TESTS_CONFIG_CHECKS_H
#define TESTS_CONFIG_CHECKS_H

#include "config/config.h"
#include "unit.h"

#define NO_ERROR_YET { .code = CHAOS_ERROR_SYSTEM }
#define SAMPLES "tests/configs/*.cfg"

/* `want` has lines as in tests/configs/README.md; "null" stands for what was not given. */
void check_answer(const struct chaos_config *config, const char *want);

/* A copy of it is printed as `want`. */
void check_same_text(const struct chaos_config *config, const char *want);

/* Its text parses back to an equal config, and its JSON is valid. */
void check_round_trip(const struct chaos_config *config);

void check_accepted(const char *text, const char *const *overrides, const char *want);
void check_refused(const char *text, const char *const *overrides, enum chaos_error_code code,
		   const char *words);

/* The text is called web.cfg in messages. Overrides may follow. */
#define ACCEPTS(text, want, ...) \
	check_accepted(text, (const char *const[]){ __VA_ARGS__ __VA_OPT__(, ) NULL }, want)
#define REFUSES(code, text, words, ...) \
	check_refused(text, (const char *const[]){ __VA_ARGS__ __VA_OPT__(, ) NULL }, code, words)
#define INVALID(...) REFUSES(CHAOS_ERROR_INVALID, __VA_ARGS__)
#define UNSUPPORTED(...) REFUSES(CHAOS_ERROR_UNSUPPORTED, __VA_ARGS__)

/* The head, `count` times the middle, and the tail. It lasts until the next call. */
const char *repeated(const char *head, const char *middle, size_t count, const char *tail);

/* A small file's text. The caller frees it. */
char *slurp(const char *path);

#endif
