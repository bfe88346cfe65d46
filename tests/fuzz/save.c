// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: starting a guest from a damaged file, or with other memory or state than the
 * file holds, or a refusal that leaves a domain behind.
 *
 * The input is the step that fails (1), whether the pool has a kernel (1), a piece that is empty
 * or a key=value argument, and then the pieces of records.h.
 */
#include "api/client.h"
#include "disks.h"
#include "memory.h"
#include "shell.h"

/* As it is without chaosd. */
STAND_IN(client_start);
enum client_result __wrap_client_start(struct start *start UNUSED, struct chaos_error *error UNUSED)
{
	return CLIENT_NO_DAEMON;
}

STAND_IN(client_announce);
void __wrap_client_announce(struct chaos_host *host UNUSED, const struct record_facts *guest UNUSED)
{
}

bool fuzz_target(struct bytes input)
{
	struct chaos_error error = NO_ERROR;
	struct records file = { 0 };
	struct chaos_host host = { 0 };
	struct chaos_guest *guest;
	char *argument;
	bool is_restored;
	int fd;

	fault_plan(take_u8(&input));
	shell_reset(take_u8(&input) % 2);
	memory_choose_xen(input.size % 2);
	argument = take_text(&input);
	file.rest = records_build(input);
	fd = file_of(file.rest);
	guest = chaos_guest_restore(&host, path_of(fd),
				    (const char *[]){ *argument ? argument : NULL, NULL }, 0,
				    &error);
	is_restored = guest;
	chaos_guest_free(guest);

	check(is_restored == !!shell_launched());
	if (is_restored) {
		shell_check(&file);
		check(!file.rest.size && !shell_is_paused());
	} else {
		check_error(&error);
		check(starts_with(error.message, path_of(fd)));
	}
	disks_reset();
	close_fd(&fd);
	free(argument);
	return is_restored;
}
