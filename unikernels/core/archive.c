// SPDX-License-Identifier: BSD-2-Clause
#include "core/archive.h"

#include "core/span.h"

#define BLOCK 512UL
#define CPIO_MAGIC_SIZE 6
#define CPIO_DIGITS 8
#define CPIO_HEADER_SIZE (CPIO_MAGIC_SIZE + CPIO_FIELDS * CPIO_DIGITS)
#define MODE_TYPE 0170000
#define MODE_FILE 0100000
#define MODE_SYMLINK 0120000

#define CUT_SHORT "the archive is cut short"
#define BAD_HEADER "the header is damaged"

struct tar_header {
	char name[100], mode[8], owner[8], group[8], size[12], modified[12], checksum[8];
	char type, link[100], magic[6], version[2], owner_names[64], device[16];
	char prefix[155], padding[12];
};

enum cpio_field {
	CPIO_INODE,
	CPIO_MODE,
	CPIO_LINKS = 4,
	CPIO_MODIFIED,
	CPIO_SIZE,
	CPIO_MAJOR,
	CPIO_MINOR,
	CPIO_NAME_SIZE = 11,
	CPIO_CHECKSUM,
	CPIO_FIELDS,
};

enum kind {
	KIND_END,
	KIND_FILE,
	KIND_HARD_LINK,
	KIND_SYMLINK,
	KIND_OTHER
};

struct entry {
	enum kind kind;
	size_t end;
	struct span target; /* of a hard link in tar */
	uint32_t fields[CPIO_FIELDS];
};

/* Read the entry at an offset. Returns NULL or a fault. */
typedef const char *read_entry(const struct archive *archive, size_t at, struct entry *entry,
			       struct file *file);

static bool holds(const struct archive *archive, size_t at, uint64_t size)
{
	return at <= archive->size && size <= archive->size - at;
}

static size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static bool is_zero(const char *bytes, size_t size)
{
	return !bytes[0] && !memcmp(bytes, bytes + 1, size - 1);
}

static struct span field(const char *text, size_t size)
{
	return (struct span){ text, (int)strnlen(text, size) };
}

static struct span relative(struct span path)
{
	while (span_take(&path, "/") || span_take(&path, "./"))
		;
	return path;
}

static const char *set_path(struct file *file, struct span folder, struct span name)
{
	char *at = file->path;

	folder = relative(folder);
	if (span_is(folder, "."))
		folder.length = 0;
	name = relative(name);
	if (folder.length + !!folder.length + name.length >= FILE_PATH_SIZE)
		return "the path is longer than 511 bytes";
	if (folder.length) {
		memcpy(at, folder.text, folder.length);
		at += folder.length;
		*at++ = '/';
	}
	memcpy(at, name.text, name.length);
	at[name.length] = '\0';
	return NULL;
}

static bool octal(const char *text, size_t size, uint64_t *number)
{
	size_t at = 0;

	while (at < size && text[at] == ' ')
		at++;
	for (*number = 0; at < size && text[at] >= '0' && text[at] <= '7'; at++)
		*number = *number * 8 + text[at] - '0';
	return at == size || !text[at] || text[at] == ' ';
}

static bool checksum_is_right(const struct tar_header *header)
{
	uint64_t sum = 0, stated;

	for (size_t i = 0; i < BLOCK; i++)
		sum += ((const uint8_t *)header)[i];
	for (size_t i = 0; i < sizeof(header->checksum); i++)
		sum += ' ' - (uint8_t)header->checksum[i];
	return octal(header->checksum, sizeof(header->checksum), &stated) && stated == sum;
}

/* Each record is "LENGTH KEY=VALUE\n". */
static const char *read_pax(struct span records, struct span *name, struct span *target)
{
	while (records.length) {
		struct span record = records;
		uint32_t length;

		if (!span_take_number(&record, records.length, &length) || !span_take(&record, " "))
			return BAD_HEADER;
		records = (struct span){ records.text + length, records.length - (int)length };
		record.length -= records.length + 1;
		if (record.length < 0)
			return BAD_HEADER;
		if (span_take(&record, "path="))
			*name = field(record.text, record.length);
		else if (span_take(&record, "linkpath="))
			*target = field(record.text, record.length);
		else if (span_take(&record, "GNU.sparse."))
			return "sparse files are not supported";
	}
	return NULL;
}

static const char *describe_tar(const struct tar_header *header, struct span name,
				struct entry *entry, struct file *file)
{
	struct span folder = span_of("");

	if (!name.text) {
		name = field(header->name, sizeof(header->name));
		/* GNU's own format has other things in place of the prefix. */
		if (!memcmp(header->magic, "ustar", sizeof(header->magic)))
			folder = field(header->prefix, sizeof(header->prefix));
	}
	if (!entry->target.text)
		entry->target = field(header->link, sizeof(header->link));
	if (!octal(header->modified, sizeof(header->modified), &file->modified))
		file->modified = 0;
	if (header->type == 'S')
		return "sparse files are not supported";
	if (!header->type || header->type == '0' || header->type == '7')
		entry->kind = KIND_FILE;
	else if (header->type == '1' || header->type == '2')
		entry->kind = header->type == '1' ? KIND_HARD_LINK : KIND_SYMLINK;
	else
		entry->kind = KIND_OTHER;
	return set_path(file, folder, name);
}

static const char *read_tar(const struct archive *archive, size_t at, struct entry *entry,
			    struct file *file)
{
	struct span name = { 0 };
	const char *fault = NULL;

	for (*entry = (struct entry){ .kind = KIND_END }; !fault; at = entry->end) {
		const struct tar_header *header = (const void *)(archive->bytes + at);

		if (!holds(archive, at, BLOCK))
			return CUT_SHORT;
		if (is_zero(header->name, BLOCK))
			return NULL;
		if (!checksum_is_right(header) ||
		    !octal(header->size, sizeof(header->size), &file->size))
			return BAD_HEADER;
		if (!holds(archive, at + BLOCK, round_up(file->size, BLOCK)))
			return CUT_SHORT;
		file->data = archive->bytes + at + BLOCK;
		entry->end = at + BLOCK + round_up(file->size, BLOCK);

		if (header->type == 'L')
			name = field(file->data, file->size);
		else if (header->type == 'K')
			entry->target = field(file->data, file->size);
		else if (header->type == 'x')
			fault = read_pax((struct span){ file->data, (int)file->size }, &name,
					 &entry->target);
		else
			return describe_tar(header, name, entry, file);
	}
	return fault;
}

static bool has_cpio_magic(const char *bytes)
{
	return !memcmp(bytes, "07070", 5) && (bytes[5] == '1' || bytes[5] == '2');
}

static const char *read_cpio(const struct archive *archive, size_t at, struct entry *entry,
			     struct file *file)
{
	const uint32_t *fields = entry->fields;
	struct span digits, name;
	uint8_t byte;

	if (!holds(archive, at, CPIO_HEADER_SIZE))
		return CUT_SHORT;
	if (!has_cpio_magic(archive->bytes + at))
		return BAD_HEADER;
	*entry = (struct entry){ .kind = KIND_OTHER };
	digits = (struct span){ archive->bytes + at + CPIO_MAGIC_SIZE, CPIO_FIELDS * CPIO_DIGITS };
	for (int i = 0; digits.length; i++) {
		if (!span_take_hex_byte(&digits, &byte))
			return BAD_HEADER;
		entry->fields[i / 4] = fields[i / 4] << 8 | byte;
	}
	at = round_up(at + CPIO_HEADER_SIZE + fields[CPIO_NAME_SIZE], 4);
	if (!holds(archive, at, fields[CPIO_SIZE]))
		return CUT_SHORT;
	name = field(digits.text, fields[CPIO_NAME_SIZE]);
	file->data = archive->bytes + at;
	file->size = fields[CPIO_SIZE];
	file->modified = fields[CPIO_MODIFIED];
	entry->end = round_up(at + file->size, 4);

	if (span_is(name, "TRAILER!!!"))
		entry->kind = KIND_END;
	else if ((fields[CPIO_MODE] & MODE_TYPE) == MODE_SYMLINK)
		entry->kind = KIND_SYMLINK;
	else if ((fields[CPIO_MODE] & MODE_TYPE) == MODE_FILE)
		entry->kind = fields[CPIO_LINKS] > 1 && !file->size ? KIND_HARD_LINK : KIND_FILE;
	return set_path(file, span_of(""), name);
}

static bool is_target(const struct entry *link, const struct entry *entry, const char *path)
{
	if (link->target.text)
		return span_is(relative(link->target), path);
	return link->fields[CPIO_INODE] == entry->fields[CPIO_INODE] &&
	       link->fields[CPIO_MAJOR] == entry->fields[CPIO_MAJOR] &&
	       link->fields[CPIO_MINOR] == entry->fields[CPIO_MINOR];
}

/* tar stores the data with a file's first name, and cpio with its last, unless it is empty. */
static const char *follow(const struct archive *archive, read_entry *read, const struct entry *link,
			  struct file *file)
{
	struct entry entry = { 0 };
	struct file other;

	while (!read(archive, entry.end, &entry, &other) && entry.kind != KIND_END) {
		if (entry.kind == KIND_FILE && is_target(link, &entry, other.path)) {
			file->data = other.data;
			file->size = other.size;
			return NULL;
		}
	}
	return link->target.text ? "the target of this hard link is missing" : NULL;
}

static read_entry *reader_for(const struct archive *archive)
{
	const struct tar_header *header = (const void *)archive->bytes;
	size_t magic_end = offsetof(struct tar_header, version) + 2;

	if (archive->size >= magic_end &&
	    (!memcmp(header->magic, "ustar", 6) || !memcmp(header->magic, "ustar  ", 8)))
		return read_tar;
	/* A tar archive with nothing in it. */
	if (archive->size >= 2 * BLOCK && is_zero(archive->bytes, archive->size))
		return read_tar;
	if (archive->size >= CPIO_MAGIC_SIZE && has_cpio_magic(archive->bytes))
		return read_cpio;
	return NULL;
}

const char *archive_format(const struct archive *archive)
{
	read_entry *read = reader_for(archive);

	if (!read)
		return NULL;
	return read == read_tar ? "tar" : "cpio";
}

static bool next_lone_file(struct archive *archive, struct file *file)
{
	if (archive->offset == archive->size)
		return false;
	*file = (struct file){ .path = LONE_FILE_PATH, .data = archive->bytes };
	file->size = archive->offset = archive->size;
	return true;
}

bool archive_next(struct archive *archive, struct file *file)
{
	read_entry *read = reader_for(archive);
	struct entry entry;

	if (!read)
		return next_lone_file(archive, file);
	do {
		file->path[0] = '\0';
		archive->fault = read(archive, archive->offset, &entry, file);
		if (archive->fault || entry.kind == KIND_END)
			return false;
		if (entry.kind == KIND_SYMLINK)
			archive->fault =
				"symbolic links are not supported: pack with --dereference";
		else if (entry.kind == KIND_HARD_LINK)
			archive->fault = follow(archive, read, &entry, file);
		if (archive->fault)
			return false;
		archive->offset = entry.end;
	} while (entry.kind == KIND_OTHER);
	return true;
}
