// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a restart that loses the guest's name or cannot be tried again, or an end or a
 * destroy that leaves anything of the guest behind.
 */
#include "standin/scenario.h"

/* The scenario's flags are the reason. */
static void end_guest(void)
{
	xen.domains[xen.last_id].shutdown_code = scenario->flags;
}

static void prepare_ended(void)
{
	prepare_guest();
	end_guest();
}

static void prepare_ended_and_pool(void)
{
	prepare_ended();
	prepare_pool();
}

/* As chaosd's reaper does. */
static int act_reap(struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_start struct start start = { .host = host };
	enum reaped outcome;
	int result;

	if (record_open(&record, host->run, FOLDER_NAMES, "web", RECORD_SEIZE))
		return error_errno(error, "cannot read the record");
	outcome = reap_if_due(host, &record, error);
	if (outcome != REAP_RESTART)
		return outcome == REAP_FAILED ? -1 : 0;
	result = restart_guest(&start, &record, NULL, error);
	config_free(start.config);
	return result;
}

static void prepare_ended_again(void)
{
	prepare_ended();
	must(act_reap(cause));
	end_guest();
}

static void prepare_failed_restart(void)
{
	prepare_ended();
	xen.total_pages = 8 * PAGES_PER_MIB;
	require(act_reap(NULL) && !xen.domains[1].exists);
	xen.total_pages = 1024 * PAGES_PER_MIB;
}

static int act_destroy(struct chaos_error *error)
{
	return on_web(chaos_guest_destroy, error);
}

/* As by xl. */
static void prepare_vanished(void)
{
	prepare_guest();
	xen.domains[1].exists = false;
	xen.domains[1].was_taken = true;
}

static void prepare_never_ready(void)
{
	must(create(scenario->config, CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_PAUSED, cause));
	end_guest();
}

/* What a killed chaosd leaves: a shell, and a guest that it had not quite started. */
static void prepare_abandoned(void)
{
	cleanup_config struct chaos_config *config = config_parse(FLAVOUR, "test", NULL, NULL);
	cleanup_start struct start start = { host, config, .plan.user = ROOM_FOR_SHELL };
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_free struct shell *shell = NULL;

	prepare_guest();
	require(!record_open(&record, host->run, FOLDER_NAMES, "web", RECORD_TRY));
	require(!record_begin(&record));
	must(!(shell = start_shell(&start, cause)));
	loader_finish(&shell->loader, host);
}

static int act_next_command(struct chaos_error *error)
{
	struct chaos_host *next = chaos_host_open(error);

	chaos_host_close(next);
	return next ? 0 : -1;
}

static void check_domain_is_the_first(const char *state UNUSED)
{
	require(faults.call || xen.last_id == 1);
}

#define RETRIED .needs_next_command = true, .can_be_retried = true
#define RESTARTS(reason) .flags = SHUTDOWN_##reason, .act = act_reap, .keeps_name = true, RETRIED
#define WAITS "web ended", "web restarting"
#define GOES .done = { "" }, .may_leave_claim = true, RETRIED

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENARIO("restart", .config = WEB, .prepare = prepare_ended, RESTARTS(reboot),
			 .events = "ready rebooted restarted", .done = { "web running" },
			 .failed = { WAITS }),
		SCENARIO("restart of a copy", .make_files = make_image, .config = COPY,
			 .prepare = prepare_ended, RESTARTS(reboot),
			 .events = "ready rebooted restarted", .done = { "web running" },
			 .failed = { WAITS }),
		SCENARIO("restart from a pool", .config = WEB, .pool = KERNEL,
			 .prepare = prepare_ended_and_pool, RESTARTS(reboot),
			 .events = "ready rebooted restarted",
			 .done = { "pool, web running from image", "pool, web running" },
			 .failed = { "image shell +1, pool, web ended",
				     "image shell +1, pool, web restarting", "pool, web ended",
				     "pool, web restarting" }),
		SCENARIO("rename-restart, with a run kept already",
			 .config = WEB ON_XENSTORE "on_crash = 'rename-restart'",
			 .prepare = prepare_ended_again, RESTARTS(crash),
			 .events = "ready crashed destroyed restarted",
			 .done = { "web running, web-2 ended", "web running",
				   "web running, web-1 ended",
				   "web running, web-1 ended, web-2 ended" },
			 .failed = { "web ended, web-1 ended", "web restarting, web-1 ended",
				     "web restarting", "web restarting, web-2 ended" }),
		SCENARIO("soft reset", .config = WEB ON_XENSTORE, .prepare = prepare_ended,
			 RESTARTS(soft_reset), .events = "ready rebooted restarted",
			 .done = { "web running" }, .failed = { WAITS },
			 .check = check_domain_is_the_first),
		SCENARIO("power-off", .config = WEB, .flags = SHUTDOWN_poweroff,
			 .prepare = prepare_ended, .act = act_reap,
			 .events = "ready powered-off destroyed", GOES,
			 .failed = { "", "web ended" }),
		SCENARIO("crash with a core dump", .config = WEB "on_crash = 'coredump-destroy'",
			 .flags = SHUTDOWN_crash, .prepare = prepare_ended, .act = act_reap,
			 .events = "ready crashed destroyed", GOES, .failed = { "", "web ended" }),
		SCENARIO("crash that is preserved", .config = WEB "on_crash = 'preserve'",
			 .flags = SHUTDOWN_crash, .prepare = prepare_ended, .act = act_reap,
			 .events = "ready crashed", .done = { "web ended" },
			 .failed = { "web ended" }),
		SCENARIO("reboot of a guest that never got ready", .config = WEB,
			 .flags = SHUTDOWN_reboot, .prepare = prepare_never_ready, .act = act_reap,
			 .events = "rebooted destroyed", GOES, .failed = { "", "web ended" }),
		SCENARIO("domain that another tool destroyed", .config = WEB,
			 .prepare = prepare_vanished, .act = act_reap, .events = "destroyed", GOES,
			 .failed = { "", "web ended" }),
		SCENARIO("what a killed chaosd left", .config = WEB, .prepare = prepare_abandoned,
			 .act = act_next_command, .events = "ready destroyed", GOES,
			 .failed = { "" }),
		SCENARIO("destroy", .config = WEB, .prepare = prepare_guest, .act = act_destroy,
			 .events = "ready destroyed", GOES, .failed = { "", "web running" }),
		SCENARIO("destroy between two domains", .config = WEB, .flags = SHUTDOWN_reboot,
			 .prepare = prepare_failed_restart, .act = act_destroy,
			 .events = "destroyed", GOES, .failed = { "", "web restarting" }),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
