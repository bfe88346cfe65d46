// SPDX-License-Identifier: BSD-2-Clause
/* chaos list, in xl's six columns. */
#include "cli.h"

#define HEADING "Name                                        ID   Mem VCPUs\tState\tTime(s)"
#define VERBOSE_HEADING HEADING "   UUID                            Reason-Code\tSecurity Label"
#define MEMORY_HEADING "  Private   Shared"
#define PHASE_HEADING "  Phase"

/* xl's letter for each of Xen's codes: poweroff, reboot, suspend, crash, watchdog, soft reset. */
static char reason_letter(int code)
{
	static const char letters[] = "-rscwS?";

	return letters[code < 6 ? code : 6];
}

/* Scripts that were written for xl count the columns, so no other guest's row has this one. */
static void print_addresses(const struct chaos_guest *guest)
{
	cleanup_free char *addresses = chaos_guest_addresses(guest, NULL);

	if (addresses && *addresses)
		printf("  %s", addresses);
}

static void print_row(const struct command *command, const struct chaos_guest *guest)
{
	enum chaos_state state = chaos_guest_state(guest);
	bool has_ended = state == CHAOS_STATE_SHUTDOWN || state == CHAOS_STATE_CRASHED;
	int code = has_ended ? chaos_guest_shutdown_code(guest) : -1;
	char reason[16] = "-", id[16] = "-";

	if (chaos_guest_id(guest) != CHAOS_NO_ID)
		snprintf(id, sizeof(id), "%" PRIu32, chaos_guest_id(guest));
	printf("%-40s %5s %5" PRIu64 " %5" PRIu32 "     %c%c%c%c%c-  %8.1f", shown_name(guest), id,
	       chaos_guest_memory_kib(guest) / 1024, chaos_guest_vcpus(guest),
	       state == CHAOS_STATE_RUNNING ? 'r' : '-', state == CHAOS_STATE_BLOCKED ? 'b' : '-',
	       state == CHAOS_STATE_PAUSED ? 'p' : '-', has_ended ? 's' : '-',
	       code < 0 ? '-' : reason_letter(code), (double)chaos_guest_cpu_ns(guest) / 1e9);
	if (code >= 0)
		snprintf(reason, sizeof(reason), "%x", code);
	/* chaos knows no security labels. */
	if (given(command, "--verbose"))
		printf(" %s %8s %16s", chaos_guest_uuid(guest), reason, "-");
	if (given(command, "--memory"))
		printf(" %8.1f %8.1f", (double)private_kib(guest) / 1024,
		       (double)chaos_guest_shared_kib(guest) / 1024);
	if (given(command, "--phase"))
		printf("  %s", chaos_phase_word(chaos_guest_phase(guest)));
	if (chaos_guest_has_network(guest))
		print_addresses(guest);
	putchar('\n');
}

static int add_details(const struct chaos_guest *guest, struct json_object *array,
		       struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = NULL;
	struct json_object *object;

	if (chaos_guest_store(guest) != CHAOS_STORE_FOREIGN) {
		config = chaos_guest_config(guest, error);
		if (!config)
			return -1;
	}
	object = guest_json(guest);
	put_id(object, "domid", guest);
	put_config(object, config);
	if (config)
		with_xl_name(json_object_object_get(object, "config"), chaos_guest_name(guest));
	else if (xl_is_our_name())
		json_object_object_add(object, "config",
				       with_xl_name(new_object(), shown_name(guest)));
	append(array, object);
	return 0;
}

/* `wanted` is KEY or KEY=VALUE. Returns 1, 0 or -1. */
static int has_label(const struct chaos_guest *guest, const char *wanted, struct chaos_error *error)
{
	cleanup_free char *key = need_memory(strndup(wanted, strcspn(wanted, "=")));
	const char *value, *rest = wanted + strlen(key);
	cleanup_config struct chaos_config *config = NULL;

	if (chaos_guest_store(guest) == CHAOS_STORE_FOREIGN)
		return 0;
	config = chaos_guest_config(guest, error);
	if (!config)
		return -1;
	value = chaos_config_label(config, key);
	return value && (!*rest || !strcmp(value, rest + 1));
}

static int add_guest(const struct command *command, const struct chaos_guest *guest,
		     struct json_object *array, struct chaos_error *error)
{
	for (const struct use *label = command->repeated; label->option; label++) {
		int has = has_label(guest, label->value, error);

		if (has <= 0)
			return has;
	}
	if (given(command, "--long"))
		return add_details(guest, array, error);
	if (array)
		append(array, guest_json(guest));
	else
		print_row(command, guest);
	return 0;
}

static int run_list(const struct command *command)
{
	char heading[sizeof(VERBOSE_HEADING MEMORY_HEADING PHASE_HEADING "\n")];

	snprintf(heading, sizeof(heading), "%s%s%s\n",
		 given(command, "--verbose") ? VERBOSE_HEADING : HEADING,
		 given(command, "--memory") ? MEMORY_HEADING : "",
		 given(command, "--phase") ? PHASE_HEADING : "");
	return tabulate(command, given(command, "--long") ? NULL : heading, add_guest);
}

const struct verb verb_list = {
	.name = "list",
	.usage = "[GUEST...]",
	.purpose = "Show the guests",
	.most = ANY,
	.run = run_list,
	OPTIONS(OPTION("-l", "--long", NULL, "Print JSON, with each guest's config"),
		REPEATED("--label", "KEY[=VALUE]",
			 "Only the guests with this label. It may be given again"),
		OPTION("-m", "--memory", NULL,
		       "Also show how many MiB are private, and how many shared"),
		OPTION("-p", "--phase", NULL, "Also show each guest's phase, such as \"saving\""),
		OPTION("-v", "--verbose", NULL, "Also show UUIDs, and why a guest shut down"),
		JSON_OPTION,
		REFUSED("-Z", "--context", NULL, "chaos knows no security labels (use xl)"),
		REFUSED("-c", "--cpupool", NULL, "chaos knows no CPU pools (use xl)"),
		REFUSED("-n", "--numa", NULL, "chaos does not list NUMA nodes (use xl)")),
};
