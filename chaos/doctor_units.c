// SPDX-License-Identifier: BSD-2-Clause
/* Whether the next boot will start what runs now. */
#include "doctor.h"

enum {
	GUESTS,
	XENDEVD,
	CHAOSD,
	NETD,
	XEN,
	BRIDGE,
	WAKE,
	XENDOMAINS,
	UNITS
};

static const struct unit {
	const char *name;
	const char *loss; /* without it, or NULL if chaos loses nothing */
	bool comes_with_guests; /* chaos-guests wants it */
} units[UNITS] = {
	[GUESTS] = { "chaos-guests", "guests neither start nor shut down with the host", false },
	[XENDEVD] = { "xendevd", "guests get no vifs or disks", true },
	[CHAOSD] = { "chaosd", "there are no pools, restarts or migrations", true },
	[NETD] = { "chaos-netd", "managed networks have no names and no DHCP", true },
	[XEN] = { "xen", "guests without noxs cannot start", false },
	[BRIDGE] = { "chaos-bridge", "there is no xenbr0", false },
	[WAKE] = { "chaos-wake", "its guests do not wake", false },
	[XENDOMAINS] = { "xendomains", NULL, false },
};

struct state {
	bool is_enabled, is_masked, is_active, has_failed;
};

/* systemctl prints a paragraph for each unit, in the order in which they were named. */
static bool read_states(struct state *states)
{
	const char *words[UNITS + 4] = { "systemctl", "show",
					 "--property=UnitFileState,ActiveState" };
	cleanup_free char *output = NULL;
	char *rest, *line;

	for (size_t i = 0; i < UNITS; i++)
		words[3 + i] = units[i].name;
	if (program_run(words, &output))
		return false;
	rest = output;
	for (struct state *state = states; state < states + UNITS && (line = strsep(&rest, "\n"));
	     state += !*line) {
		state->is_enabled |= !strcmp(line, "UnitFileState=enabled");
		state->is_masked |= !strcmp(line, "UnitFileState=masked");
		state->is_active |= !strcmp(line, "ActiveState=active") ||
				    !strcmp(line, "ActiveState=activating") ||
				    !strcmp(line, "ActiveState=reloading");
		state->has_failed |= !strcmp(line, "ActiveState=failed");
	}
	return true;
}

/* Returns whether all is well with it. */
static bool check_unit(struct report *report, size_t index, const struct state *states)
{
	const struct unit *unit = &units[index];
	const struct state *state = &states[index];
	bool is_needed = index == GUESTS, is_wanted = state->is_active || is_needed;
	bool will_start = state->is_enabled || (unit->comes_with_guests && !state->is_masked &&
						states[GUESTS].is_enabled);
	const char *trouble;
	char remedy[128];

	if (is_wanted && !will_start)
		trouble = "will not start at boot";
	else if (will_start && state->has_failed)
		trouble = "has failed";
	else if (is_needed && !state->is_active)
		trouble = "is not active";
	else
		return true;
	snprintf(remedy, sizeof(remedy), "%ssystemctl enable --now %s",
		 state->is_masked ? "unmask it, then: " : "", unit->name);
	report_add(report, CHAOS_VERDICT_FAULT, "units", remedy, "%s %s, and without it %s",
		   unit->name, trouble, unit->loss);
	return false;
}

void doctor_units(struct report *report)
{
	struct state states[UNITS] = { 0 };
	bool is_well = true;

	if (access("/run/systemd/system", F_OK) || !read_states(states)) {
		report_add(report, CHAOS_VERDICT_NOTE, "units",
			   "see for yourself that xendevd, chaosd and chaos-guests start at boot",
			   "systemd does not answer, so what starts at boot is not known");
		return;
	}
	report->has_xendomains = states[XENDOMAINS].is_enabled;
	for (size_t i = 0; i < UNITS; i++)
		if (units[i].loss)
			is_well &= check_unit(report, i, states);
	if (is_well)
		report_add(report, CHAOS_VERDICT_OK, "units", NULL,
			   "those that run now will start at boot");
}
