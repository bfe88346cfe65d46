// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-bootloader SECONDS MIB PROGRAM [ARGUMENT...]
 *
 * Runs a bootloader on a guest's disk, for libchaos/guest/bootloader.c. The disk is the standard
 * input, and the standard output is a socket that gets one message. It is a program of its own
 * because a library cannot do much in a fork of its caller.
 */
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "sandbox.h"

/* Above the ranges that Debian and systemd hand out. Adding our id keeps two sandboxes apart. */
#define FIRST_USER 0x7f000000

/* As xl calls a restricted bootloader. */
static char *const options[] = { "--quiet", "--output=" SCRATCH RESULT, "--output-format=simple0",
				 "--output-directory=" SCRATCH OUTPUT };

static char **make_arguments(char **given, size_t count, struct chaos_error *error)
{
	char **all = allocate((count + COUNT_OF(options) + 2) * sizeof(*all), error), **next = all;

	if (!all)
		return NULL;
	*next++ = *given;
	next = mempcpy(next, options, sizeof(options));
	next = mempcpy(next, given + 1, (count - 1) * sizeof(*given));
	*next = SCRATCH DISK;
	return all;
}

/*
 * blkback writes past the device's cache, which lasts while anybody has it open. So the bootloader
 * must not find old blocks there, nor leave any for a backup to find.
 */
static int run_uncached(const struct sandbox *sandbox, struct chaos_error *error)
{
	int result;

	if (ioctl(sandbox->disk, BLKFLSBUF))
		return error_errno(error, "cannot empty the disk's cache");
	result = supervise(sandbox, STDOUT_FILENO, error);
	ioctl(sandbox->disk, BLKFLSBUF);
	return result;
}

static int serve(int argc, char **argv, struct chaos_error *error)
{
	cleanup_free char **arguments = make_arguments(argv + 3, argc - 3, error);
	struct sandbox sandbox = { arguments, .user = FIRST_USER + getpid(), .disk = STDIN_FILENO };
	cleanup_files struct files files = { 0 };
	cleanup_free char *cmdline = NULL;

	if (!arguments ||
	    value_number("SECONDS", argv[1], 1, INT32_MAX, &sandbox.timeout_s, error) ||
	    value_number("MIB", argv[2], 1, INT32_MAX, &sandbox.output_mib, error))
		return -1;
	sandbox.scratch = scratch_make(&sandbox, error);
	if (sandbox.scratch < 0 || run_uncached(&sandbox, error) ||
	    scratch_collect(sandbox.scratch, &files, &cmdline, error))
		return -1;
	if (message_send(STDOUT_FILENO, REPLY_DONE,
			 FIELDS(field_text(TAG_TEXT, cmdline ? cmdline : "")), &files))
		return error_errno(error, "cannot pass on its files");
	return 0;
}

int main(int argc, char **argv)
{
	struct chaos_error error;
	struct stat status;

	if (argc < 4 || fstat(STDOUT_FILENO, &status) || !S_ISSOCK(status.st_mode)) {
		fputs("chaos-bootloader: only chaos runs this: see chaos-bootloader(8)\n", stderr);
		return 2;
	}
	umask(0);
	if (!serve(argc, argv, &error))
		return EXIT_SUCCESS;
	message_send(
		STDOUT_FILENO, REPLY_ERROR,
		FIELDS(field_number(TAG_CODE, error.code), field_text(TAG_TEXT, error.message)),
		NULL);
	return EXIT_FAILURE;
}
