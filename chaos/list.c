// SPDX-License-Identifier: BSD-2-Clause
/* chaos list, in xl's six columns. */
#include <inttypes.h>
#include <stdio.h>

#include "output.h"
#include "selection.h"

static void print_table(struct chaos_guest **guests)
{
	static const char *const states[] = {
		[CHAOS_STATE_RUNNING] = "r-----", [CHAOS_STATE_BLOCKED] = "-b----",
		[CHAOS_STATE_PAUSED] = "--p---",  [CHAOS_STATE_SHUTDOWN] = "---s--",
		[CHAOS_STATE_CRASHED] = "---sc-",
	};

	printf("%-40s %5s %5s %5s\t%s\t%s\n", "Name", "ID", "Mem", "VCPUs", "State", "Time(s)");
	for (; *guests; guests++) {
		const struct chaos_guest *guest = *guests;
		const char *name = chaos_guest_name(guest);

		printf("%-40s %5" PRIu32 " %5" PRIu64 " %5" PRIu32 "     %s  %8.1f\n",
		       name ? name : "(null)", chaos_guest_id(guest),
		       chaos_guest_memory_kib(guest) / 1024, chaos_guest_vcpus(guest),
		       states[chaos_guest_state(guest)], (double)chaos_guest_cpu_ns(guest) / 1e9);
	}
}

static void print_array(struct chaos_guest **guests)
{
	struct json_object *array = new_array();

	for (; *guests; guests++)
		append(array, guest_json(*guests));
	print_json(array);
}

static int run_list(const struct command *command)
{
	struct selection selection;

	if (selection_open(&selection, command))
		(given(command, "--json") ? print_array : print_table)(selection.guests);
	return selection_close(&selection);
}

const struct verb verb_list = {
	.name = "list",
	.usage = "[GUEST...]",
	.purpose = "Show the guests",
	.most = ANY,
	.run = run_list,
	.options = { JSON_OPTION },
};
