// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a shell that is in no pool, one that outlives chaosd, a pooled start that leaves
 * half a guest, or a failed add that changes a pool.
 */
#include <unistd.h>

#include "standin/scenario.h"

static void prepare_chaosd(void)
{
	process_become_chaosd(false);
}

static int act_add(struct chaos_error *error)
{
	return add_pool(scenario->pool, 2, error);
}

static void prepare_emptied_pool(void)
{
	prepare_pool();
	must(create(WEB, 0, cause) || on_web(chaos_guest_destroy, cause));
}

static int act_restore(struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest = chaos_guest_restore(host, "saved", NULL, 0, error);

	return guest ? 0 : -1;
}

/* There is room for the guest only once the shell has gone. */
static void prepare_full_host(void)
{
	prepare_pool();
	xen.total_pages = 36 * PAGES_PER_MIB;
}

static uint32_t ready_shells(void)
{
	guard(&host->pools->lock);
	return TAILQ_FIRST(&host->pools->list)->status.ready;
}

static void await_shells(uint32_t count)
{
	for (int64_t deadline_ms = monotonic_ms() + 30000; ready_shells() != count; usleep(1000))
		assert_true(monotonic_ms() < deadline_ms);
}

static void the_next_chaosd_fills_the_pools_again(void **state UNUSED)
{
	process_start();
	process_become_chaosd(false);
	must(add_pool(KERNEL, 2, cause));
	process_exit();

	process_start();
	assert_string_equal(survey(host).text, "pool");
	process_become_chaosd(true);
	await_shells(2);
	assert_string_equal(survey(host).text, "image shell +1, image shell +1, pool");
	process_exit();
}

static void a_shell_that_does_not_fit_is_left_in_its_pool(void **state UNUSED)
{
	static const char *const configs[] = { WEB "memory = 16", WEB ON_XENSTORE, WEB "vif = []",
					       WEB "vif = [ 'devid=1' ]" };

	process_start();
	process_become_chaosd(false);
	must(add_pool(KERNEL, 1, cause));
	for (size_t i = 0; i < COUNT_OF(configs); i++) {
		must(create(configs[i], 0, cause));
		assert_string_equal(survey(host).text, "image shell +1, pool, web running");
		must(on_web(chaos_guest_destroy, cause));
	}
	process_exit();
}

static void a_removed_pool_leaves_nothing(void **state UNUSED)
{
	cleanup_config struct chaos_config *config = config_parse(FLAVOUR, "test", NULL, NULL);

	process_start();
	process_become_chaosd(false);
	must(add_pool(FLAVOUR, 3, cause) || add_pool(FLAVOUR, 1, cause));
	assert_string_equal(survey(host).text, "flavour shell, pool");
	must(pools_remove(host->pools, config, cause));
	assert_string_equal(survey(host).text, "");
	process_exit();
}

#define TAKES(shell, guest)                                                               \
	.prepare = prepare_pool, .done = { "pool, " guest, shell ", pool, web running" }, \
	.failed = { shell ", pool", "pool" }, .killed = { "pool", "pool, " guest }
#define CREATES(shell, guest) TAKES(shell, guest), .act = act_create, .events = "created"
#define ADDS(shell)                                                                       \
	.prepare = prepare_chaosd, .act = act_add, .done = { shell ", " shell ", pool" }, \
	.failed = { "" }, .killed = { "", "pool" }

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENARIO("create from a flavour pool", .pool = FLAVOUR, .config = WEB,
			 CREATES("flavour shell", "web running from flavour")),
		SCENARIO("create from a kernel pool", .pool = KERNEL, .config = WEB,
			 CREATES("image shell +1", "web running from image")),
		SCENARIO("create from a kernel pool, on XenStore, with another MTU",
			 .pool = KERNEL ON_XENSTORE,
			 .config = WEB ON_XENSTORE "vif = [ 'mtu=1400' ]",
			 CREATES("image shell +1", "web running from image")),
		SCENARIO("copy from a pool", .make_files = make_image, .pool = "baked = 'image'",
			 .config = COPY, CREATES("image shell +2", "web running from image")),
		SCENARIO("restore into a kernel pool's shell", .make_files = make_saved,
			 .pool = KERNEL, .config = WEB, .act = act_restore, .events = "restored",
			 TAKES("image shell +1", "web running from image"),
			 .needs_next_command = true),
		SCENARIO("create that takes a shell's memory", .pool = FLAVOUR "memory = 30",
			 .config = WEB, .prepare = prepare_full_host, .act = act_create,
			 .events = "created", .done = { "pool, web running" },
			 .failed = { "flavour shell, pool", "pool" },
			 .killed = { "pool", "pool, web running" }),
		SCENARIO("add a flavour pool", .pool = FLAVOUR, ADDS("flavour shell")),
		SCENARIO("add a kernel pool", .pool = KERNEL, ADDS("image shell +1")),
		SCENARIO("grow a pool of copies", .make_files = make_image,
			 .pool = "baked = 'image'", .prepare = prepare_pool, .act = act_add,
			 .done = { "image shell +2, image shell +2, pool" },
			 .failed = { "image shell +2, pool" }, .killed = { "pool" }),
		SCENARIO("refill", .pool = KERNEL, .prepare = prepare_emptied_pool,
			 .act = refill_pools, .done = { "image shell +1, pool" },
			 .failed = { "pool" }, .killed = { "pool" }),
		host_test(the_next_chaosd_fills_the_pools_again),
		host_test(a_shell_that_does_not_fit_is_left_in_its_pool),
		host_test(a_removed_pool_leaves_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
