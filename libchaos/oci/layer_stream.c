// SPDX-License-Identifier: BSD-2-Clause
/* A layer goes through two readers, so that the bytes between them can be checked too. */
#include <sys/param.h>

#include "oci.h"

/* Some tools leave out the padding of the last file, and the two blocks at the end. */
#define PADDING (3 * 512)

struct layer_stream {
	const struct part *layer;
	size_t number;
	uint64_t done_before;

	struct blob blob;
	uint64_t stored_read;
	EVP_MD_CTX *stored_digest; /* NULL if there is none, or the next one is the same */
	char stored[CHUNK_SIZE];

	struct archive *unpacker;
	uint64_t plain_read;
	bool is_at_end, is_padded;
	EVP_MD_CTX *plain_digest;
	char plain[CHUNK_SIZE];

	struct archive *tar;
	struct archive_entry *entry;
	char content[CHUNK_SIZE];
};

/* Each is for all layers together. They differ by headers, and by the holes in sparse files. */
static uint64_t unpacked, copied;

static void count_bytes(uint64_t *total, uint64_t more)
{
	if (more > bytes_max - *total)
		refuse("the layers unpack to more than %llu MiB", bytes_max / MIB);
	*total += more;
}

static la_ssize_t read_stored(struct archive *archive, void *context, const void **data)
{
	struct layer_stream *stream = context;
	ssize_t count = read_fully(stream->blob.fd, stream->stored,
				   MIN(CHUNK_SIZE, stream->blob.size - stream->stored_read),
				   (off_t)(stream->blob.offset + stream->stored_read));

	(void)archive;
	if (count < 0)
		die_errno("cannot read layer %zu", stream->number);
	if (stream->stored_digest)
		EVP_DigestUpdate(stream->stored_digest, stream->stored, count);
	stream->stored_read += count;
	report_progress(stream->done_before + stream->stored_read);
	*data = stream->stored;
	return count;
}

static void check_digest(const struct layer_stream *stream, EVP_MD_CTX *context, const char *wanted)
{
	if (strcmp(digest_finish(context).text, wanted) != 0)
		refuse("layer %zu does not match its digest", stream->number);
}

static void check_stored(struct layer_stream *stream)
{
	const void *data;

	if (!stream->stored_digest)
		return;
	while (read_stored(NULL, stream, &data))
		;
	check_digest(stream, stream->stored_digest, stream->layer->digest);
}

/* If the digest is wrong too, that is the cause. */
__attribute__((noreturn)) static void refuse_damage(struct layer_stream *stream, const char *how)
{
	if (!stream->stored_digest && stream->layer->digest) {
		stream->stored_digest = digest_start(stream->layer->digest);
		stream->stored_read = 0;
	}
	check_stored(stream);
	refuse("layer %zu is damaged: %s", stream->number, how ?: "it is cut short");
}

static la_ssize_t read_plain(struct archive *archive, void *context, const void **data)
{
	struct layer_stream *stream = context;
	la_ssize_t count = stream->is_at_end ?
				   0 :
				   archive_read_data(stream->unpacker, stream->plain, CHUNK_SIZE);

	(void)archive;
	if (count < 0)
		refuse_damage(stream, archive_error_string(stream->unpacker));
	count_bytes(&unpacked, count);
	EVP_DigestUpdate(stream->plain_digest, stream->plain, count);
	stream->plain_read += count;
	stream->is_at_end = !count;
	*data = stream->plain;
	if (count || stream->is_padded)
		return count;
	stream->is_padded = true;
	memset(stream->plain, 0, PADDING);
	return PADDING;
}

static void open_unpacker(struct layer_stream *stream)
{
	struct archive_entry *entry;
	int result;

	stream->unpacker = unpacker_new();
	archive_read_support_format_raw(stream->unpacker);
	archive_read_support_format_empty(stream->unpacker);
	result = archive_read_open(stream->unpacker, stream, NULL, read_stored, NULL) ?:
			 archive_read_next_header(stream->unpacker, &entry);
	stream->is_at_end = result == ARCHIVE_EOF;
	if (result && !stream->is_at_end)
		refuse_damage(stream, archive_error_string(stream->unpacker));
}

struct layer_stream *stream_open(const struct part *layer, size_t number, uint64_t done)
{
	struct layer_stream *stream = need(allocate(sizeof(*stream), NULL));

	stream->layer = layer;
	stream->number = number;
	stream->done_before = done;
	stream->blob = source_blob(layer->name);
	if (layer->digest && strcmp(layer->digest, layer->plain_digest) != 0)
		stream->stored_digest = digest_start(layer->digest);
	stream->plain_digest = digest_start(layer->plain_digest);
	open_unpacker(stream);
	/* Packed bytes cannot have the digest of the plain ones. */
	if (layer->digest && !stream->stored_digest && archive_filter_count(stream->unpacker) > 1)
		refuse("layer %zu does not match its digest", number);
	stream->tar = need(archive_read_new());
	archive_read_support_format_tar(stream->tar);
	if (archive_read_open(stream->tar, stream, NULL, read_plain, NULL))
		refuse_damage(stream, "it is not a tar archive");
	return stream;
}

struct archive_entry *stream_next(struct layer_stream *stream)
{
	int result = unpacker_next(stream->tar, &stream->entry);

	if (result != ARCHIVE_OK && result != ARCHIVE_EOF)
		refuse_damage(stream, archive_error_string(stream->tar));
	return result == ARCHIVE_OK ? stream->entry : NULL;
}

uint64_t stream_copy(struct layer_stream *stream, FILE *to)
{
	uint64_t size = archive_entry_size(stream->entry), left = size;
	uint64_t end = archive_filter_bytes(stream->tar, 0) + size;
	bool is_sparse = archive_entry_sparse_count(stream->entry);

	count_bytes(&copied, size);
	while (left) {
		la_ssize_t count =
			archive_read_data(stream->tar, stream->content, MIN(left, CHUNK_SIZE));

		if (count <= 0)
			refuse_damage(stream,
				      stream->is_at_end ? NULL : archive_error_string(stream->tar));
		file_write(to, stream->content, count);
		left -= count;
	}
	if (size && !is_sparse && end > stream->plain_read)
		refuse_damage(stream, NULL);
	return size;
}

uint64_t stream_close(struct layer_stream *stream)
{
	uint64_t done = stream->done_before + stream->blob.size;
	const void *data;

	while (read_plain(NULL, stream, &data))
		;
	check_stored(stream);
	check_digest(stream, stream->plain_digest, stream->layer->plain_digest);
	archive_read_free(stream->tar);
	archive_read_free(stream->unpacker);
	close(stream->blob.fd);
	free(stream);
	return done;
}
