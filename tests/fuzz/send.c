// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a migration's source that lets its guest run while the destination may, gives it
 * up before the destination has it, or reports a state that the guest is not in.
 *
 * The input is the step that fails (1), the step at which the destination stops reading (1), and
 * the pieces of records.h that it answers with.
 */
#include <sys/socket.h>

#include "device/attached_disks.h"
#include "state/journal.h"
#include "api/guest.h"
#include "format/link.h"
#include "records.h"
#include "guest/capture.h"

static enum {
	GUEST_RUNS,
	GUEST_SUSPENDED,
	GUEST_HELD,
	GUEST_GONE,
} guest;

static int destination;
static int steps_to_cut;

static int step(struct chaos_error *error)
{
	if (!--steps_to_cut)
		check(!shutdown(destination, SHUT_RD));
	return fault_with(error);
}

STAND_IN(guest_open);
int __wrap_guest_open(const struct chaos_guest *handle UNUSED, struct record *record UNUSED,
		      enum record_lock lock UNUSED, struct chaos_error *error UNUSED)
{
	return 0;
}

STAND_IN(journal_add);
void __wrap_journal_add(int run UNUSED, enum chaos_event_kind kind UNUSED,
			const struct record_facts *facts UNUSED)
{
}

STAND_IN(disks_flush);
int __wrap_disks_flush(const struct attached_disks *attached UNUSED, struct chaos_error *error)
{
	return step(error);
}

STAND_IN(capture_begin);
int __wrap_capture_begin(struct capture *capture UNUSED, enum chaos_phase phase UNUSED,
			 struct chaos_error *error)
{
	return step(error);
}

STAND_IN(capture_describe);
int __wrap_capture_describe(struct capture *capture, struct chaos_error *error)
{
	return step(error) ? -1 : stream_put(capture->stream, SAVE_GUEST, NULL, 0, NULL, 0, error);
}

STAND_IN(capture_memory);
int __wrap_capture_memory(struct capture *capture, struct chaos_error *error)
{
	check(guest == GUEST_RUNS);
	if (step(error) || stream_put(capture->stream, SAVE_END, NULL, 0, NULL, 0, error))
		return -1;
	guest = GUEST_SUSPENDED;
	return 0;
}

STAND_IN(capture_hold);
int __wrap_capture_hold(struct capture *capture UNUSED, struct chaos_error *error)
{
	check(guest == GUEST_SUSPENDED);
	if (step(error))
		return -1;
	guest = GUEST_HELD;
	return 0;
}

STAND_IN(capture_resume);
int __wrap_capture_resume(struct capture *capture UNUSED, bool paused, struct chaos_error *error)
{
	check(guest != GUEST_GONE && !paused);
	guest = GUEST_RUNS;
	return step(error);
}

STAND_IN(capture_retire);
int __wrap_capture_retire(struct capture *capture UNUSED, struct chaos_error *error)
{
	check(guest == GUEST_HELD);
	if (step(error))
		return -1;
	guest = GUEST_GONE;
	return 0;
}

/* `error` is NULL after a success. */
static void check_outcome(struct records *heard, struct records *said,
			  const struct chaos_error *error)
{
	static const uint32_t answers[] = { MIGRATE_ACCEPTED, MIGRATE_LOADED, MIGRATE_COMMITTED,
					    MIGRATE_STARTED, 0 };
	static const uint32_t orders[] = { SAVE_GUEST, SAVE_END, MIGRATE_COMMIT, MIGRATE_START, 0 };
	size_t answered = records_match(heard, answers);
	size_t ordered = records_next(said) == MIGRATE_OFFER ? records_match(said, orders) : 0;

	/* Each order but the first waits for the answer to the one before. */
	check(!said->rest.size && ordered <= answered + 1);
	check(guest != GUEST_SUSPENDED && (guest != GUEST_GONE || answered >= 3));
	check(ordered < 4 || guest == GUEST_GONE);
	if (ordered == 3 && guest == GUEST_RUNS)
		check(answered == 2 && heard->type == MIGRATE_REFUSED);
	check(!error == (ordered == 4 && answered == 4));
	if (error) {
		check_error(error);
		check((error->code == CHAOS_ERROR_IN_DOUBT) == (guest != GUEST_RUNS));
	}
}

bool fuzz_target(struct bytes input)
{
	const struct chaos_guest handle = { .host = &(struct chaos_host){ 0 } };
	struct records heard = { 0 }, said = { 0 };
	struct chaos_error error = NO_ERROR;
	bool succeeded;
	ssize_t size;
	int ends[2];

	fault_plan(take_u8(&input));
	steps_to_cut = take_u8(&input);
	guest = GUEST_RUNS;
	check(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends));
	destination = ends[1];
	heard.rest = records_build(input);
	size = send(destination, heard.rest.at, heard.rest.size, 0);
	check(size >= 0 && !shutdown(destination, SHUT_WR));
	heard.rest.size = size;
	succeeded = !chaos_guest_migrate(&handle, "there", ends[0], 0, -1, NULL, NULL, &error);

	check(!shutdown(ends[0], SHUT_WR));
	said.rest = records_collect(destination);
	check_outcome(&heard, &said, succeeded ? NULL : &error);
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return succeeded;
}
