// SPDX-License-Identifier: BSD-2-Clause
/* chaos sched-credit and sched-credit2 */
#include "cli.h"

#define HEADING "Name                                ID Weight  Cap\n"

DEFINE_CLEANUP(free_cpupools_at, struct chaos_cpupool *, chaos_cpupool_list_free)

static const char *scheduler_of(const struct command *command)
{
	return command->verb->name + strlen("sched-");
}

static bool is_for(const struct command *command, const struct chaos_cpupool *pool)
{
	return !strcmp(chaos_cpupool_scheduler(pool), scheduler_of(command));
}

static int refuse_scheduler(const struct command *command, const struct chaos_cpupool *pool)
{
	return fail_as(CHAOS_ERROR_UNSUPPORTED, "CPU pool %s has the %s scheduler, not %s",
		       chaos_cpupool_name(pool), chaos_cpupool_scheduler(pool),
		       scheduler_of(command));
}

/* CHAOS_UNCHANGED if it was not given. It exits if it is no number. */
static uint32_t need_number(const struct command *command, const char *option)
{
	const char *text = option_value(command, option);
	uint32_t number = CHAOS_UNCHANGED;

	if (text && !read_number(text, &number))
		exit(fail_with("%s takes a whole number, not \"%.40s\"", option, text));
	return number;
}

/* By its name, or if that is NULL by its id. It exits if there is none. */
static const struct chaos_cpupool *need_cpupool(struct chaos_cpupool **pools, const char *name,
						uint32_t id)
{
	bool is_by_id = !name || read_number(name, &id);

	for (; *pools; pools++)
		if (is_by_id ? chaos_cpupool_id(*pools) == id :
			       !strcmp(chaos_cpupool_name(*pools), name))
			return *pools;
	if (name)
		exit(fail_as(CHAOS_ERROR_NOT_FOUND, "this host has no CPU pool \"%.100s\"", name));
	exit(fail_as(CHAOS_ERROR_NOT_FOUND, "this host has no CPU pool \"%" PRIu32 "\"", id));
}

static void print_cpupool(const struct chaos_cpupool *pool)
{
	int64_t timeslice = chaos_cpupool_parameter(pool, CHAOS_CPUPOOL_TIMESLICE_MS);

	printf("Cpupool %s:", chaos_cpupool_name(pool));
	if (timeslice >= 0)
		printf(" tslice=%" PRId64 "ms", timeslice);
	printf(" ratelimit=%" PRId64 "us",
	       chaos_cpupool_parameter(pool, CHAOS_CPUPOOL_RATELIMIT_US));
	if (timeslice >= 0)
		printf(" migration-delay=%" PRId64 "us",
		       chaos_cpupool_parameter(pool, CHAOS_CPUPOOL_MIGRATION_DELAY_US));
	putchar('\n');
}

static struct json_object *cpupool_json(const struct chaos_cpupool *pool)
{
	static const char *const keys[] = { "ratelimit_us", "tslice_ms", "migration_delay_us" };
	struct json_object *object = new_object();

	put_string(object, "cpupool", chaos_cpupool_name(pool));
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		put_known(object, keys[i], chaos_cpupool_parameter(pool, i));
	return object;
}

static int tune(const struct command *command, const struct chaos_cpupool *pool)
{
	struct chaos_error error;

	if (!is_for(command, pool))
		return refuse_scheduler(command, pool);
	if (given(command, "-r") || given(command, "-t") || given(command, "-m"))
		return chaos_cpupool_tune(pool, need_number(command, "-r"),
					  need_number(command, "-t"), need_number(command, "-m"),
					  &error) ?
			       fail(&error) :
			       EXIT_SUCCESS;
	if (given(command, "--json"))
		return print_json(cpupool_json(pool));
	print_cpupool(pool);
	return EXIT_SUCCESS;
}

struct row {
	const struct chaos_guest *guest;
	uint32_t cpupool, weight, cap;
};

static int read_row(struct row *row, const struct chaos_guest *guest, struct chaos_error *error)
{
	row->guest = guest;
	return chaos_guest_share(guest, &row->cpupool, &row->weight, &row->cap, error);
}

/* Print it or, if there is an array, append it to that. */
static void add_row(const struct row *row, const struct chaos_cpupool *pool,
		    struct json_object *array)
{
	struct json_object *object = array ? new_object_about(row->guest) : NULL;

	if (!array) {
		printf("%-33s %4" PRIu32 " %6" PRIu32 " %4" PRIu32 "\n", shown_name(row->guest),
		       chaos_guest_id(row->guest), row->weight, row->cap);
		return;
	}
	put_string(object, "cpupool", chaos_cpupool_name(pool));
	put_number(object, "weight", row->weight);
	put_number(object, "cap", row->cap);
	append(array, object);
}

static int act_on_one(const struct command *command, struct chaos_cpupool **pools)
{
	cleanup_guest struct chaos_guest *guest = need_guest(option_value(command, "-d"));
	const struct chaos_cpupool *pool;
	struct json_object *array = NULL;
	struct chaos_error error;
	struct row row;

	if (read_row(&row, guest, &error))
		return fail(&error);
	pool = need_cpupool(pools, NULL, row.cpupool);
	if (!is_for(command, pool))
		return refuse_scheduler(command, pool);
	if (given(command, "-w") || given(command, "-c"))
		return chaos_guest_set_share(guest, need_number(command, "-w"),
					     need_number(command, "-c"), &error) ?
			       fail(&error) :
			       EXIT_SUCCESS;
	if (given(command, "--json"))
		array = new_array();
	else
		fputs(HEADING, stdout);
	add_row(&row, pool, array);
	return array ? print_json(array) : EXIT_SUCCESS;
}

/* It passes over a guest that has just gone, or is between two runs. */
static void list_cpupool(struct selection *all, const struct chaos_cpupool *pool,
			 struct json_object *array)
{
	struct chaos_error error;
	struct row row;

	if (!array) {
		print_cpupool(pool);
		fputs(HEADING, stdout);
	}
	for (struct chaos_guest **guest = all->guests; *guest; guest++) {
		if (!read_row(&row, *guest, &error)) {
			if (row.cpupool == chaos_cpupool_id(pool))
				add_row(&row, pool, array);
		} else if (error.code != CHAOS_ERROR_NOT_FOUND && error.code != CHAOS_ERROR_ENDED) {
			all->status = fail(&error);
		}
	}
}

static int list(const struct command *command, struct chaos_cpupool **pools)
{
	const char *name = option_value(command, "-p");
	const struct chaos_cpupool *only = name ? need_cpupool(pools, name, 0) : NULL;
	struct json_object *array;
	struct selection all;

	if (!selection_open(&all, command))
		return selection_close(&all);
	array = given(command, "--json") ? new_array() : NULL;
	for (; *pools; pools++)
		if (is_for(command, *pools) && (!only || only == *pools))
			list_cpupool(&all, *pools, array);
	if (array)
		print_json(array);
	return selection_close(&all);
}

static int run_sched(const struct command *command)
{
	cleanup(free_cpupools_at) struct chaos_cpupool **pools = NULL;
	bool has_guest = given(command, "-d"), tunes = given(command, "-s");
	struct chaos_error error;

	if (has_guest && (tunes || given(command, "-p")))
		return fail_with(
			"-d is for a guest, and -p and -s for a CPU pool: give only one kind");
	if (!has_guest && (given(command, "-w") || given(command, "-c")))
		return fail_with("-w and -c need a guest: name it with -d");
	if (!tunes && (given(command, "-r") || given(command, "-t") || given(command, "-m")))
		return fail_with("a scheduler's parameters need -s");
	pools = chaos_cpupool_list(need_host(), &error);
	if (!pools)
		return fail(&error);
	if (tunes)
		return tune(command, need_cpupool(pools, option_value(command, "-p"), 0));
	return has_guest ? act_on_one(command, pools) : list(command, pools);
}

#define SCHED_OPTIONS                                                                        \
	OPTION("-d", "--domain", "GUEST", "Show or change only this guest"),                 \
		OPTION("-w", "--weight", "WEIGHT",                                           \
		       "Its share of busy CPUs, against the usual 256"),                     \
		OPTION("-c", "--cap", "PERCENT",                                             \
		       "The most that it gets, where 100 is one CPU, or 0"),                 \
		OPTION("-p", "--cpupool", "POOL", "Show or change only this CPU pool"),      \
		OPTION("-s", "--schedparam", NULL,                                           \
		       "Show or change the scheduler's own parameters"),                     \
		OPTION("-r", "--ratelimit_us", "US", "The least time that a vCPU runs for"), \
		JSON_OPTION

const struct verb verb_sched_credit2 = {
	.name = "sched-credit2",
	.usage = "",
	.purpose = "Show or set the guests' CPU weights and caps",
	.run = run_sched,
	OPTIONS(SCHED_OPTIONS),
};

const struct verb verb_sched_credit = {
	.name = "sched-credit",
	.usage = "",
	.purpose = "The same, under Xen's older scheduler",
	.run = run_sched,
	OPTIONS(SCHED_OPTIONS, OPTION("-t", "--tslice_ms", "MS", "The length of a time slice"),
		OPTION("-m", "--migration_delay_us", "US",
		       "How long a vCPU keeps to its last CPU")),
};
