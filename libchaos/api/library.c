// SPDX-License-Identifier: BSD-2-Clause
/* What belongs to no handle. */
#include "base/system.h"
#include "chaos.h"

const char *chaos_version(void)
{
	return CHAOS_VERSION;
}

const char *chaos_error_word(enum chaos_error_code code)
{
	static const char words[][12] = {
		[0] = "unknown",
		[CHAOS_ERROR_SYSTEM] = "system",
		[CHAOS_ERROR_INVALID] = "invalid",
		[CHAOS_ERROR_UNSUPPORTED] = "unsupported",
		[CHAOS_ERROR_NOT_FOUND] = "not-found",
		[CHAOS_ERROR_EXISTS] = "exists",
		[CHAOS_ERROR_NO_MEMORY] = "no-memory",
		[CHAOS_ERROR_UNAVAILABLE] = "unavailable",
		[CHAOS_ERROR_TIMEOUT] = "timeout",
		[CHAOS_ERROR_ENDED] = "ended",
		[CHAOS_ERROR_CANCELLED] = "cancelled",
		[CHAOS_ERROR_IN_DOUBT] = "in-doubt",
		[CHAOS_ERROR_NO_COMMAND] = "no-command",
		[CHAOS_ERROR_CANNOT_RUN] = "cannot-run",
	};

	return words[(size_t)code < COUNT_OF(words) ? code : 0];
}

const char *chaos_exit_word(enum chaos_exit_cause cause)
{
	static const char words[][16] = {
		[CHAOS_EXIT_ITSELF] = "exited",
		[CHAOS_EXIT_OUT_OF_MEMORY] = "out-of-memory",
		[CHAOS_EXIT_TIMED_OUT] = "timed-out",
		[CHAOS_EXIT_KILLED] = "killed",
	};

	return cause && (size_t)cause < COUNT_OF(words) ? words[cause] : NULL;
}
