// SPDX-License-Identifier: BSD-2-Clause
#include "scenario.h"

#include <fcntl.h>
#include <sanitizer/lsan_interface.h>
#include <unistd.h>

const struct scenario *scenario;

void prepare_pool(void)
{
	process_become_chaosd(false);
	must(add_pool(scenario->pool, 1, cause));
}

void prepare_guest(void)
{
	must(create(scenario->config, 0, cause));
}

int act_create(struct chaos_error *error)
{
	return create(scenario->config, scenario->flags, error);
}

void make_image(void)
{
	must(bake(cause));
}

static int save(const struct chaos_guest *guest, struct chaos_error *error)
{
	return chaos_guest_save(guest, "saved", 0, -1, NULL, NULL, error);
}

void make_saved(void)
{
	prepare_guest();
	must(on_web(save, cause));
}

static bool is_among(const char *state, const char *const *states)
{
	for (int i = 0; i < STATES_MAX && states[i]; i++)
		if (!strcmp(state, states[i]))
			return true;
	return false;
}

static void expect(bool is_allowed, const char *outcome, const char *state)
{
	char message[512];

	snprintf(message, sizeof(message), "%s, and left \"%s\"", outcome, state);
	if (!is_allowed)
		fault_report(__FILE__, __LINE__, message);
}

static void check_name_is_kept(void)
{
	require(!scenario->keeps_name || !faccessat(host->run, FOLDER_NAMES "/web", F_OK, 0));
}

static void check_events(struct chaos_events *events)
{
	const struct chaos_event *event;
	char words[256] = "";

	while (chaos_events_next(events, &event, NULL) == 1) {
		strlcat(words, *words ? " " : "", sizeof(words));
		strlcat(words, chaos_event_word(event), sizeof(words));
	}
	chaos_events_close(events);
	assert_string_equal(words, scenario->events ?: "");
}

/* chaosd looks at these as it starts, and again after any failure. */
static void look_at_restart(const char *token, void *context UNUSED)
{
	must(reap_key(host, FOLDER_DOMAINS, token, cause) == REAP_FAILED);
}

static void run_next_command(void)
{
	struct chaos_host *next;

	must(!(next = chaos_host_open(cause)));
	chaos_host_close(next);
	check_name_is_kept();
	folder_visit(host->run, FOLDER_RESTARTING, look_at_restart, NULL);
}

/* A shell that is in no pool would never be used, or destroyed. */
static struct survey survey_all(void)
{
	struct survey found;
	uint32_t ready = 0;
	struct pool *pool;

	if (!host->pools)
		return survey(host);
	pthread_mutex_lock(&host->pools->lock);
	refill_discard(host->pools, &host->pools->stale);
	TAILQ_FOREACH(pool, &host->pools->list, link) {
		require(!pool->held && !pool->building && !host->pools->busy);
		ready += pool->status.ready;
	}
	pthread_mutex_unlock(&host->pools->lock);
	found = survey(host);
	require(found.shells == (int)ready);
	return found;
}

static void check_state(const struct survey *found, bool is_allowed, const char *outcome)
{
	expect(is_allowed, outcome, found->text);
	require(!found->stale_claims || (scenario->may_leave_claim && faults.kind == FAULT_ERROR));
	if (scenario->check)
		scenario->check(found->text);
}

static struct survey check_return(int result, const struct chaos_error *error)
{
	struct survey found;

	require(!result || (error->code && *error->message));
	check_name_is_kept();
	if (scenario->needs_next_command && faults.call)
		run_next_command();
	found = survey_all();
	if (!faults.call)
		check_state(&found, !result && !strcmp(found.text, scenario->done[0]),
			    result ? error->message : "the clean run succeeded");
	else
		check_state(&found,
			    is_among(found.text, result ? scenario->failed : scenario->done),
			    result ? error->message : "it succeeded");
	return found;
}

static struct survey check_kill(void)
{
	struct survey found;

	process_start();
	run_next_command();
	found = survey_all();
	check_state(&found,
		    scenario->killed[0] ? is_among(found.text, scenario->killed) :
					  is_among(found.text, scenario->done) ||
						  is_among(found.text, scenario->failed),
		    "it was killed");
	return found;
}

static void destroy_guest(const char *name, void *context UNUSED)
{
	cleanup_free struct chaos_guest *guest = NULL;

	must(!(guest = chaos_guest_find(host, name, cause)) || chaos_guest_destroy(guest, cause));
}

static void remove_pool_file(const char *id, void *context UNUSED)
{
	char path[64];

	snprintf(path, sizeof(path), FOLDER_POOLS "/%s", id);
	require(!unlinkat(host->run, path, 0));
}

/* A claim that was left behind must keep no guest from the address. */
static void reuse_address(const char *claim, void *context UNUSED)
{
	char config[256];

	snprintf(config, sizeof(config), KERNEL NAMED "vif = [ 'mac=%.17s' ]", claim);
	must(create(config, 0, cause) || on_web(chaos_guest_destroy, cause));
}

/* Whatever state it is in, the operator can get back to an empty host. */
static void clear_host(bool has_stale_claims)
{
	struct survey found;

	if (host->pools) {
		process_exit();
		process_start();
	}
	folder_visit(host->run, FOLDER_NAMES, destroy_guest, NULL);
	folder_visit(host->run, FOLDER_POOLS, remove_pool_file, NULL);
	if (has_stale_claims)
		folder_visit(host->run, FOLDER_MACS, reuse_address, NULL);
	found = survey(host);
	expect(!*found.text && !found.stale_claims, "all was destroyed", found.text);
	process_exit();
}

/* Returns false if it was killed. */
static bool act(enum fault_kind kind, int step, int *result, struct chaos_error *error)
{
	faults.kind = kind;
	faults.step = step;
	if (setjmp(faults.killed))
		return false;
	*result = scenario->act(error);
	return true;
}

/* Returns the number of steps that it took. */
static int run_once(enum fault_kind kind, int step)
{
	struct chaos_events *events = NULL;
	struct chaos_error error = { .message = "" };
	struct survey found;
	int result = -1, steps;
	bool has_returned;

	faults = (struct fault_plan){ 0 };
	xen_reset();
	/* A process that is killed frees nothing. */
	if (kind == FAULT_KILL)
		__lsan_disable();
	process_start();
	if (scenario->prepare)
		scenario->prepare();
	xen.has_lost_a_run = false;
	if (!step)
		must(!(events = chaos_events_open(host, cause)));
	has_returned = act(kind, step, &result, &error);
	steps = faults.steps_taken;
	/* The plan must not strike in the checks. */
	faults.step = faults.call ? step : 0;
	if (kind == FAULT_KILL)
		__lsan_enable();

	if (!has_returned)
		process_kill();
	if (events && !result)
		check_events(events);
	found = has_returned ? check_return(result, &error) : check_kill();
	if (scenario->can_be_retried && !is_among(found.text, scenario->done)) {
		must(scenario->act(cause));
		found = survey_all();
		check_state(&found, is_among(found.text, scenario->done), "a second try succeeded");
	}
	clear_host(found.stale_claims);
	return steps;
}

void scenario_run(void **state)
{
	int steps;

	scenario = *state;
	if (scenario->make_files) {
		process_start();
		scenario->make_files();
		process_exit();
	}
	/* No step has the number 0, so this only counts them. */
	steps = run_once(FAULT_ERROR, 0);
	assert_true(steps > 1);
	print_message("An error and a kill at each of %d steps\n", steps);
	for (int step = 1; step <= steps; step++) {
		run_once(FAULT_ERROR, step);
		run_once(FAULT_KILL, step);
	}
}
