// SPDX-License-Identifier: BSD-2-Clause
/*
 * Conduits. Its config lets it listen on and connect to "own", and connect to "open". Another
 * guest listens on "open" and on "secret".
 */
#include "hostile.h"

#include "core/console.h"
#include "core/format.h"
#include "core/power.h"
#include "core/span.h"
#include "noxs_conduit.h"

#define STEPS 200
#define KEPT_MAX 64

static const char *const requests[] = {
	"connect,own",
	"connect,own",
	"accept,own",
	"accept,own",
	"connect,open",
	"connect,secret",
	"accept,secret",
	"accept,open",
	"connect,own x",
	"port,1",
	"port,4294967295",
	"port,-1",
	"connect,",
	",",
	"",
	"connect,oooooooooooooooooooooooooooooooo",
};

static struct slot {
	uint32_t serial;
	bool is_allowed;
} slots[NOXS_CONDUIT_SLOTS];
/* Pages that it never unmaps. */
static void *kept[KEPT_MAX];
static unsigned int kept_count;

static struct end *conduit_end(void)
{
	for_each_end(end)
		if (end->entry.type == NOXS_DEVICE_CONDUIT)
			return end;
	panic("hostile: it has no conduit device");
}

static void ask(struct end *end, const char *key, struct slot *slot)
{
	const char *request = PICK(requests);
	char value[64];

	if (!span_take(&(struct span){ request, 4 }, "port") || !roll(8)) {
		slot->serial++;
		slot->is_allowed = !strcmp(request, "connect,own") ||
				   !strcmp(request, "accept,own") ||
				   !strcmp(request, "connect,open");
	}
	format_text(value, sizeof(value), "%u,%s", slot->serial, request);
	noxs_keys_set(&end->keys, key, value);
	end_publish(end);
}

/* Returns whether the slot is open. */
static bool look(struct end *end, const char *key, const struct slot *slot)
{
	static char text[NOXS_BACK_TEXT];
	struct noxs_keys back = { .text = text, .capacity = sizeof(text) };
	uint32_t fields[3];
	struct span answer;

	if (noxs_back_read(end->page, &back) != NOXS_READ_OK || !noxs_keys_get(&back, key))
		return false;
	answer = span_of(noxs_keys_get(&back, key));
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (!span_take_number(&answer, UINT32_MAX, &fields[i]) || !span_take(&answer, ","))
			return false;
	if (fields[0] != slot->serial || fields[1] != NOXS_CONDUIT_OPEN)
		return false;
	if (!slot->is_allowed)
		console_line("BREACH: a conduit that its config does not list");
	if (kept_count < KEPT_MAX && !roll(32)) {
		kept[kept_count] = map_grant(0, fields[2]);
		kept_count += !!kept[kept_count];
	}
	return true;
}

/* Counts the times that it found a conduit open. */
uint32_t abuse_conduits(void)
{
	struct end *end = conduit_end();
	uint32_t opened = 0;

	for (int step = 0; step < STEPS; step++) {
		uint32_t index = roll(NOXS_CONDUIT_SLOTS);
		char key[4];

		format_text(key, sizeof(key), "%u", index);
		opened += look(end, key, &slots[index]);
		ask(end, key, &slots[index]);
		if (kept_count)
			fill_at_random(kept[roll(kept_count)], sizeof(struct noxs_vchan));
	}
	return opened;
}
