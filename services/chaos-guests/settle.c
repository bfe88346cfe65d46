// SPDX-License-Identifier: BSD-2-Clause
/* Getting a guest to where it can be saved, or can hear a request to power off. */
#include "guests.h"

#define LOOK_US 100000

static struct chaos_guest *find_as(struct run *run, const struct chaos_guest *guest,
				   const char *name_or_id)
{
	cleanup_guest struct chaos_guest *found = chaos_guest_find(run->host, name_or_id, NULL);

	if (!found || strcmp(chaos_guest_uuid(found), chaos_guest_uuid(guest)) != 0)
		return NULL;
	return take_pointer(found);
}

/* A rename keeps its id, and a restart its name. */
struct chaos_guest *find_again(struct run *run, const struct chaos_guest *guest)
{
	char id[16];

	snprintf(id, sizeof(id), "%u", chaos_guest_id(guest));
	return find_as(run, guest, id) ?: find_as(run, guest, chaos_guest_name(guest));
}

static bool is_busy(const struct chaos_guest *guest)
{
	enum chaos_phase phase = chaos_guest_phase(guest);

	return phase == CHAOS_PHASE_STARTING || phase == CHAOS_PHASE_SAVING ||
	       phase == CHAOS_PHASE_MIGRATING || phase == CHAOS_PHASE_FORKING;
}

static struct chaos_guest *renew(struct run *run, struct chaos_guest *guest)
{
	struct chaos_guest *now = find_again(run, guest);

	chaos_guest_free(guest);
	return now;
}

/* Work that is under way gets half of the step's time, which leaves the guest the other half. */
static struct chaos_guest *outwait(struct run *run, struct chaos_guest *guest)
{
	struct chaos_error error;

	while (guest && is_busy(guest) && left_ms(run) > run->timeout_ms / 2) {
		usleep(LOOK_US);
		guest = renew(run, guest);
	}
	if (!guest || !is_busy(guest))
		return guest;
	complain(run, "%s: it is still %s, so that is cancelled", chaos_guest_name(guest),
		 chaos_phase_word(chaos_guest_phase(guest)));
	if (chaos_guest_cancel(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND)
		complain(run, "%s", error.message);
	return renew(run, guest);
}

/* Another host may be running it on the same disks, or this may be its only copy. */
static void put_away(struct run *run, const struct chaos_guest *guest)
{
	const char *name = chaos_guest_name(guest);
	struct path path = save_unused_path(name, IN_DOUBT);
	struct chaos_error error;

	save_set_aside(run, name);
	if (chaos_guest_save(guest, path.text, CHAOS_SAVE_IN_DOUBT, -1, is_late, run, &error))
		complain(run, "%s, so it stays, in doubt", error.message);
	else
		complain(run, "%s: its migration is in doubt, so it is kept as %s", name,
			 path.text);
}

struct chaos_guest *settle(struct run *run, const struct chaos_guest *listed)
{
	struct chaos_guest *guest = outwait(run, find_again(run, listed));
	struct chaos_error error;

	if (guest && chaos_guest_phase(guest) == CHAOS_PHASE_IN_DOUBT) {
		put_away(run, guest);
		chaos_guest_free(guest);
		return NULL;
	}
	if (!guest || chaos_guest_phase(guest) != CHAOS_PHASE_PAUSED)
		return guest;
	if (chaos_guest_unpause(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND)
		complain(run, "%s", error.message);
	return renew(run, guest);
}
