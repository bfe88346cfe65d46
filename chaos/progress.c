// SPDX-License-Identifier: BSD-2-Clause
#include "progress.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "values.h"

#define FIRST_MS 500
#define PERIOD_MS 200
#define CLEAR_LINE "\r\033[K"

static volatile sig_atomic_t interrupted;

static void note_signal(int number)
{
	interrupted = number;
}

void progress_start(struct progress *progress, const char *doing)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
	const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART };

	*progress = (struct progress){ doing, isatty(STDERR_FILENO), false, now_ms() + FIRST_MS };
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
		struct sigaction before;

		/* Under nohup it stays ignored. */
		if (!sigaction(signals[i], NULL, &before) &&
		    (signals[i] != SIGHUP || before.sa_handler != SIG_IGN))
			sigaction(signals[i], &action, NULL);
	}
}

int progress_report(void *context, uint64_t done, uint64_t total)
{
	struct progress *progress = context;

	if (progress->has_terminal && total && now_ms() >= progress->next_ms) {
		fprintf(stderr, CLEAR_LINE "%s: %" PRIu64 " of %" PRIu64 " MiB (%" PRIu64 "%%)",
			progress->doing, done >> 20, total >> 20, 100 * done / total);
		progress->is_shown = true;
		progress->next_ms = now_ms() + PERIOD_MS;
	}
	return interrupted;
}

void progress_finish(struct progress *progress)
{
	if (progress->is_shown)
		fputs(CLEAR_LINE, stderr);
}
