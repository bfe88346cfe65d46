// SPDX-License-Identifier: BSD-2-Clause
/* A thread that types standard input on a guest's console. The detach key ends the process. */
#include <poll.h>
#include <sys/eventfd.h>

#include "cli.h"

#define RETRY_MS 10
/* So many tries in a row with no room mean that the guest is not reading. */
#define DEAF_AFTER 100

struct typing {
	const struct keyboard *keyboard;
	char held[4096]; /* read, and not yet taken by the guest */
	size_t count;
	unsigned int refusals;
	bool is_open; /* standard input may have more */
	bool is_detaching;
};

/* A guest that has ended takes nothing, and the other thread is about to say so. */
static void offer(struct typing *typing)
{
	ssize_t taken =
		chaos_guest_type(typing->keyboard->guest, typing->held, typing->count, NULL);

	if (taken <= 0) {
		typing->refusals += typing->refusals < DEAF_AFTER;
		return;
	}
	typing->refusals = 0;
	typing->count -= taken;
	memmove(typing->held, typing->held + taken, typing->count);
}

static void take_input(struct typing *typing)
{
	char *end = typing->held + typing->count, *key;
	ssize_t count = read(STDIN_FILENO, end, sizeof(typing->held) - typing->count);

	if (count <= 0) {
		typing->is_open = count < 0 && (errno == EINTR || errno == EAGAIN);
		return;
	}
	key = memchr(end, typing->keyboard->detach_key, count);
	typing->count += key ? key - end : count;
	typing->is_detaching = key;
	typing->is_open = !key;
}

/* The other thread cannot be called back from its read, so the process ends here. */
static void detach(void)
{
	flockfile(stdout);
	fflush(stdout);
	terminal_leave();
	if (isatty(STDOUT_FILENO) && putchar('\n') != EOF)
		fflush(stdout);
	_exit(EXIT_SUCCESS);
}

static void *type_input(void *context)
{
	struct typing typing = { .keyboard = context, .is_open = !terminal_is_taken() };
	bool is_terminal = isatty(STDIN_FILENO);

	for (;;) {
		bool is_full = typing.count == sizeof(typing.held);
		bool is_deaf = typing.refusals == DEAF_AFTER;
		struct pollfd waits[] = {
			{ typing.keyboard->stop, POLLIN, 0 },
			{ typing.is_open && !is_full ? STDIN_FILENO : -1, POLLIN, 0 },
		};

		if (typing.is_detaching && (!typing.count || is_deaf))
			detach();
		/* A pipe can wait, but a person must be able to reach the detach key. */
		if (is_full && is_deaf && is_terminal) {
			typing.count = 0;
			continue;
		}
		poll(waits, 2, typing.count ? RETRY_MS : -1);
		if (waits[0].revents)
			return NULL;
		if (waits[1].revents)
			take_input(&typing);
		if (typing.count)
			offer(&typing);
	}
}

int keyboard_start(struct keyboard *keyboard)
{
	int failure;

	keyboard->stop = eventfd(0, EFD_CLOEXEC);
	if (keyboard->stop < 0)
		return -1;
	failure = pthread_create(&keyboard->thread, NULL, type_input, keyboard);
	if (!failure)
		return 0;
	close(keyboard->stop);
	errno = failure;
	return -1;
}

void keyboard_stop(struct keyboard *keyboard)
{
	eventfd_write(keyboard->stop, 1);
	pthread_join(keyboard->thread, NULL);
	close(keyboard->stop);
}
