// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a cancelled job that leaves half a guest, or says that it undid what it did not,
 * or a job that still needs its caller's arguments or current folder.
 */
#include <poll.h>
#include <semaphore.h>
#include <sys/socket.h>
#include <unistd.h>

#include "standin/process.h"
#include "standin/survey.h"

#define PATIENCE_MS 30000

static const char *held_call;
static sem_t is_held, may_go_on;

static void hold(const char *call)
{
	if (strcmp(call, held_call) != 0)
		return;
	faults.on_step = NULL;
	sem_post(&is_held);
	sem_wait(&may_go_on);
}

/* Have the next job stop at its first step of that name, until `may_go_on`. */
static void hold_at(const char *call)
{
	held_call = call;
	sem_init(&is_held, 0, 0);
	sem_init(&may_go_on, 0, 0);
	faults.on_step = hold;
}

static void await_hold(void)
{
	const struct timespec deadline = { .tv_sec = time(NULL) + PATIENCE_MS / 1000 };

	assert_int_equal(sem_timedwait(&is_held, &deadline), 0);
}

static bool has_event(int fd, short event, int timeout_ms)
{
	return poll(&(struct pollfd){ .fd = fd, .events = event }, 1, timeout_ms) == 1;
}

static void cancel_when_held(struct chaos_job *job)
{
	assert_non_null(job);
	await_hold();
	chaos_job_cancel(job);
	assert_false(has_event(chaos_job_fd(job), POLLIN, 0));
	sem_post(&may_go_on);
}

static struct chaos_job *begin_create(void)
{
	cleanup_config struct chaos_config *config = config_parse(WEB, "test", NULL, NULL);

	return chaos_job_create(host, config, 0, NULL);
}

/* `code` is 0 for a job that is to have started a guest. It ends the process too. */
static void finish(struct chaos_job *job, int code, const char *state)
{
	cleanup_free struct chaos_guest *guest = NULL;
	struct chaos_error error = { .message = "" };

	assert_true(has_event(chaos_job_fd(job), POLLIN, PATIENCE_MS));
	assert_int_equal(chaos_job_finish(job, &guest, &error), code ? -1 : 0);
	assert_int_equal(error.code, code);
	assert_int_equal(!guest, !!code);
	chaos_job_free(job);
	assert_string_equal(survey(host).text, state);
	assert_int_equal(survey(host).stale_claims, 0);
	process_exit();
}

static void a_cancelled_create_leaves_nothing(void **state UNUSED)
{
	struct chaos_job *job;

	process_start();
	hold_at("plug");
	job = begin_create();
	cancel_when_held(job);
	finish(job, CHAOS_ERROR_CANCELLED, "");
}

static void a_create_that_is_too_far_on_succeeds(void **state UNUSED)
{
	struct chaos_job *job;

	process_start();
	hold_at("domain_unpause");
	job = begin_create();
	cancel_when_held(job);
	finish(job, 0, "web running");
}

static void a_cancelled_save_lets_the_guest_run_and_leaves_no_file(void **state UNUSED)
{
	cleanup_free struct chaos_guest *guest = NULL;
	struct chaos_job *job;

	process_start();
	must(create(WEB, 0, cause) || !(guest = chaos_guest_find(host, "web", cause)));
	hold_at("request");
	job = chaos_job_save(guest, "saved", 0, -1, NULL);
	cancel_when_held(job);
	finish(job, CHAOS_ERROR_CANCELLED, "web running");
	assert_int_equal(access("saved", F_OK), -1);
}

static void a_wait_without_a_limit_can_be_cancelled(void **state UNUSED)
{
	struct chaos_guest *guest;
	struct chaos_job *job;

	process_start();
	must(create(WEB, 0, cause) || !(guest = chaos_guest_find(host, "web", cause)));
	hold_at("await_status");
	job = chaos_job_wait_ended(guest, -1, NULL);
	chaos_guest_free(guest);
	cancel_when_held(job);
	finish(job, CHAOS_ERROR_CANCELLED, "web running");
}

static int save(const struct chaos_guest *guest, struct chaos_error *error)
{
	return chaos_guest_save(guest, "saved", 0, -1, NULL, NULL, error);
}

static void a_job_keeps_its_arguments_and_its_folder(void **state UNUSED)
{
	char path[] = "saved", name[] = "name=db";
	struct chaos_job *job;

	process_start();
	must(create(WEB, 0, cause) || on_web(save, cause));
	hold_at("config_parse");
	job = chaos_job_restore(host, path, (const char *[]){ name, NULL }, 0, NULL);
	assert_int_equal(chdir("run"), 0);
	path[0] = name[5] = 'x';
	await_hold();
	sem_post(&may_go_on);
	assert_true(has_event(chaos_job_fd(job), POLLIN, PATIENCE_MS));
	assert_int_equal(chdir(".."), 0);
	finish(job, 0, "db running");
}

/* The test plays chaosd, which has the last word on whether a cancel came in time. */
static void cancel_in_chaosd(enum message_kind kind, const struct field *reply, int code)
{
	cleanup_message struct message request = { 0 };
	struct chaos_job *job;
	int ends[2];

	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
	daemon_socket = ends[0];
	process_start();
	job = begin_create();
	assert_true(has_event(ends[1], POLLIN, PATIENCE_MS));
	assert_int_equal(message_receive(ends[1], &request), 0);
	assert_int_equal(request.kind, REQUEST_START);
	message_release(&request);
	assert_false(has_event(ends[1], POLLRDHUP, 0));
	chaos_job_cancel(job);
	assert_true(has_event(ends[1], POLLRDHUP, PATIENCE_MS));
	assert_false(has_event(chaos_job_fd(job), POLLIN, 0));
	assert_int_equal(message_send(ends[1], kind, reply, NULL), 0);
	finish(job, code, "");
	close_fd(&daemon_socket);
	close_fd(&ends[1]);
}

static void a_cancel_reaches_chaosd_and_waits_for_its_answer(void **state UNUSED)
{
	const struct record_facts facts = { RECORD_MAGIC, .store = CHAOS_STORE_NOXS };

	cancel_in_chaosd(REPLY_ERROR,
			 FIELDS(field_number(TAG_CODE, CHAOS_ERROR_CANCELLED),
				field_text(TAG_TEXT, "interrupted")),
			 CHAOS_ERROR_CANCELLED);
	cancel_in_chaosd(REPLY_DONE, FIELDS(field_bytes(TAG_RECORD, &facts, sizeof(facts))), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		host_test(a_cancelled_create_leaves_nothing),
		host_test(a_create_that_is_too_far_on_succeeds),
		host_test(a_cancelled_save_lets_the_guest_run_and_leaves_no_file),
		host_test(a_wait_without_a_limit_can_be_cancelled),
		host_test(a_job_keeps_its_arguments_and_its_folder),
		host_test(a_cancel_reaches_chaosd_and_waits_for_its_answer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
