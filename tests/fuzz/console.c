// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: logging bytes that a guest's indices do not cover, typing over input that it has
 * yet to read, or writing to any other part of its console page.
 *
 * The input is a list of steps, each an enum move (1) and a number (4).
 */
#include <errno.h>

#include "state/logfile.h"
#include "xen/ring.h"
#include "fuzz.h"

#include <xen/io/console.h>

#define STEPS_MAX 32

enum move {
	MOVE_OUT_CONS, /* to the number */
	MOVE_OUT_PROD, /* to out_cons and the number */
	MOVE_IN_CONS,
	MOVE_IN_PROD,
	MOVE_DRAIN, /* the number has the bits below */
	MOVE_TYPE, /* that many bytes */
	MOVES
};

#define DRAIN_NO_LOG (1U << 0)
#define DRAIN_GUEST_GONE (1U << 1)
#define DRAIN_RACED (1U << 2) /* the guest moves both indices while its output is written */

static struct xencons_interface ring, pattern;
static char logged[sizeof(ring.out)];
static size_t logged_size;
static uint32_t drain_flags;

STAND_IN(record_open);
int __wrap_record_open(struct record *record, int run UNUSED, const char *folder UNUSED,
		       const char *key UNUSED, enum record_lock lock UNUSED)
{
	if (drain_flags & DRAIN_GUEST_GONE) {
		errno = ENOENT;
		return -1;
	}
	*record = (struct record){ .fd = file_of((struct bytes){ 0 }) };
	return 0;
}

STAND_IN(record_load);
int __wrap_record_load(struct record *record)
{
	record->facts.noted = drain_flags & DRAIN_NO_LOG ? NOTED_NO_LOG : 0;
	return 0;
}

STAND_IN(logfile_append);
int __wrap_logfile_append(const struct chaos_host *host UNUSED, const char *name UNUSED,
			  const void *bytes, size_t size)
{
	check(!logged_size && size && size <= sizeof(logged));
	memcpy(logged, bytes, size);
	logged_size = size;
	if (drain_flags & DRAIN_RACED)
		ring.out_cons = ring.out_prod += drain_flags;
	return 0;
}

static bool drain(uint32_t flags)
{
	struct xencons_interface wanted = ring;
	uint32_t count = ring.out_prod - ring.out_cons, start = ring.out_cons % sizeof(ring.out);
	char twice[2 * sizeof(ring.out)];

	if (count > sizeof(ring.out) || (flags & (DRAIN_NO_LOG | DRAIN_GUEST_GONE)))
		count = 0;
	if (!(flags & DRAIN_GUEST_GONE))
		wanted.out_cons = wanted.out_prod;
	if (count && (flags & DRAIN_RACED))
		wanted.out_prod += flags;
	memcpy(mempcpy(twice, ring.out, sizeof(ring.out)), ring.out, sizeof(ring.out));

	drain_flags = flags;
	logged_size = 0;
	check(ring_drain(&(struct chaos_host){ 0 }, &(struct record_facts){ 0 }, &ring, false));
	check(logged_size == count && !memcmp(logged, twice + start, count));
	check(!memcmp(&ring, &wanted, sizeof(ring)));
	return count;
}

static bool type(size_t size)
{
	struct xencons_interface wanted = ring;
	uint32_t waiting = ring.in_prod - ring.in_cons;
	size_t room = waiting < sizeof(ring.in) ? sizeof(ring.in) - waiting : 0;
	size_t count = size < room ? size : room, start = ring.in_prod % sizeof(ring.in);
	size_t first = count < sizeof(ring.in) - start ? count : sizeof(ring.in) - start;

	memcpy(wanted.in + start, pattern.out, first);
	memcpy(wanted.in, pattern.out + first, count - first);
	wanted.in_prod += count;
	check(ring_put_input(&ring, pattern.out, size) == count);
	check(!memcmp(&ring, &wanted, sizeof(ring)));
	return count;
}

void fuzz_setup(void)
{
	/* With a prime period, so that a byte from the wrong place shows. */
	for (size_t i = 0; i < sizeof(pattern.out); i++)
		pattern.out[i] = (char)(1 + i % 251);
}

bool fuzz_target(struct bytes input)
{
	bool has_moved = false;

	ring = pattern;
	for (int step = 0; input.size && step < STEPS_MAX; step++) {
		enum move move = take_u8(&input) % MOVES;
		uint32_t number = take_u32(&input);

		if (move == MOVE_OUT_CONS)
			ring.out_cons = number;
		else if (move == MOVE_OUT_PROD)
			ring.out_prod = ring.out_cons + number;
		else if (move == MOVE_IN_CONS)
			ring.in_cons = number;
		else if (move == MOVE_IN_PROD)
			ring.in_prod = ring.in_cons + number;
		else if (move == MOVE_DRAIN)
			has_moved |= drain(number);
		else
			has_moved |= type(number % sizeof(pattern.out));
	}
	return has_moved;
}
