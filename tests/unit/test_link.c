// SPDX-License-Identifier: BSD-2-Clause
/*
 * It would be wrong if a pod's guest could make its shim keep more than it has room for, wait for
 * good, or take a reply for another call's. The link is once in a process, so each case is a child.
 */
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "../../services/containerd/calls.h"
#include "unit.h"

#define PART 1
#define MESSAGE 2
#define DATA 3
#define CREDIT 4
#define STOP 5
#define CHUNK 16000
#define SINK 4
#define SOURCE 3
#define PATIENCE_S 60

struct frame {
	uint32_t kind, channel, value, size;
};

static const char zeros[CHUNK];
static int guest, output, input;

static void check(bool is_so)
{
	if (!is_so)
		abort();
}

static void send_frame(struct frame frame, const void *bytes)
{
	write_fully(guest, &frame, sizeof(frame));
	write_fully(guest, bytes, frame.size <= CHUNK ? frame.size : 0);
}

static void send_text(const char *text)
{
	send_frame((struct frame){ MESSAGE, 0, 0, strlen(text) }, text);
}

/* The sink is a pipe that holds one page, and that nobody reads yet. */
static void connect_guest(void)
{
	int ends[2], out[2], in[2];

	check(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends) && !pipe(out) && !pipe(in));
	fcntl(out[1], F_SETPIPE_SZ, 4096);
	guest = ends[1];
	output = out[0];
	input = in[1];
	calls_start(ends[0]);
	link_add_sink(SINK, out[1]);
	link_add_source(SOURCE, in[0]);
}

static void in_child(void (*play)(int), int argument)
{
	pid_t pid = fork();
	int status;

	if (!pid) {
		alarm(PATIENCE_S);
		signal(SIGABRT, SIG_DFL);
		signal(SIGPIPE, SIG_IGN);
		connect_guest();
		play(argument);
		_exit(0);
	}
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_int_equal(status, 0);
}

static const struct {
	struct frame frame;
	int times;
} breaches[] = {
	{ { DATA, SINK, 0, CHUNK + 1 }, 1 },
	{ { 0, SINK, 0, 0 }, 1 },
	{ { STOP + 1, 99, 0, 0 }, 1 },
	{ { DATA, SINK, 0, CHUNK }, 5 },
	{ { DATA, SOURCE, 0, 1 }, 1 },
	{ { CREDIT, SINK, 1, 0 }, 1 },
	{ { CREDIT, SOURCE, UINT32_MAX, 0 }, 1 },
	{ { CREDIT, SOURCE, 1 << 19, 0 }, 3 },
	{ { PART, 0, 0, CHUNK }, 5 },
	{ { MESSAGE, 0, 0, 8 }, 1 },
};

static void breach(int index)
{
	struct chaos_error error;

	for (int i = 0; i < breaches[index].times; i++)
		send_frame(breaches[index].frame, zeros);
	shutdown(guest, SHUT_WR);
	check(!guest_ask("wait", 1, NULL, CALL_FOR_GOOD, &error));
	check(error.code == CHAOS_ERROR_ENDED && strstr(error.message, "broken its protocol"));
}

static void test_a_breach_ends_every_call(void **state UNUSED)
{
	for (size_t i = 0; i < COUNT_OF(breaches); i++)
		in_child(breach, i);
}

static void end_with_output(int frames)
{
	static char bytes[4 * CHUNK + 1];
	size_t size = 0;

	for (int i = 0; i < frames; i++)
		send_frame((struct frame){ DATA, SINK, 0, CHUNK }, zeros);
	send_frame((struct frame){ DATA, 99, 0, 1 }, zeros);
	send_text("{ \"call\": 0 }");
	shutdown(guest, SHUT_WR);
	calls_await_loss();
	check(!calls_were_broken());
	for (ssize_t length; (length = read(output, bytes, sizeof(bytes))) > 0;)
		size += length;
	check(size == (size_t)frames * CHUNK);
}

static void test_output_outlasts_its_guest(void **state UNUSED)
{
	in_child(end_with_output, 4);
}

static void *answer_call(void *context UNUSED)
{
	struct frame frame;
	char text[CHUNK] = "";
	cleanup_json struct json_object *request = NULL;
	int serial;

	check(recv(guest, &frame, sizeof(frame), MSG_WAITALL) == sizeof(frame));
	check(recv(guest, text, frame.size, MSG_WAITALL) == frame.size);
	request = json_tokener_parse(text);
	serial = number_at(request, "call");
	send_text("[ 1 ]");
	send_text(formatted("{ \"call\": %d, \"error\": \"another's\" }", serial + 1));
	send_text(formatted("{ \"call\": %d, \"error\": \"\\u001b[2J\" }", serial));
	send_text(formatted("{ \"call\": %d }", serial));
	return NULL;
}

static void ask(int timeout_ms)
{
	struct chaos_error error;

	thread_detach(answer_call, NULL);
	check(guest_tell("start", 1, NULL, &error) && !strcmp(error.message, "\\x1b[2J"));
	check(!guest_ask("measure", 1, NULL, timeout_ms, &error) &&
	      error.code == CHAOS_ERROR_TIMEOUT);
}

static void test_a_call_gets_its_own_first_reply_as_text(void **state UNUSED)
{
	in_child(ask, 10);
}

static void never_read(int mib)
{
	static char bytes[MIB];
	struct chaos_error error = { .code = CHAOS_ERROR_TIMEOUT };
	int sent = 0;

	memset(bytes, 'a', sizeof(bytes));
	for (; error.code == CHAOS_ERROR_TIMEOUT && sent <= mib; sent++)
		guest_ask("copy", 1, OBJECT(BYTES("bytes", bytes, sizeof(bytes))), 0, &error);
	check(error.code == CHAOS_ERROR_INVALID && strstr(error.message, "would wait"));
}

static void test_a_guest_that_never_reads_is_sent_no_more(void **state UNUSED)
{
	in_child(never_read, LINK_MESSAGE_MAX / MIB + 1);
}

static void send_random_frames(int seed)
{
	unsigned int state = seed;

	check(write(input, zeros, CHUNK) == CHUNK);
	for (int i = 0; i < 20; i++)
		send_frame((struct frame){ DATA + rand_r(&state) % 3, SOURCE + rand_r(&state) % 6,
					   rand_r(&state) % 99999,
					   rand_r(&state) % 3 * (CHUNK / 2) },
			   zeros);
	shutdown(guest, SHUT_WR);
	calls_await_loss();
	while (read(output, (char[CHUNK]){ 0 }, CHUNK) > 0)
		;
}

static void test_any_frames_lead_to_an_end(void **state UNUSED)
{
	for (int seed = 0; seed < 50; seed++)
		in_child(send_random_frames, seed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_breach_ends_every_call),
		cmocka_unit_test(test_output_outlasts_its_guest),
		cmocka_unit_test(test_a_call_gets_its_own_first_reply_as_text),
		cmocka_unit_test(test_a_guest_that_never_reads_is_sent_no_more),
		cmocka_unit_test(test_any_frames_lead_to_an_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
