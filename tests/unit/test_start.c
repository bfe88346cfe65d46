// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a start that fails or is killed and leaves anything but a whole guest, a guest
 * that runs before it is whole, or a restored one that is destroyed once it has run.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "api/guest.h"
#include "format/link.h"
#include "standin/scenario.h"
#include "state/baked_store.h"

#define WITH_UUID "uuid = '0f0e0d0c-0b0a-4908-8706-050403020100'\n"

static int act_restore(struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest =
		chaos_guest_restore(host, "saved", NULL, scenario->flags, error);

	return guest ? 0 : -1;
}

/* Its disks have moved on from its file. */
static void check_no_run_is_lost(const char *state UNUSED)
{
	require(!xen.has_lost_a_run);
}

static int always_stop(void *context UNUSED, uint64_t done UNUSED, uint64_t total UNUSED)
{
	return 1;
}

/* For an operation that is meant to be refused with this code. */
static int refused(bool has_succeeded, enum chaos_error_code code, const struct chaos_error *error)
{
	require(!has_succeeded);
	return error->code == code ? 0 : -1;
}

static int act_cancelled_create(struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = config_parse(WEB, "test", NULL, error);

	return refused(config && guest_create(host, config, 0, always_stop, NULL, error),
		       CHAOS_ERROR_CANCELLED, error);
}

static int act_create_same_name(struct chaos_error *error)
{
	return refused(!create(KERNEL NAMED, 0, error), CHAOS_ERROR_EXISTS, error);
}

static int act_create_same_mac(struct chaos_error *error)
{
	return refused(!create(WEB "name = 'other'", 0, error), CHAOS_ERROR_EXISTS, error);
}

static void remove_image(void)
{
	if (!access(BAKED_FOLDER "/image", F_OK))
		must(chaos_baked_remove(host, "image", cause));
}

static int admit(void *context UNUSED, const struct chaos_config *config UNUSED,
		 struct chaos_error *error UNUSED)
{
	return 0;
}

static void arrived(void *context UNUSED, const struct record_facts *guest)
{
	require(guest->is_from_peer && guest->phase == CHAOS_PHASE_IN_DOUBT);
	require(!xen.domains[guest->domid].has_run);
}

/* All that a migration's source says. */
static void make_sent(void)
{
	static const uint32_t orders[] = { SAVE_END, MIGRATE_COMMIT, MIGRATE_START };
	cleanup_config struct chaos_config *config = config_parse(WEB, "test", NULL, NULL);
	cleanup_close int fd = open("sent", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	const struct migrate_offer offer = { .version = MIGRATE_VERSION };
	const struct save_guest guest = { CHAOS_STORE_NOXS, SAVE_SPEAKS_NOXS };
	struct stream stream = { .fd = fd, .noun = "the link" };

	must(stream_put(&stream, MIGRATE_OFFER, &offer, sizeof(offer), NULL, 0, cause));
	must(stream_put_guest(&stream, &guest, config, cause));
	must(stream_put(&stream, SAVE_STATE, config->cmdline, strlen(config->cmdline), NULL, 0,
			cause));
	for (size_t i = 0; i < COUNT_OF(orders); i++)
		must(stream_put(&stream, orders[i], NULL, 0, NULL, 0, cause));
}

static int act_receive(struct chaos_error *error)
{
	cleanup_close int in = open("sent", O_RDONLY | O_CLOEXEC);
	cleanup_close int out = memfd_create("answers", MFD_CLOEXEC);
	const struct reception reception = { host, "the source",   in,
					     out,  .admit = admit, .arrived = arrived };

	return in < 0 ? error_errno(error, "no link") : receive_guest(&reception, error);
}

#define CREATES(state) .act = act_create, .events = "created", .done = { state }, .failed = { "" }
#define RESTORES(state)                                                                        \
	.make_files = make_saved, .act = act_restore, .events = "restored", .done = { state }, \
	.failed = { "" }, .check = check_no_run_is_lost

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENARIO("create", .config = WEB "conduit_listen = 'db'", CREATES("web running")),
		SCENARIO("create paused, on XenStore, with a UUID",
			 .config = WEB ON_XENSTORE WITH_UUID, .flags = CHAOS_CREATE_PAUSED,
			 CREATES("web paused")),
		SCENARIO("create that is cancelled", .act = act_cancelled_create, .done = { "" },
			 .failed = { "" }, .needs_next_command = true, .may_leave_claim = true),
		SCENARIO("create with a name that is taken", .config = WEB,
			 .prepare = prepare_guest, .act = act_create_same_name, .events = "ready",
			 .done = { "web running" }, .failed = { "web running" }),
		SCENARIO("create with a MAC address that is taken", .config = WEB,
			 .prepare = prepare_guest, .act = act_create_same_mac,
			 .done = { "web running" }, .failed = { "web running" },
			 .needs_next_command = true),
		SCENARIO("restore", .config = WEB, RESTORES("web running"),
			 .needs_next_command = true),
		SCENARIO("restore paused, on XenStore, ballooned",
			 .config = WEB ON_XENSTORE "maxmem = 16", .flags = CHAOS_CREATE_PAUSED,
			 RESTORES("web paused")),
		SCENARIO("copy", .make_files = make_image, .config = COPY, CREATES("web running")),
		SCENARIO("bake", .prepare = remove_image, .act = bake,
			 .events = "created ready destroyed", .done = { "" }, .failed = { "" },
			 .needs_next_command = true, .may_leave_claim = true),
		SCENARIO("arrival", .make_files = make_sent, .act = act_receive,
			 .events = "restored unpaused", .done = { "web running" },
			 .failed = { "", "web in-doubt", "web paused" },
			 .check = check_no_run_is_lost),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
