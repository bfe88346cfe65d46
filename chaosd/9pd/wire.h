/* SPDX-License-Identifier: BSD-2-Clause */
/* The bytes of 9P2000.L. Its numbers are little-endian, as are those of every Xen host. */
#ifndef NINEP_WIRE_H
#define NINEP_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WIRE_VERSION "9P2000.L"
#define WIRE_SIZE_LEAST 4096
#define WIRE_SIZE_MAX ((size_t)132 * 1024) /* 128 KiB of data, and a header */
#define WIRE_WALK_MAX 16

/* A reply's number is one more than its request's. */
enum wire_type {
	RLERROR = 7,
	TSTATFS = 8,
	TLOPEN = 12,
	TLCREATE = 14,
	TSYMLINK = 16,
	TMKNOD = 18,
	TREADLINK = 22,
	TGETATTR = 24,
	TSETATTR = 26,
	TXATTRWALK = 30,
	TXATTRCREATE = 32,
	TREADDIR = 40,
	TFSYNC = 50,
	TLOCK = 52,
	TGETLOCK = 54,
	TLINK = 70,
	TMKDIR = 72,
	TRENAMEAT = 74,
	TUNLINKAT = 76,
	TVERSION = 100,
	TATTACH = 104,
	TFLUSH = 108,
	TWALK = 110,
	TREAD = 116,
	TWRITE = 118,
	TCLUNK = 120,
	TREMOVE = 122,
	WIRE_TYPES
};

/* The bits of a setattr that say which of its fields count. */
enum {
	SET_MODE = 1 << 0,
	SET_UID = 1 << 1,
	SET_GID = 1 << 2,
	SET_SIZE = 1 << 3,
	SET_ATIME = 1 << 4,
	SET_MTIME = 1 << 5,
	SET_ATIME_GIVEN = 1 << 7,
	SET_MTIME_GIVEN = 1 << 8,
};

struct wire_header {
	uint32_t size; /* with the header */
	uint8_t type;
	uint16_t tag;
} __attribute__((packed));

struct wire_qid {
	uint8_t type;
	uint32_t version;
	uint64_t path;
} __attribute__((packed));

/* What is left of a message, to read or to fill. Nothing is ever touched past its end. */
struct wire {
	uint8_t *at;
	size_t left;
	bool has_overrun;
};

static inline bool wire_size_is_valid(uint32_t size)
{
	return size >= sizeof(struct wire_header) && size <= WIRE_SIZE_MAX;
}

/* Move past so many bytes and return them, or NULL if there are fewer. */
void *wire_skip(struct wire *wire, size_t size);
/* Of 1, 2, 4 or 8 bytes. Past the end it is 0. */
uint64_t wire_take(struct wire *wire, size_t size);
/* It gets its NUL where it lies, so it can be taken only once. */
const char *wire_take_text(struct wire *wire);

void wire_put(struct wire *wire, size_t size, uint64_t number);
void wire_put_bytes(struct wire *wire, const void *bytes, size_t size);
void wire_put_text(struct wire *wire, const char *text);

#endif
