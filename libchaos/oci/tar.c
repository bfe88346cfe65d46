// SPDX-License-Identifier: BSD-2-Clause
/*
 * The tree as a pax archive, in one plain form. libarchive's writer will not do: it converts names
 * by the locale, and mkfs.erofs takes the ".5" of its times for five nanoseconds.
 */
#include <fcntl.h>
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <tar.h>

#include "oci.h"

#define BLOCK 512
#define PAX_TYPE 'x'
#define OCTAL_MAX 077777777777ULL
#define RELEASE_STEP (16 * MIB)

struct header {
	char name[100], mode[8], uid[8], gid[8], size[12], mtime[12], checksum[8], type;
	char target[100], magic[TMAGLEN], version[TVERSLEN], owners[64], major[8], minor[8];
	char rest[167];
};

struct writer {
	int spool;
	FILE *out;
	uint64_t done;
	uint64_t released; /* the spool is a hole up to here */
};

static void pad(FILE *out, uint64_t size)
{
	static const char zeros[BLOCK];

	fwrite(zeros, 1, -size % BLOCK, out);
}

static void put_octal(char *field, size_t size, uint64_t value)
{
	for (size_t i = size - 1; i--; value >>= 3)
		field[i] = (char)('0' + (value & 7));
}

#define PUT_OCTAL(field, value) put_octal(field, sizeof(field), value)

/* Whatever may not fit in here is in the pax records before it. */
static void write_header(FILE *out, char type, const struct inode *inode, uint64_t size)
{
	struct header header = { .name = "-", .type = type, .magic = TMAGIC };
	unsigned int sum = 0;

	memcpy(header.version, TVERSION, TVERSLEN);
	PUT_OCTAL(header.mode, inode->mode & ALLPERMS);
	PUT_OCTAL(header.uid, 0);
	PUT_OCTAL(header.gid, 0);
	PUT_OCTAL(header.size, size > OCTAL_MAX ? 0 : size);
	PUT_OCTAL(header.mtime, 0);
	PUT_OCTAL(header.major, major(inode->device));
	PUT_OCTAL(header.minor, minor(inode->device));
	memset(header.checksum, ' ', sizeof(header.checksum));
	for (size_t i = 0; i < sizeof(header); i++)
		sum += ((const unsigned char *)&header)[i];
	snprintf(header.checksum, sizeof(header.checksum), "%06o", sum & 0777777);
	fwrite(&header, sizeof(header), 1, out);
}

/* A record's length counts its own digits. */
static void put_bytes(FILE *records, const char *key, const char *value, size_t size)
{
	size_t rest = strlen(" =\n") + strlen(key) + size;
	size_t length = rest + snprintf(NULL, 0, "%zu", rest);

	fprintf(records, "%zu %s=", rest + snprintf(NULL, 0, "%zu", length), key);
	fwrite(value, 1, size, records);
	fputc('\n', records);
}

static void put_text(FILE *records, const char *key, const char *text)
{
	put_bytes(records, key, text, strlen(text));
}

static void put_xattr(FILE *records, const struct xattr *xattr)
{
	char key[sizeof("SCHILY.xattr.") + XATTR_NAME_MAX];

	snprintf(key, sizeof(key), "SCHILY.xattr.%s", xattr->name);
	put_bytes(records, key, xattr->value, xattr->size);
}

static void put_records(FILE *records, const struct node *node)
{
	const struct inode *inode = node->inode;
	char path[PATH_MAX];

	put_text(records, "hdrcharset", "BINARY");
	put_text(records, "path", tree_path(node, path));
	put_text(records, "uid", formatted("%u", inode->uid));
	put_text(records, "gid", formatted("%u", inode->gid));
	put_text(records, "mtime",
		 formatted("%ld.%09ld", inode->mtime.tv_sec, inode->mtime.tv_nsec));
	if (inode->written_as) {
		put_text(records, "linkpath", tree_path(inode->written_as, path));
		return;
	}
	/* For tinyx's report on sizes. */
	put_text(records, "comment", formatted("%zu", inode->layer));
	if (inode->target)
		put_text(records, "linkpath", inode->target);
	if (inode->size > OCTAL_MAX)
		put_text(records, "size", formatted("%lu", inode->size));
	for (const struct xattr *xattr = inode->xattrs; xattr; xattr = xattr->next)
		put_xattr(records, xattr);
}

static void write_records(FILE *out, const struct node *node)
{
	cleanup_free char *text = NULL;
	size_t size = 0;
	FILE *records = need(open_memstream(&text, &size));

	put_records(records, node);
	if (ferror(records) || fclose(records))
		need(NULL);
	write_header(out, PAX_TYPE, &(struct inode){ 0 }, size);
	fwrite(text, 1, size, out);
	pad(out, size);
}

/* Files come in the spool's order, so its disk space can go as the output's grows. */
static void write_content(struct writer *writer, const struct inode *inode)
{
	static char buffer[CHUNK_SIZE];
	uint64_t at = inode->offset, end = at + inode->size;

	while (at < end && !ferror(writer->out)) {
		size_t count = MIN(CHUNK_SIZE, end - at);

		if (read_fully(writer->spool, buffer, count, (off_t)at) != (ssize_t)count)
			die_errno("cannot read the unpacked layers");
		fwrite(buffer, 1, count, writer->out);
		at += count;
		writer->done += count;
		report_progress(writer->done);
		if (at - writer->released < RELEASE_STEP)
			continue;
		fallocate(writer->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t)at);
		writer->released = at;
	}
	pad(writer->out, inode->size);
}

static char type_of(mode_t mode)
{
	switch (mode & S_IFMT) {
	case S_IFDIR:
		return DIRTYPE;
	case S_IFLNK:
		return SYMTYPE;
	case S_IFCHR:
		return CHRTYPE;
	case S_IFBLK:
		return BLKTYPE;
	case S_IFIFO:
		return FIFOTYPE;
	default:
		return REGTYPE;
	}
}

static void write_node(struct writer *writer, const struct node *node)
{
	struct inode *inode = node->inode;

	write_records(writer->out, node);
	if (inode->written_as) {
		write_header(writer->out, LNKTYPE, &(struct inode){ .mode = inode->mode }, 0);
		return;
	}
	write_header(writer->out, type_of(inode->mode), inode, inode->size);
	write_content(writer, inode);
	if (!S_ISDIR(inode->mode))
		inode->written_as = node;
}

static int by_offset(const void *left, const void *right)
{
	const struct inode *a = (*(const struct node *const *)left)->inode;
	const struct inode *b = (*(const struct node *const *)right)->inode;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

static uint64_t content_size(const struct node *const *nodes, size_t count)
{
	const struct inode *last = NULL;
	uint64_t size = 0;

	for (size_t i = 0; i < count; i++) {
		if (nodes[i]->inode == last || !nodes[i]->inode->size)
			continue;
		last = nodes[i]->inode;
		size += last->size;
	}
	return size;
}

int tar_write(FILE *spool, FILE *out)
{
	static const char end[2 * BLOCK];
	struct writer writer = { .spool = fileno(spool), .out = out };
	cleanup_vector struct vector list = { 0 };
	const struct node **nodes;

	setvbuf(out, keep(CHUNK_SIZE), _IOFBF, CHUNK_SIZE);
	/* With the root, which mkfs.erofs would otherwise let everyone write to. */
	tree_list(&list);
	nodes = list.items;
	for (size_t i = 0; i < list.count && !ferror(out); i++)
		if (S_ISDIR(nodes[i]->inode->mode))
			write_node(&writer, nodes[i]);
	qsort(nodes, list.count, sizeof(void *), by_offset);
	report_stage(content_size(nodes, list.count));
	for (size_t i = 0; i < list.count && !ferror(out); i++)
		if (!S_ISDIR(nodes[i]->inode->mode))
			write_node(&writer, nodes[i]);
	fwrite(end, sizeof(end), 1, out);
	return fflush(out) || ferror(out) ? -1 : 0;
}
