// SPDX-License-Identifier: BSD-2-Clause
#include "base/ext4.h"

#include <unistd.h>

#include "base/program.h"
#include "base/system.h"

/* Nothing needs zeroing. The features are not left to mke2fs.conf. */
int ext4_format(int file, const char *const options[EXT4_OPTIONS], struct chaos_error *error)
{
	const struct short_text path = short_text("/proc/%d/fd/%d", getpid(), file);
	const char *const arguments[] = {
		"mke2fs",
		"-qF",
		"-text4",
		"-b4096",
		"-m0",
		"-Osparse_super2,^resize_inode",
		"-Eassume_storage_prezeroed=1,nodiscard,num_backup_sb=1,root_owner=0:0",
		path.text,
		options[0],
		options[1],
		NULL,
	};
	cleanup_program struct program program = { 0 };

	return program_start(&program, arguments, -1, -1, error) ?: program_finish(&program, error);
}
