// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a migration's destination that keeps a guest before it is told to commit, runs
 * it before it is told to start, gives it what chaosd.conf does not allow, or answers out of turn.
 *
 * The input is the step that fails (1), whether the pool has a kernel (1), and the pieces of
 * records.h that the source sends.
 */
#include "admission.h"
#include "disks.h"
#include "format/link.h"
#include "guest/pause.h"
#include "guest/receive.h"
#include "memory.h"
#include "shell.h"

static bool has_arrived, is_running;

STAND_IN(pause_after_arrival);
int __wrap_pause_after_arrival(struct chaos_host *host UNUSED,
			       const struct record_facts *guest UNUSED, bool paused,
			       struct chaos_error *error)
{
	check(has_arrived && !is_running);
	if (fault_with(error))
		return -1;
	is_running = !paused;
	return 0;
}

static void arrived(void *context UNUSED, const struct record_facts *guest)
{
	check(!has_arrived && shell_launched() && shell_is_paused() && guest->is_from_peer);
	has_arrived = true;
}

static int is_stopping(void *context UNUSED, uint64_t done UNUSED, uint64_t total UNUSED)
{
	return fault();
}

/* For a guest that has arrived. */
static void check_orders(struct records *heard, bool succeeded)
{
	static const uint32_t orders[] = { MIGRATE_COMMIT, MIGRATE_START, 0 };
	struct migrate_offer offer;
	size_t count;

	check(records_next(heard) == MIGRATE_OFFER && heard->payload.size == sizeof(offer));
	take(&heard->payload, &offer, sizeof(offer));
	check(offer.version == MIGRATE_VERSION && offer.suspend_ms <= MIGRATE_SUSPEND_MAX_MS);
	shell_check(heard);
	count = records_match(heard, orders);
	check(count == 2 || (count == 1 && !succeeded));
	check(is_running == (succeeded && !(offer.flags & MIGRATE_STAYS_PAUSED)));
}

static void check_answers(struct records *said, bool succeeded)
{
	static const uint32_t answers[] = { MIGRATE_ACCEPTED, MIGRATE_LOADED, MIGRATE_COMMITTED,
					    MIGRATE_STARTED, 0 };
	size_t count = records_match(said, answers);
	struct chaos_error told;

	check(succeeded == (count == 4) && has_arrived == (count >= 3));
	check(!said->rest.size);
	/* The source waits for this to let its own copy go on. */
	check(has_arrived || said->type == MIGRATE_REFUSED);
	if (said->type == MIGRATE_REFUSED) {
		told.code = take_u32(&said->payload);
		take(&said->payload, told.message, sizeof(told.message));
		check_error(&told);
	}
}

void fuzz_setup(void)
{
	admission_setup();
}

bool fuzz_target(struct bytes input)
{
	struct reception reception = { .host = &(struct chaos_host){ .run = -1 },
				       .peer = "the source",
				       .opener = &admission_opener,
				       .admit = admission_admit,
				       .arrived = arrived,
				       .is_stopping = is_stopping };
	struct records heard = { .skips_pings = true };
	struct records said = { .skips_pings = true, .skips_disks = true };
	struct chaos_error error = NO_ERROR;
	bool succeeded;

	fault_plan(take_u8(&input));
	shell_reset(take_u8(&input) % 2);
	memory_choose_xen(input.size % 2);
	has_arrived = is_running = false;
	heard.rest = records_build(input);
	reception.in = file_of(heard.rest);
	reception.out = file_of((struct bytes){ 0 });
	succeeded = !receive_guest(&reception, &error);

	if (!succeeded)
		check_error(&error);
	check(has_arrived == !!shell_launched());
	if (has_arrived)
		check_orders(&heard, succeeded);
	said.rest = records_collect(reception.out);
	check_answers(&said, succeeded);
	disks_reset();
	close_fd(&reception.in);
	close_fd(&reception.out);
	return succeeded;
}
