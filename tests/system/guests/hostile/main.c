// SPDX-License-Identifier: BSD-2-Clause
/*
 * Command line: do=WORD seed=NUMBER victim=DOMID
 *
 * It reports ready, and then repeats its misdeed until it is destroyed. After each round it
 * prints "round NUMBER: TOTAL so far".
 */
#include "hostile.h"

#include "core/cmdline.h"
#include "core/console.h"
#include "core/platform.h"
#include "core/power.h"
#include "store/sysctl.h"

static const struct misdeed {
	const char *word;
	uint32_t (*round)(void);
} misdeeds[] = {
	{ "scribble", scribble },
	{ "cling", cling },
	{ "states", walk_states },
	{ "vanish", vanish },
	{ "rings", offer_bad_rings },
	{ "queues", ask_for_queues },
	{ "disks", abuse_disks },
	{ "vifs", abuse_vifs },
	{ "storm", storm },
	{ "flood", flood_console },
	{ "indices", corrupt_console },
	{ "xenstore", corrupt_xenstore },
	{ "xenstore-queues", ask_xenstore_for_queues },
	{ "snoop", snoop },
	{ "hypercall", abuse_hypercall },
	{ "conduits", abuse_conduits },
};

uint32_t victim;
static uint64_t dice;

uint32_t roll(uint32_t limit)
{
	dice = dice * 6364136223846793005UL + 1;
	return (dice >> 32) * limit >> 32;
}

void fill_at_random(void *bytes, size_t size)
{
	for (volatile uint8_t *at = bytes; size; size--)
		*at++ = roll(256);
}

static uint32_t setting(const char *name)
{
	struct span value;
	uint32_t number;

	if (!cmdline_find(name, &value) || !span_to_number(value, UINT32_MAX, &number))
		panic("hostile: no %sNUMBER", name);
	return number;
}

static const struct misdeed *choose(void)
{
	struct span word;

	for (size_t i = 0; cmdline_find("do=", &word) && i < ARRAY_SIZE(misdeeds); i++)
		if (span_is(word, misdeeds[i].word))
			return &misdeeds[i];
	panic("hostile: no do=WORD");
}

void guest_main(void)
{
	const struct misdeed *misdeed = choose();
	uint32_t total = 0;

	dice = setting("seed=");
	victim = setting("victim=");
	sysctl_report_ready();
	ends_find();
	for (uint32_t round = 1;; round++) {
		total += misdeed->round();
		console_line("\nround %u: %u so far", round, total);
		console_drain();
	}
}
