// SPDX-License-Identifier: BSD-2-Clause
/* A transparent bridge between vif 0, outside, and vif 1, inside, that passes what rules allow. */
#include "core/console.h"
#include "core/copy.h"
#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "core/random.h"
#include "core/suspend.h"
#include "guests/firewall/announce.h"
#include "guests/firewall/filter.h"
#include "pvh/memory.h"
#include "store/sysctl.h"

/* A switch may lose the first announcement, or still deliver frames from the old place. */
#define ANNOUNCEMENTS 3
#define ANNOUNCEMENT_GAP (300 * MILLISECOND)

static const char *const side_names[SIDES] = { "outside", "inside" };
static const char *const verdict_names[VERDICTS] = {
	[PASS] = "passed",
	[DROP_DENIED] = "denied by the rules",
	[DROP_NO_FLOW] = "in no flow",
	[DROP_TABLE_FULL] = "with no room for their flow",
	[DROP_FRAGMENT] = "stray fragments",
	[DROP_OPTIONS] = "with IP options",
	[DROP_FOREIGN] = "neither IPv4 nor ARP",
	[DROP_MALFORMED] = "malformed",
	[DROP_UNSENT] = "that a vif could not take",
};

static struct netfront vifs[SIDES];
static struct filter *filter;
static struct stations stations;
static uint64_t counts[SIDES][VERDICTS];

static unsigned int announcements_left;
static uint64_t next_announcement = CLOCK_NEVER;
/* A made-up station that is announced outside at the start. Inside, it would show a loop. */
static uint8_t probe[MAC_SIZE];
static bool probing = true, is_child;

static uint32_t seconds(void)
{
	return clock_now() / SECOND;
}

static bool is_up(enum side side)
{
	return vifs[side].state == NETFRONT_CONNECTED;
}

static enum verdict forward(enum side side, const void *shared, size_t size)
{
	static uint8_t frame[ETHERNET_SIZE + NETFRONT_MAX_MTU];
	struct netfront *out = &vifs[other_side(side)];
	uint32_t now = seconds();
	enum verdict verdict;
	void *buffer;

	if (!is_up(other_side(side)) || size > ETHERNET_SIZE + out->mtu)
		return DROP_UNSENT;
	memcpy(frame, shared, size);
	if (probing && side == INSIDE && !memcmp(frame + MAC_SIZE, probe, MAC_SIZE))
		panic(is_child ?
			      "its parent joins the same networks, which makes a loop: give the child other bridges" :
			      "both vifs are on one network, which makes a loop: give each its own bridge");
	verdict = filter_judge(filter, side, frame, &size, now);
	if (verdict != PASS)
		return verdict;
	buffer = netfront_await_tx_buffer(out);
	if (!buffer)
		return DROP_UNSENT;
	stations_note(&stations, side, frame + MAC_SIZE, now);
	netfront_send(out, memcpy(buffer, frame, size), size);
	return PASS;
}

static void on_frame(struct netfront *vif, const void *frame, size_t size, bool trusted)
{
	enum side side = vif->pinned_id;

	(void)trusted;
	counts[side][forward(side, frame, size)]++;
}

static void announce(void)
{
	if (!announcements_left) {
		probing = false;
		next_announcement = CLOCK_NEVER;
		return;
	}
	announcements_left--;
	if (probing && is_child)
		announce_through_firewalls(&vifs[OUTSIDE], probe);
	else if (probing)
		announce_station(&vifs[OUTSIDE], probe);
	announce_stations(vifs, &stations, seconds());
	next_announcement = clock_now() + ANNOUNCEMENT_GAP;
}

static void on_link(struct netfront *vif, bool up)
{
	if (!up) {
		console_line("vif %u: the back end closed", vif->pinned_id);
		sysctl_release_ready();
	} else if (is_up(OUTSIDE) && is_up(INSIDE)) {
		announcements_left = ANNOUNCEMENTS;
		announce();
		sysctl_release_ready();
	}
}

static void look_for_vifs(void)
{
	for (enum side side = 0; side < SIDES; side++)
		netfront_look(&vifs[side]);
}

static bool open_vifs(void)
{
	bool complete = true;

	for (enum side side = 0; side < SIDES; side++)
		vifs[side].state = NETFRONT_ABSENT;
	for (enum side side = 0; side < SIDES; side++) {
		if (!netfront_open(&vifs[side])) {
			console_line("no vif %u, for the %s: waiting until it is attached", side,
				     side_names[side]);
			complete = false;
		}
	}
	return complete;
}

static void choose_probe(void)
{
	random_bytes(probe, sizeof(probe));
	probe[0] = 0x02; /* one station, locally administered */
}

static void start_filter(void)
{
	uint64_t secret[2];

	random_bytes(secret, sizeof(secret));
	filter_init(filter, secret);
}

/* The parent's flows stay its own, and so do its stations, which a child must not announce. */
static void on_fork(void)
{
	start_filter();
	memset(&stations, 0, sizeof(stations));
	memset(counts, 0, sizeof(counts));
	for (size_t i = 0; i < filter->rules.count; i++)
		filter->rules.list[i].matches = 0;
	filter->rules.fallback.matches = 0;
	probing = is_child = true;
}

static void on_resume(void)
{
	/* Copies in a chain would take each other's probes for a loop. */
	choose_probe();
	sysctl_hold_ready();
	if (!open_vifs())
		sysctl_release_ready();
}

static void report(void)
{
	const struct rules *rules = &filter->rules;

	for (size_t i = 0; i < rules->count; i++)
		console_line("line %u: %lu matches", rules->list[i].line, rules->list[i].matches);
	console_line("default: %lu matches", rules->fallback.matches);
	for (enum side side = 0; side < SIDES; side++) {
		console_line("from %s: %lu flows", side_names[side],
			     flows_count(&filter->flows[side], seconds()));
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			if (counts[side][verdict])
				console_line("from %s: %lu %s", side_names[side],
					     counts[side][verdict], verdict_names[verdict]);
	}
}

static void on_input(void)
{
	char input[64];
	size_t size = console_read(input, sizeof(input));

	if (memchr(input, '\n', size) || memchr(input, '\r', size))
		report();
}

static void load_rules(void)
{
	char fault[RULE_FAULT_SIZE];
	struct file file;

	if (!ramdisk_find_or_only("rules", &file))
		panic("no rules: set ramdisk to a file of rules, or an archive with one named \"rules\"");
	filter = memory_take(sizeof(*filter));
	if (!rules_parse(&filter->rules, (struct span){ file.data, (int)file.size }, fault))
		panic("bad rule: %s", fault);
	start_filter();
}

static void poll(void)
{
	event_dispatch(next_announcement);
	if (clock_now() >= next_announcement)
		announce();
}

void guest_main(void)
{
	static struct hook changed = { .run = look_for_vifs }, resumed = { .run = on_resume },
			   forked = { .run = on_fork };

	load_rules();
	choose_probe();
	for (enum side side = 0; side < SIDES; side++) {
		vifs[side].received = on_frame;
		vifs[side].link_changed = on_link;
		vifs[side].pinned = vifs[side].wants_checksums = true;
		vifs[side].pinned_id = side;
	}
	if (!open_vifs())
		sysctl_announce();
	store_on_change(&changed);
	suspend_on_fork(&forked);
	suspend_on_resume(&resumed);
	console_listen(on_input);

	while (!is_up(OUTSIDE) || !is_up(INSIDE))
		poll();
	sysctl_report_ready();
	if (*copy_name())
		start_filter();
	console_line("firewall: ready with %lu rules, default %s", filter->rules.count,
		     filter->rules.fallback.allow ? "allow" : "deny");
	for (;;)
		poll();
}
