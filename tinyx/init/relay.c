// SPDX-License-Identifier: BSD-2-Clause
/* Between a command and the host: its streams, signals and status. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent.h"

#define CHUNK 16000 /* so that a frame fits the ring */
/* Others may hold the pipes and write on. The command's own bytes are at most this many. */
#define LAST_BYTES (1024 * 1024)

struct relay {
	struct session *session;
	struct process *process;
	int signals; /* a signalfd in the container's own session, or -1 */
	int64_t kill_us; /* when a stop turns into a kill, or 0 */
	int forced; /* the signal that a kill stood in for, or 0 */
	bool input_has_ended;
	uint32_t input_size, credit;
	uint32_t sent, queued;
};

static uint8_t input[NOXS_INPUT_WINDOW], outbox[2 * sizeof(struct noxs_frame) + CHUNK];

static void drop(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

static bool is_harmless(int number)
{
	return number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH ||
	       (number >= SIGSTOP && number <= SIGTTOU);
}

/* Linux drops a signal that process 1 has no handler for, where any other process would end. */
static void pass_signal(struct relay *relay, int number)
{
	if (number < 1 || number >= NSIG)
		return;
	if (relay->session->is_main && !is_harmless(number) &&
	    !process_heeds(relay->process->pid, number)) {
		relay->forced = relay->forced ?: number;
		number = SIGKILL;
	}
	kill(relay->process->pid, number);
}

/* A stream that was lost in a restore or a fork says nothing of its caller. */
static void lose_link(struct relay *relay, bool has_hung_up)
{
	drop(&relay->session->link);
	relay->input_has_ended = true;
	relay->sent = relay->queued = 0;
	if (has_hung_up && relay->session->command.is_bound)
		kill(relay->process->pid, SIGKILL);
	if (relay->session->command.has_terminal && !relay->session->is_main) {
		drop(&relay->process->input);
		drop(&relay->process->output);
	}
}

/* The signal is for process 1, which Linux would spare it. */
static void close_stream(struct relay *relay, uint32_t stream)
{
	pass_signal(relay, SIGPIPE);
	if (relay->session->command.has_terminal)
		pass_signal(relay, SIGHUP);
	else
		drop(stream == STDOUT_FILENO ? &relay->process->output : &relay->process->error);
}

static void take_frame(struct relay *relay, const struct noxs_frame *frame, const uint8_t *bytes)
{
	if (frame->type == NOXS_FRAME_SIGNAL) {
		pass_signal(relay, frame->value);
	} else if (frame->type == NOXS_FRAME_CLOSE) {
		close_stream(relay, frame->value);
	} else if (frame->type == NOXS_FRAME_RESIZE) {
		process_resize(relay->process, frame->value);
	} else if (frame->type == NOXS_FRAME_INPUT &&
		   frame->size <= sizeof(input) - relay->input_size) {
		memcpy(input + relay->input_size, bytes, frame->size);
		relay->input_size += frame->size;
		relay->input_has_ended |= !frame->size;
	}
}

static ssize_t fill_inbox(const struct session *session)
{
	struct noxs_inbox *inbox = session->inbox;
	uint32_t room = noxs_inbox_room(inbox);
	ssize_t length = read(session->link, inbox->bytes + inbox->filled, room);

	if (length > 0)
		inbox->filled += length;
	return length;
}

static void take_frames(struct relay *relay)
{
	struct noxs_frame frame;
	uint8_t *bytes;

	while (noxs_inbox_take(relay->session->inbox, &frame, &bytes) > 0)
		take_frame(relay, &frame, bytes);
}

static void receive(struct relay *relay)
{
	ssize_t length = fill_inbox(relay->session);

	if (length > 0)
		take_frames(relay);
	else if (!length || errno != EAGAIN)
		lose_link(relay, !length);
}

/* What the command no longer reads earns no credit, so the host reads no more of it either. */
static void feed(struct relay *relay)
{
	int *fd = &relay->process->input;
	ssize_t length = *fd >= 0 && relay->input_size ? write(*fd, input, relay->input_size) : 0;

	if (length > 0) {
		relay->input_size -= length;
		memmove(input, input + length, relay->input_size);
		relay->credit += length;
	} else if (length < 0 && errno != EAGAIN) {
		drop(fd);
	}
	if (relay->input_has_ended && !relay->input_size)
		drop(fd);
}

static void queue(struct relay *relay, struct noxs_frame frame)
{
	memcpy(outbox + relay->queued, &frame, sizeof(frame));
	relay->queued += sizeof(frame) + frame.size;
}

/* The outbox is empty. Returns how many bytes there were. */
static ssize_t collect(struct relay *relay, int *fd, uint32_t type)
{
	uint8_t *bytes = outbox + sizeof(struct noxs_frame);
	ssize_t length = *fd < 0 ? 0 : read(*fd, bytes, CHUNK);

	if (length <= 0) {
		if (!length || errno != EAGAIN)
			drop(fd);
		return 0;
	}
	if (relay->session->link >= 0)
		queue(relay, (struct noxs_frame){ type, 0, length });
	else if (relay->session->is_main && write(STDOUT_FILENO, bytes, length) < 0)
		return 0;
	return length;
}

static void send_some(struct relay *relay)
{
	ssize_t length;

	if (relay->session->link < 0)
		return;
	if (!relay->queued && relay->credit) {
		queue(relay, (struct noxs_frame){ NOXS_FRAME_CREDIT, relay->credit, 0 });
		relay->credit = 0;
	}
	if (!relay->queued)
		return;
	length = write(relay->session->link, outbox + relay->sent, relay->queued - relay->sent);
	if (length < 0 && errno != EAGAIN)
		lose_link(relay, errno == EPIPE);
	relay->sent += length > 0 ? length : 0;
	if (relay->sent == relay->queued)
		relay->sent = relay->queued = 0;
}

static void flush(struct relay *relay)
{
	for (send_some(relay); relay->queued; send_some(relay))
		poll(&(struct pollfd){ relay->session->link, POLLOUT, 0 }, 1, -1);
}

static void stop(struct relay *relay)
{
	struct signalfd_siginfo info;

	if (read(relay->signals, &info, sizeof(info)) <= 0 || relay->kill_us)
		return;
	relay->kill_us = now_us() + STOP_SECONDS * US_PER_SECOND;
	pass_signal(relay, relay->session->command.stop_signal ?: SIGTERM);
}

static int time_left_ms(const struct relay *relay)
{
	int64_t left_us = relay->kill_us - now_us();

	if (relay->kill_us && left_us <= 0)
		kill(relay->process->pid, SIGKILL);
	return relay->kill_us && left_us > 0 ? left_us / 1000 + 1 : -1;
}

/* Returns whether the process still runs. */
static bool step(struct relay *relay)
{
	struct process *process = relay->process;
	bool has_news = relay->queued || relay->credit;
	struct pollfd waits[] = {
		{ process->pidfd, POLLIN, 0 },
		{ relay->session->link, POLLIN | (has_news ? POLLOUT : 0), 0 },
		{ relay->signals, POLLIN, 0 },
		{ relay->queued ? -1 : process->output, POLLIN, 0 },
		{ relay->queued ? -1 : process->error, POLLIN, 0 },
		{ relay->input_size ? process->input : -1, POLLOUT, 0 },
	};

	poll(waits, ARRAY_SIZE(waits), time_left_ms(relay));
	if (waits[1].revents & ~POLLOUT)
		receive(relay);
	if (waits[2].revents)
		stop(relay);
	feed(relay);
	/* Errors come first, as endless output would keep them waiting. */
	if (waits[4].revents && !relay->queued) {
		collect(relay, &process->error, NOXS_FRAME_ERROR);
		send_some(relay);
	}
	if (waits[3].revents && !relay->queued)
		collect(relay, &process->output, NOXS_FRAME_OUTPUT);
	send_some(relay);
	if (!relay->queued)
		send_some(relay);
	return !waits[0].revents;
}

static void drain(struct relay *relay, int *fd, uint32_t type)
{
	ssize_t length = 1;

	for (size_t total = 0; length && total < LAST_BYTES; total += length) {
		flush(relay);
		length = collect(relay, fd, type);
	}
	flush(relay);
}

static unsigned long count_oom_kills(void)
{
	static char text[8192];
	const char *line;

	read_file("/proc/vmstat", text, sizeof(text));
	line = strstr(text, "\noom_kill ");
	return line ? strtoul(line + strlen("\noom_kill "), NULL, 10) : 0;
}

/* A shell whose command was killed passes its status on. */
static uint32_t status_of(const struct relay *relay, int ending, unsigned long oom_kills)
{
	uint32_t status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);

	if (status != 128 + SIGKILL)
		return status;
	if (relay->forced)
		return 128 + relay->forced;
	return count_oom_kills() > oom_kills ? status | NOXS_EXIT_OOM : status;
}

uint32_t relay_run(struct session *session)
{
	struct relay relay = { session, &session->process, .signals = -1 };
	unsigned long oom_kills = session->is_main ? 0 : count_oom_kills();
	int ending = 0;
	sigset_t stops;

	sigemptyset(&stops);
	sigaddset(&stops, SIGTERM);
	if (session->is_main)
		relay.signals = signalfd(-1, &stops, SFD_CLOEXEC);
	signal(SIGPIPE, SIG_IGN);
	take_frames(&relay);
	feed(&relay);
	while (step(&relay))
		;
	waitpid(session->process.pid, &ending, 0);
	drain(&relay, &session->process.error, NOXS_FRAME_ERROR);
	drain(&relay, &session->process.output, NOXS_FRAME_OUTPUT);
	return status_of(&relay, ending, oom_kills);
}

bool relay_take_start(struct session *session, int timeout_ms)
{
	struct noxs_frame frame;
	uint8_t *bytes;
	static char *text;

	while (!noxs_inbox_take(session->inbox, &frame, &bytes)) {
		ssize_t length;

		if (poll(&(struct pollfd){ session->link, POLLIN, 0 }, 1, timeout_ms) <= 0)
			return false;
		length = fill_inbox(session);
		if (!length || (length < 0 && errno != EAGAIN))
			return false;
	}
	text = frame.type == NOXS_FRAME_START && frame.size <= NOXS_FRAME_MAX ?
		       malloc(frame.size + 1) :
		       NULL;
	if (text)
		command_take(&session->command, memcpy(text, bytes, frame.size), frame.size);
	return text;
}

void relay_send(const struct session *session, uint32_t type, uint32_t value, const char *text)
{
	struct noxs_frame frame = { type, value, strlen(text) };
	const struct iovec parts[] = { { &frame, sizeof(frame) }, { (char *)text, frame.size } };

	if (session->link < 0)
		return;
	fcntl(session->link, F_SETFL, 0);
	if (writev(session->link, parts, ARRAY_SIZE(parts)) >= 0)
		fcntl(session->link, F_SETFL, O_NONBLOCK);
}
