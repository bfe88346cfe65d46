// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a phase that is entered out of turn, a guest that a failed save leaves suspended
 * or loses, or one in doubt that runs without being told to.
 */
#include <sys/socket.h>
#include <unistd.h>

#include "format/link.h"
#include "guest/phase.h"
#include "standin/scenario.h"

/* Besides itself and "ended". */
static const char *const successors[] = {
	[CHAOS_PHASE_STARTING] = "running paused in-doubt",
	[CHAOS_PHASE_RUNNING] = "paused saving migrating forking",
	[CHAOS_PHASE_PAUSED] = "running saving migrating forking",
	[CHAOS_PHASE_SAVING] = "running paused",
	[CHAOS_PHASE_MIGRATING] = "running paused in-doubt",
	[CHAOS_PHASE_IN_DOUBT] = "running paused",
	[CHAOS_PHASE_RESTARTING] = "running",
	[CHAOS_PHASE_ENDED] = "restarting",
	[CHAOS_PHASE_FORKING] = "running paused",
};

static bool may_follow(enum chaos_phase from, enum chaos_phase to)
{
	char word[16], list[64];

	snprintf(word, sizeof(word), " %s ", chaos_phase_word(to));
	snprintf(list, sizeof(list), " %s ended %s ", successors[from], chaos_phase_word(from));
	return strstr(list, word);
}

static void check_transition(struct record *record, enum chaos_phase from, enum chaos_phase to,
			     bool is_full)
{
	bool succeeds = may_follow(from, to) && !is_full;
	struct record_facts stored;

	record->facts.phase = from;
	assert_int_equal(record_save(record, NULL), 0);
	faults = (struct fault_plan){ .kind = FAULT_ERROR, .step = is_full };
	assert_int_equal(phase_enter(record, to, NULL), succeeds ? 0 : -1);
	faults.kind = FAULT_NONE;
	assert_int_equal(record_read_facts(record, &stored), 0);
	assert_int_equal(stored.phase, succeeds ? to : from);
	assert_int_equal(record->facts.phase, stored.phase);
}

static void a_phase_changes_only_in_turn_and_only_once_written(void **state UNUSED)
{
	struct record record;

	process_start();
	assert_int_equal(record_create(&record, host->run), 0);
	/* NOLINTNEXTLINE(*.EnumCastOutOfRange): so that the table above misses no phase. */
	assert_null(chaos_phase_word(COUNT_OF(successors)));
	for (size_t from = 0; from < COUNT_OF(successors); from++) {
		for (size_t to = 0; to < COUNT_OF(successors); to++) {
			check_transition(&record, from, to, false);
			check_transition(&record, from, to, true);
		}
	}
	record_close(&record);
	process_exit();
}

static int act_pause(struct chaos_error *error)
{
	return on_web(chaos_guest_pause, error);
}

static int act_unpause(struct chaos_error *error)
{
	return on_web(chaos_guest_unpause, error);
}

static void prepare_paused(void)
{
	must(create(scenario->config, CHAOS_CREATE_PAUSED, cause));
}

static void prepare_save(void)
{
	unlink("saved");
	prepare_guest();
}

static int save(const struct chaos_guest *guest, struct chaos_error *error)
{
	return chaos_guest_save(guest, "saved", scenario->flags, -1, NULL, NULL, error);
}

static int act_save(struct chaos_error *error)
{
	return on_web(save, error);
}

/* A suspended guest shows as paused, but does not run when it is unpaused. */
static void check_guest_or_file_is_left(const char *state)
{
	require(*state ? xen.domains[1].shutdown_code < 0 : !access("saved", F_OK));
}

/* One that is paused anyway may be resumed as late as that, but must not run by itself. */
static void check_guest_runs_once_unpaused(const char *state)
{
	const struct domain *domain = &xen.domains[1];

	if (strstr(state, "paused")) {
		require(domain->pauses);
		must(act_unpause(cause));
	}
	require(!domain->pauses && domain->shutdown_code < 0);
}

/* Another command comes while the guest is suspended. */
static int cancel_meanwhile(void *context UNUSED, uint64_t done UNUSED, uint64_t total UNUSED)
{
	if (xen.domains[1].shutdown_code == SHUTDOWN_suspend)
		on_web(chaos_guest_cancel, NULL);
	return 0;
}

static int save_and_cancel(const struct chaos_guest *guest, struct chaos_error *error)
{
	if (chaos_guest_save(guest, "saved", CHAOS_SAVE_CONTINUE, -1, cancel_meanwhile, NULL,
			     error))
		return error->code == CHAOS_ERROR_CANCELLED ? 0 : -1;
	return error_set(error, CHAOS_ERROR_SYSTEM, "the save was not cancelled");
}

static int act_cancel(struct chaos_error *error)
{
	return on_web(save_and_cancel, error);
}

/* The destination gives the first `count` of its answers, and is then cut off. */
static int migrate_with(size_t count, struct chaos_error *error)
{
	static const uint32_t answers[] = { MIGRATE_ACCEPTED, MIGRATE_LOADED, MIGRATE_COMMITTED,
					    MIGRATE_STARTED };
	cleanup_free struct chaos_guest *guest = chaos_guest_find(host, "web", error);
	struct stream stream = { .noun = "the link" };
	int ends[2], result;

	if (!guest)
		return -1;
	require(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
	stream.fd = ends[1];
	for (size_t i = 0; i < count; i++)
		must(stream_put(&stream, answers[i], NULL, 0, NULL, 0, cause));
	require(!shutdown(ends[1], SHUT_WR));
	result = chaos_guest_migrate(guest, "there", ends[0], 0, -1, NULL, NULL, error);
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return result;
}

static int act_migrate(struct chaos_error *error)
{
	return migrate_with(4, error);
}

static void prepare_in_doubt(void)
{
	struct chaos_error error;

	prepare_guest();
	require(migrate_with(2, &error) && error.code == CHAOS_ERROR_IN_DOUBT);
}

static void check_suspended_only_in_doubt(const char *state)
{
	require(!*state || !!strstr(state, "in-doubt") == (xen.domains[1].shutdown_code >= 0));
}

#define SAVES                                                                           \
	.prepare = prepare_save, .act = act_save, .check = check_guest_or_file_is_left, \
	.needs_next_command = true

int main(void)
{
	const struct CMUnitTest tests[] = {
		host_test(a_phase_changes_only_in_turn_and_only_once_written),
		SCENARIO("pause", .config = WEB, .prepare = prepare_guest, .act = act_pause,
			 .events = "ready paused", .done = { "web paused" },
			 .failed = { "web running" }, .can_be_retried = true),
		SCENARIO("unpause", .config = WEB, .prepare = prepare_paused, .act = act_unpause,
			 .events = "unpaused", .done = { "web running" },
			 .failed = { "web paused" }, .can_be_retried = true),
		SCENARIO("save", .config = WEB, SAVES, .events = "ready saved destroyed",
			 .done = { "" }, .failed = { "web running", "" }, .may_leave_claim = true,
			 .can_be_retried = true),
		SCENARIO("save and continue", .config = WEB ON_XENSTORE,
			 .flags = CHAOS_SAVE_CONTINUE, SAVES, .events = "ready saved",
			 .done = { "web running" }, .failed = { "web running" }),
		SCENARIO("save and stay paused", .config = WEB, .flags = CHAOS_SAVE_PAUSED,
			 .prepare = prepare_save, .act = act_save,
			 .check = check_guest_runs_once_unpaused, .needs_next_command = true,
			 .events = "ready saved paused", .done = { "web paused" },
			 .failed = { "web running", "web paused" }),
		SCENARIO("cancel a save", .config = WEB, .prepare = prepare_save, .act = act_cancel,
			 .events = "ready", .done = { "web running" }, .failed = { "web running" },
			 .check = check_guest_or_file_is_left, .needs_next_command = true),
		SCENARIO("migrate", .config = WEB, .prepare = prepare_guest, .act = act_migrate,
			 .events = "ready migrated destroyed", .done = { "" },
			 .failed = { "web running", "web in-doubt", "" },
			 .check = check_suspended_only_in_doubt, .needs_next_command = true,
			 .may_leave_claim = true),
		SCENARIO("unpause a guest in doubt", .config = WEB, .prepare = prepare_in_doubt,
			 .act = act_unpause, .events = "unpaused", .done = { "web running" },
			 .failed = { "web in-doubt", "web running" },
			 .check = check_suspended_only_in_doubt, .needs_next_command = true,
			 .can_be_retried = true),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
