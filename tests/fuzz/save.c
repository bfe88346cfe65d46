// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: starting a guest from a damaged file, or with other memory or state than the
 * file holds, or a refusal that leaves a domain behind.
 *
 * The input is the step that fails (1), whether the pool has a kernel (1), a piece that is empty
 * or a key=value argument, and then the pieces of records.h.
 */
#include "api/restore.h"
#include "shell.h"

/* As it is without chaosd. */
STAND_IN(creation_run);
struct chaos_guest *__wrap_creation_run(struct chaos_host *host, const struct creation *creation,
					struct chaos_error *error)
{
	static struct chaos_guest guest;

	return restore_guest(host, creation, &guest.status, error) ? NULL : &guest;
}

/* A save file is trusted to name any path, so none of them is opened. */
STAND_IN(guest_files_open_disks);
int __wrap_guest_files_open_disks(struct guest_files *files, const struct chaos_config *config,
				  struct chaos_error *error)
{
	while (files->disk_count < config->disk_count)
		files->disks[files->disk_count++] = file_of((struct bytes){ 0 });
	return fault_with(error);
}

bool fuzz_target(struct bytes input)
{
	struct chaos_error error = NO_ERROR;
	struct records file = { 0 };
	struct chaos_host host = { 0 };
	char *argument;
	bool is_restored;
	int fd;

	fault_plan(take_u8(&input));
	shell_reset(take_u8(&input) % 2);
	argument = take_text(&input);
	file.rest = records_build(input);
	fd = file_of(file.rest);
	is_restored = chaos_guest_restore(&host, path_of(fd),
					  (const char *[]){ *argument ? argument : NULL, NULL }, 0,
					  &error);

	check(is_restored == !!shell_launched());
	if (is_restored) {
		shell_check(&file);
		check(!file.rest.size && !shell_is_paused());
	} else {
		check_error(&error);
		check(starts_with(error.message, path_of(fd)));
	}
	close_fd(&fd);
	free(argument);
	return is_restored;
}
