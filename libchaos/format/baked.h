/* SPDX-License-Identifier: BSD-2-Clause */
/* A baked image and its export, byte by byte. docs/internals/formats.md is the specification. */
#ifndef FORMAT_BAKED_H
#define FORMAT_BAKED_H

#include <stdint.h>

#define BAKED_MAGIC "chaosbak"
#define BAKED_EXPORT_MAGIC "chaosexp"
#define BAKED_VERSION 1
#define BAKED_FILE_MAX (1ULL << 46)

/* Beside those of enum save_type. */
enum baked_type {
	BAKED_FILES = 0x200, /* the time of the bake (8), then a struct baked_file for each */
	BAKED_DATA, /* in an export: struct baked_data, then bytes of that file */
};

/* The files that a manifest lists, in order. */
enum {
	BAKED_STATE,
	BAKED_MEMORY,
	BAKED_FIRST_DISK,
};

struct baked_file {
	uint64_t size;
	uint64_t digest;
};

struct baked_data {
	uint64_t offset;
	uint32_t file;
	uint32_t zero;
};

_Static_assert(sizeof(struct baked_file) == 16 && sizeof(struct baked_data) == 16,
	       "the baked format");

#endif
