// SPDX-License-Identifier: BSD-2-Clause
/* Showing a long transfer on a terminal, and stopping it on a signal. */
#include <signal.h>

#include "cli.h"

#define FIRST_MS 500
#define PERIOD_MS 200
#define CLEAR_LINE "\r\033[K"

static const char *label; /* NULL without a terminal */
static bool is_shown;
static int64_t next_ms;
static volatile sig_atomic_t interrupted;

static void note_signal(int number)
{
	interrupted = number;
}

void progress_start(const char *doing)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	label = isatty(STDERR_FILENO) ? doing : NULL;
	next_ms = now_ms() + FIRST_MS;
	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction before;

		/* Under nohup it stays ignored. */
		if (!sigaction(signals[i], NULL, &before) &&
		    (signals[i] != SIGHUP || before.sa_handler != SIG_IGN))
			sigaction(signals[i], &action, NULL);
	}
}

int progress_report(void *context UNUSED, uint64_t done, uint64_t total)
{
	if (label && total && now_ms() >= next_ms) {
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " of %" PRIu64 " MiB (%" PRIu64 "%%)",
			label, done >> 20, total >> 20, 100 * done / total);
		is_shown = true;
		next_ms = now_ms() + PERIOD_MS;
	}
	return interrupted;
}

int progress_finish(int result)
{
	if (is_shown)
		fputs(CLEAR_LINE, stderr);
	return result;
}
