// SPDX-License-Identifier: BSD-2-Clause
/* Having mkfs.erofs make the file system. */
#include <fcntl.h>
#include <sys/statvfs.h>

#include "oci.h"

#define NEARLY_FULL (4 * MIB)

/* mkfs.erofs reports a short write as one of several errors. */
static bool is_disk_full(void)
{
	struct statvfs disk;

	return !statvfs(".", &disk) && disk.f_blocks && disk.f_bavail * disk.f_frsize < NEARLY_FULL;
}

/*
 * With a fixed UUID and time, each host makes the same bytes of one image. Without inline data the
 * inodes lie close together, and mkfs.erofs needs no second copy of the files.
 */
static struct tool start_mkfs(const char *id, int input)
{
	const struct short_text uuid =
		short_text("-U%.8s-%.4s-%.4s-%.4s-%.12s", id, id + 8, id + 12, id + 16, id + 20);
	const char *const arguments[] = { MKFS,		 "--quiet",	    "-b4096", "--tar=f",
					  "--sort=none", "-Enoinline_data", "-T0",    "--mkfs-time",
					  uuid.text,	 IMAGE_ROOT,	    NULL };

	/* It would clamp the files' times to this. */
	unsetenv("SOURCE_DATE_EPOCH");
	setenv("TMPDIR", ".", true);
	return tool_start(arguments, input, -1);
}

void erofs_write(FILE *spool, const char *id)
{
	const char *complaint;
	struct tool mkfs;
	int ends[2];
	FILE *out;

	if (pipe2(ends, O_CLOEXEC))
		die_errno("cannot make a pipe");
	fcntl(ends[1], F_SETPIPE_SZ, (int)MIB);
	mkfs = start_mkfs(id, ends[0]);
	close(ends[0]);
	out = need(fdopen(ends[1], "w"));
	/* A write fails only if mkfs.erofs has ended, and its status tells the rest. */
	tar_write(spool, out);
	fclose(out);
	complaint = tool_finish(&mkfs);
	if (!complaint)
		return;
	errno = ENOSPC;
	if (is_disk_full())
		die_errno("cannot write the image");
	die(CHAOS_ERROR_SYSTEM, MKFS " failed: %.600s", complaint);
}
