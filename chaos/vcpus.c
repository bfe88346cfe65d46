// SPDX-License-Identifier: BSD-2-Clause
/* chaos vcpu-list, vcpu-pin and vcpu-set */
#include "cli.h"

static const struct {
	const char *letters, *word;
} states[] = {
	[CHAOS_VCPU_OFFLINE] = { "--p", "offline" },
	[CHAOS_VCPU_RUNNING] = { "r--", "running" },
	[CHAOS_VCPU_RUNNABLE] = { "---", "runnable" },
	[CHAOS_VCPU_BLOCKED] = { "-b-", "blocked" },
};

static void print_row(const struct chaos_guest *guest, uint32_t id, const struct chaos_vcpu *vcpu)
{
	char cpu[16] = "-";

	if (chaos_vcpu_state(vcpu) != CHAOS_VCPU_OFFLINE)
		snprintf(cpu, sizeof(cpu), "%" PRIu32, chaos_vcpu_cpu(vcpu));
	printf("%-32s %5" PRIu32 " %5" PRIu32 "%5s %5s %9.1f  %s / %s\n", shown_name(guest),
	       chaos_guest_id(guest), id, cpu, states[chaos_vcpu_state(vcpu)].letters,
	       (double)chaos_vcpu_cpu_ns(vcpu) / 1e9, chaos_vcpu_hard_affinity(vcpu),
	       chaos_vcpu_soft_affinity(vcpu));
}

static struct json_object *vcpu_json(const struct chaos_guest *guest, uint32_t id,
				     const struct chaos_vcpu *vcpu)
{
	struct json_object *object = new_object_about(guest);
	bool is_online = chaos_vcpu_state(vcpu) != CHAOS_VCPU_OFFLINE;

	put_number(object, "vcpu", id);
	put_string(object, "state", states[chaos_vcpu_state(vcpu)].word);
	put_known(object, "cpu", is_online ? (int64_t)chaos_vcpu_cpu(vcpu) : -1);
	put_number(object, "cpu_ns", chaos_vcpu_cpu_ns(vcpu));
	put_string(object, "hard_affinity", chaos_vcpu_hard_affinity(vcpu));
	put_string(object, "soft_affinity", chaos_vcpu_soft_affinity(vcpu));
	return object;
}

static int add_vcpus(const struct command *command UNUSED, const struct chaos_guest *guest,
		     struct json_object *array, struct chaos_error *error)
{
	struct chaos_vcpu **vcpus = chaos_vcpu_list(guest, error);

	if (!vcpus)
		return error->code == CHAOS_ERROR_ENDED ? 0 : -1;
	for (uint32_t id = 0; vcpus[id]; id++) {
		if (array)
			append(array, vcpu_json(guest, id, vcpus[id]));
		else
			print_row(guest, id, vcpus[id]);
	}
	chaos_vcpu_list_free(vcpus);
	return 0;
}

static int run_vcpu_list(const struct command *command)
{
	return tabulate(command,
			"Name                                ID  VCPU   CPU State   Time(s) "
			"Affinity (Hard / Soft)\n",
			add_vcpus);
}

static const char *affinity_of(const char *word)
{
	return word && strcmp(word, "-") != 0 ? word : NULL;
}

static int pin(const struct command *command, const struct chaos_guest *guest)
{
	const char *const *words = command->words;
	uint32_t vcpu = CHAOS_ALL_VCPUS;
	struct chaos_error error;

	if (strcmp(words[1], "all") != 0 && !read_number(words[1], &vcpu))
		return fail_with("VCPU must be a whole number or \"all\", not \"%.40s\"", words[1]);
	if (chaos_vcpu_pin(guest, vcpu, affinity_of(words[2]), affinity_of(words[3]), &error))
		return fail(&error);
	return EXIT_SUCCESS;
}

static int set_count(const struct command *command, const struct chaos_guest *guest)
{
	struct chaos_error error;
	uint32_t count;

	if (!read_number(command->words[1], &count))
		return fail_with("COUNT must be a whole number, not \"%.40s\"", command->words[1]);
	return chaos_guest_set_vcpus(guest, count, &error) ? fail(&error) : EXIT_SUCCESS;
}

const struct verb verb_vcpu_list = {
	.name = "vcpu-list",
	.usage = "[GUEST...]",
	.purpose = "Show the vCPUs, and where they run",
	.most = ANY,
	.run = run_vcpu_list,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_vcpu_pin = {
	.name = "vcpu-pin",
	.usage = "GUEST VCPU|all HARD|- [SOFT|-]",
	.purpose = "Set the CPUs that a vCPU may use, and those that it prefers",
	.least = 3,
	.most = 4,
	.act = pin,
	OPTIONS(IGNORED("-i", "--ignore-global-affinity-masks"),
		REFUSED("-f", "--force", NULL, "use xl to undo a pin that Dom0's kernel made")),
};

const struct verb verb_vcpu_set = {
	.name = "vcpu-set",
	.usage = "GUEST COUNT",
	.purpose = "Ask a guest to use COUNT of its vCPUs",
	.least = 2,
	.most = 2,
	.act = set_count,
	OPTIONS(IGNORED("-i", "--ignore-host")),
};
