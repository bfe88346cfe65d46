// SPDX-License-Identifier: BSD-2-Clause
/* The files of an archive or a directory. Those of a pipe or a packed archive are copied first. */
#include <fcntl.h>
#include <poll.h>

#include "oci.h"

#define MEMBERS_MAX 100000

struct member {
	const char *name;
	const char *target; /* of a link, from the archive's top. Or NULL */
	struct blob blob;
};

static struct {
	int fd;
	bool is_directory, is_file;
	uint64_t position, size;
	struct vector members;
	FILE *copies;
	uint64_t copied;
} source;

struct archive *unpacker_new(void)
{
	struct archive *archive = need(archive_read_new());

	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_bzip2(archive);
	return archive;
}

/* In the C locale libarchive warns of a name beyond ASCII, and keeps its bytes. In a UTF-8 locale
 * it would normalize them. */
int unpacker_next(struct archive *archive, struct archive_entry **entry)
{
	int result = archive_read_next_header(archive, entry);

	if (result == ARCHIVE_WARN && strstr(archive_error_string(archive) ?: "", "be converted"))
		return ARCHIVE_OK;
	return result;
}

static la_ssize_t read_input(struct archive *archive, void *context, const void **data)
{
	static char buffer[CHUNK_SIZE];
	struct pollfd input = { .fd = source.fd, .events = POLLIN };
	ssize_t count;

	(void)archive, (void)context;
	do {
		poll(&input, 1, -1);
		count = read(source.fd, buffer, sizeof(buffer));
	} while (count < 0 && (errno == EAGAIN || errno == EINTR));
	if (count < 0)
		die_errno("cannot read it");
	source.position += count;
	if (source.position > 2 * bytes_max && !source.is_file)
		refuse("it takes more than %llu MiB", 2 * bytes_max / MIB);
	report_progress(source.position);
	*data = buffer;
	return count;
}

static la_int64_t skip_input(struct archive *archive, void *context, la_int64_t count)
{
	(void)archive, (void)context;
	if (!source.is_file || source.position + count > source.size ||
	    lseek(source.fd, count, SEEK_CUR) < 0)
		return 0;
	source.position += count;
	return count;
}

__attribute__((noreturn)) static void refuse_damage(struct archive *archive)
{
	refuse("the archive is damaged: %s", archive_error_string(archive) ?: "it is cut short");
}

static struct blob copy_member(struct archive *archive)
{
	static char buffer[CHUNK_SIZE];
	uint64_t start = source.copied;
	la_ssize_t count;

	if (!source.copies)
		source.copies = scratch_open();
	while ((count = archive_read_data(archive, buffer, sizeof(buffer))) > 0) {
		source.copied += count;
		if (source.copied > 2 * bytes_max)
			refuse("it unpacks to more than %llu MiB", 2 * bytes_max / MIB);
		file_write(source.copies, buffer, count);
	}
	if (count < 0)
		refuse_damage(archive);
	return (struct blob){ fileno(source.copies), start, source.copied - start };
}

/* The older `docker save` has a link for a layer that comes twice. */
static const char *target_of(struct archive_entry *entry, const char *name)
{
	const char *target = archive_entry_hardlink(entry);
	char path[2 * PATH_MAX], clean[PATH_MAX];

	if (!target && archive_entry_symlink(entry)) {
		snprintf(path, sizeof(path), "%s/../%s", name, archive_entry_symlink(entry));
		target = path;
	}
	return target && path_clean(target, clean) ? keep_text(clean, strlen(clean)) : NULL;
}

static void add_member(struct archive *archive, struct archive_entry *entry, uint64_t start)
{
	struct member member = { 0 };
	char name[PATH_MAX];

	if (!path_clean(archive_entry_pathname(entry) ?: "", name))
		return;
	member.target = target_of(entry, name);
	if (!member.target && archive_entry_filetype(entry) != AE_IFREG)
		return;
	member.name = keep_text(name, strlen(name));
	if (source.is_file && archive_filter_count(archive) == 1 &&
	    !archive_entry_sparse_count(entry))
		member.blob = (struct blob){ source.fd, start + archive_filter_bytes(archive, 0),
					     archive_entry_size(entry) };
	else
		member.blob = copy_member(archive);
	keep_item(&source.members, &member, sizeof(member));
}

static void read_members(uint64_t start)
{
	struct archive *archive = unpacker_new();
	struct archive_entry *entry;
	const void *rest;
	int result, count = 0;

	archive_read_support_format_tar(archive);
	if (archive_read_open2(archive, NULL, NULL, read_input, skip_input, NULL)) {
		if (archive_errno(archive) != EILSEQ && source.position)
			refuse_damage(archive);
		refuse("it is not a tar archive");
	}
	while ((result = unpacker_next(archive, &entry)) == ARCHIVE_OK) {
		if (++count > MEMBERS_MAX)
			refuse("it has more than %d files, so it is no image", MEMBERS_MAX);
		add_member(archive, entry, start);
	}
	if (result != ARCHIVE_EOF)
		refuse_damage(archive);
	archive_read_free(archive);
	/* The pipe's writer would fail if its last bytes were not taken. */
	while (!source.is_file && read_input(NULL, NULL, &rest))
		;
	if (source.copies)
		file_flush(source.copies);
}

void source_open(int fd)
{
	struct stat status;

	if (fstat(fd, &status))
		die_errno("cannot read it");
	source.fd = fd;
	source.is_directory = S_ISDIR(status.st_mode);
	source.is_file = S_ISREG(status.st_mode);
	if (source.is_directory)
		return;
	if (source.is_file) {
		source.position = lseek(fd, 0, SEEK_CUR);
		source.size = status.st_size;
	}
	report_stage(source.size);
	read_members(source.position);
}

/* Of two members with one name, the later counts. */
static const struct member *find_member(const char *name)
{
	const struct member *members = source.members.items;

	for (size_t i = source.members.count; i--;)
		if (!strcmp(members[i].name, name))
			return &members[i];
	return NULL;
}

bool source_has(const char *name)
{
	return source.is_directory ? !faccessat(source.fd, name, F_OK, 0) : !!find_member(name);
}

/* A device or a FIFO is never opened. */
static struct blob open_file(const char *name)
{
	cleanup_close int pin = openat(source.fd, name, O_PATH | O_CLOEXEC);
	struct stat status;
	int fd;

	if (pin < 0 && errno == ENOENT)
		refuse("%.200s is missing", name);
	if (pin < 0 || fstat(pin, &status))
		die_errno("cannot open %.200s", name);
	if (!S_ISREG(status.st_mode))
		refuse("%.200s is not a regular file", name);
	fd = reopen(pin, O_RDONLY);
	if (fd < 0)
		die_errno("cannot open %.200s", name);
	return (struct blob){ fd, 0, status.st_size };
}

struct blob source_blob(const char *name)
{
	const struct member *member;
	char clean[PATH_MAX];
	struct blob blob;

	if (!path_clean(name, clean))
		refuse("\"%.200s\" points outside the image", name);
	if (source.is_directory)
		return open_file(clean);
	member = find_member(clean);
	for (int i = 0; member && member->target && i < LINKS_MAX; i++)
		member = find_member(member->target);
	if (!member || member->target)
		refuse("%.200s is missing", name);
	blob = member->blob;
	blob.fd = fcntl(blob.fd, F_DUPFD_CLOEXEC, 0);
	if (blob.fd < 0)
		die_errno("cannot open %.200s", name);
	return blob;
}

void source_close(void)
{
	if (source.copies)
		fclose(take_pointer(source.copies));
}
