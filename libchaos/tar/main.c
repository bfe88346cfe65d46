// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-tar, the host's half of chaos cp. It is a program, so that libchaos need not load
 * libarchive, and so that what parses a guest's archive can be shut in the target directory.
 */
#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK 65536
#define SECURE                                                               \
	(ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_SECURE_NODOTDOT | \
	 ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS)

static char buffer[BLOCK];

/* Whoever writes to us is to hear of a failure from our status, and not by SIGPIPE. */
__attribute__((format(printf, 1, 2), noreturn)) static void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	while (read(STDIN_FILENO, buffer, sizeof(buffer)) > 0)
		;
	exit(EXIT_FAILURE);
}

/* A warning is for a name that is not in the locale's encoding, and that is copied as it is. */
static void check(struct archive *archive, la_ssize_t result, const char *path)
{
	if (result < ARCHIVE_WARN)
		die("cannot copy \"%.100s\": %s", path, archive_error_string(archive) ?: "failed");
}

static void copy_data(struct archive *from, struct archive *to, const char *path)
{
	la_ssize_t size;

	while ((size = archive_read_data(from, buffer, sizeof(buffer))) > 0)
		if (archive_write_data(to, buffer, size) < 0)
			check(to, ARCHIVE_FATAL, path);
	if (size < 0)
		check(from, ARCHIVE_FATAL, path);
}

/* The path with `to` in the place of `from`, which must be its start. The caller frees it. */
static char *renamed(const char *path, const char *from, const char *to)
{
	size_t length = strlen(from);
	char *result;

	while (length && from[length - 1] == '/')
		length--;
	if (!path || strncmp(path, from, length) != 0 || (path[length] && path[length] != '/'))
		die("the archive has \"%.100s\", which was not asked for", path ?: "");
	if (asprintf(&result, "%s%s", to, path + length) < 0)
		die("out of memory");
	return result;
}

static void rename_entry(struct archive_entry *entry, const char *from, const char *to)
{
	char *path = renamed(archive_entry_pathname(entry), from, to);

	archive_entry_copy_pathname(entry, path);
	free(path);
	if (!archive_entry_hardlink(entry))
		return;
	path = renamed(archive_entry_hardlink(entry), from, to);
	archive_entry_copy_hardlink(entry, path);
	free(path);
}

/* "." is a directory that is there already, and keeps its own mode. */
static bool is_wanted(struct archive_entry *entry)
{
	const char *path = archive_entry_pathname(entry);
	mode_t type = archive_entry_filetype(entry);

	return strcmp(path, ".") != 0 && strcmp(path, "./") != 0 &&
	       (archive_entry_hardlink(entry) || S_ISREG(type) || S_ISDIR(type) || S_ISLNK(type) ||
		S_ISFIFO(type));
}

static void pack(const char *path, const char *name)
{
	struct archive *disk = archive_read_disk_new(), *out = archive_write_new();
	struct archive_entry_linkresolver *links = archive_entry_linkresolver_new();
	struct archive_entry *entry, *spare;
	int result;

	archive_write_set_format_gnutar(out);
	archive_write_set_bytes_in_last_block(out, 1);
	archive_entry_linkresolver_set_strategy(links, archive_format(out));
	archive_read_disk_set_behavior(disk, ARCHIVE_READDISK_NO_XATTR | ARCHIVE_READDISK_NO_ACL |
						     ARCHIVE_READDISK_NO_FFLAGS |
						     ARCHIVE_READDISK_NO_SPARSE);
	check(out, archive_write_open_fd(out, STDOUT_FILENO), path);
	check(disk, archive_read_disk_open(disk, path), path);
	while ((result = archive_read_next_header(disk, &entry)) != ARCHIVE_EOF) {
		check(disk, result, path);
		archive_read_disk_descend(disk);
		rename_entry(entry, path, name);
		if (!is_wanted(entry))
			continue;
		archive_entry_linkify(links, &entry, &spare);
		check(out, archive_write_header(out, entry), archive_entry_pathname(entry));
		if (archive_entry_size(entry) > 0)
			copy_data(disk, out, archive_entry_pathname(entry));
	}
	check(out, archive_write_close(out), path);
}

/* The guest is hostile. It gets no device, no setuid bit, no owner, and nothing but that name. */
static void unpack(const char *folder, const char *from, const char *to)
{
	struct archive *in = archive_read_new(), *disk = archive_write_disk_new();
	struct archive_entry *entry;
	int result;

	if (chdir(folder) || chroot("."))
		die("cannot enter \"%.100s\": %m", folder);
	archive_read_support_format_tar(in);
	archive_write_disk_set_options(disk, SECURE | ARCHIVE_EXTRACT_TIME | ARCHIVE_EXTRACT_PERM |
						     ARCHIVE_EXTRACT_SAFE_WRITES);
	check(in, archive_read_open_fd(in, STDIN_FILENO, BLOCK), from);
	while ((result = archive_read_next_header(in, &entry)) != ARCHIVE_EOF) {
		check(in, result, from);
		rename_entry(entry, from, to);
		if (!is_wanted(entry))
			continue;
		archive_entry_set_perm(entry, archive_entry_perm(entry) & ACCESSPERMS);
		/* Or it would write into the file that it names. */
		if (archive_entry_hardlink(entry))
			archive_entry_set_size(entry, 0);
		check(disk, archive_write_header(disk, entry), archive_entry_pathname(entry));
		if (archive_entry_size(entry) > 0)
			copy_data(in, disk, archive_entry_pathname(entry));
		check(disk, archive_write_finish_entry(disk), archive_entry_pathname(entry));
	}
	check(disk, archive_write_close(disk), to);
	while (read(STDIN_FILENO, buffer, sizeof(buffer)) > 0)
		;
}

int main(int argc, char **argv)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	if (argc == 4 && !strcmp(argv[1], "pack"))
		pack(argv[2], argv[3]);
	else if (argc == 5 && !strcmp(argv[1], "unpack"))
		unpack(argv[2], argv[3], argv[4]);
	else
		return fputs("chaos-tar is for chaos cp, which runs it\n", stderr), 2;
	return EXIT_SUCCESS;
}
