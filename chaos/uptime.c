// SPDX-License-Identifier: BSD-2-Clause
/* chaos uptime */
#include <time.h>

#include "cli.h"

/* As in "2 days,  3:04". */
static void print_minutes(int64_t minutes)
{
	int64_t days = minutes / 60 / 24;

	if (days)
		printf("%" PRId64 " day%s, ", days, days > 1 ? "s" : "");
	printf("%2d:%02d", (int)(minutes / 60 % 24), (int)(minutes % 60));
}

static void print_row(const struct chaos_guest *guest, int64_t seconds)
{
	printf("%-33s %4" PRIu32 " ", shown_name(guest), chaos_guest_id(guest));
	print_minutes(seconds / 60);
	printf(":%02d\n", (int)(seconds % 60));
}

static void print_short_row(const struct chaos_guest *guest, int64_t seconds)
{
	time_t now = time(NULL);
	char clock[16];

	strftime(clock, sizeof(clock), "%T", localtime(&now));
	printf(" %s up ", clock);
	print_minutes(seconds / 60);
	printf(", %s (%" PRIu32 ")\n", shown_name(guest), chaos_guest_id(guest));
}

static int add_uptime(const struct command *command, const struct chaos_guest *guest,
		      struct json_object *array, struct chaos_error *error)
{
	int64_t uptime_ms = chaos_guest_uptime_ms(guest, error);

	if (uptime_ms < 0)
		return -1;
	if (array) {
		struct json_object *object = new_object_about(guest);

		put_number(object, "uptime_ms", uptime_ms);
		append(array, object);
	} else if (given(command, "-s")) {
		print_short_row(guest, uptime_ms / 1000);
	} else {
		print_row(guest, uptime_ms / 1000);
	}
	return 0;
}

static int run_uptime(const struct command *command)
{
	return tabulate(command,
			given(command, "-s") ? "" :
					       "Name                                ID Uptime\n",
			add_uptime);
}

const struct verb verb_uptime = {
	.name = "uptime",
	.usage = "[GUEST...]",
	.purpose = "Show how long the guests have been up",
	.most = ANY,
	.run = run_uptime,
	OPTIONS(OPTION("-s", NULL, NULL, "Print lines like those of uptime(1)"), JSON_OPTION),
};
