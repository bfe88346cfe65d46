/* SPDX-License-Identifier: BSD-2-Clause */
/* Typed, checksummed records over a descriptor: a save file, or one direction of a migration. */
#ifndef FORMAT_STREAM_H
#define FORMAT_STREAM_H

#include "config/config.h"
#include "format/save.h"

/* How often progress is reported during a wait. */
#define STREAM_REPORT_MS 100
/* An empty record that the reader sends back once it has dealt with all before it. */
#define STREAM_PING 0x108

struct page_file;
struct record;

struct stream_format {
	const char *magic;
	uint32_t version;
	const char *content; /* for messages, such as "a saved guest" */
};

/* Fill in the first part and zero the rest. A stream is either written or read. */
struct stream {
	int fd; /* borrowed. Unless it is a file, it must be non-blocking for the next two to work
		 */
	int timeout_ms; /* the longest that nothing may move, or 0 for no limit */
	chaos_progress *progress; /* or NULL */
	void *context;
	/* The transfer stops once this fails for `lease`, unless that is NULL. See lease_attach().
	 */
	int (*check_lease)(const struct record *lease, struct chaos_error *error);
	const struct record *lease;
	struct stream *answers; /* of a link: where to answer STREAM_PING. Or NULL */
	const char *noun; /* for messages, such as "the file" */
	const struct stream_format *format; /* NULL for a save file's */
	struct page_file *pages; /* NULL if a PVH guest's pages are in the stream */
	/* Unless NULL, it sees each record that is read, even an optional one. */
	void (*observe)(void *observer, const struct stream *stream);
	void *observer;
	/* Unless NULL, it gets the records of disks' content, wherever they come. */
	int (*take_disk)(void *receiver, struct stream *stream, struct chaos_error *error);
	void *receiver;

	uint64_t done, total; /* for `progress` */
	bool has_begun; /* the header has passed */
	bool is_cut; /* the other end has gone, or the file has ended */
	uint64_t checksum; /* of the last record */
	/* The record that was read last. A NUL follows its payload. */
	uint32_t type;
	uint32_t length;
	void *payload;
	size_t room;
};

/* Write a record whose payload is two parts, either of which may be empty. Never raises SIGPIPE. */
int stream_put(struct stream *stream, uint32_t type, const void *head, size_t head_size,
	       const void *rest, size_t rest_size, struct chaos_error *error);
/* Read and verify the next record that is not optional. */
int stream_get(struct stream *stream, struct chaos_error *error);
/* The same, and refuse it unless it has this type. */
int stream_expect(struct stream *stream, uint32_t type, struct chaos_error *error);
/* Refuse a file that has more. */
int stream_check_end(const struct stream *stream, struct chaos_error *error);
/* Refuse the record that was read last, as out of place or malformed. Returns -1. */
int stream_refuse(const struct stream *stream, struct chaos_error *error);
/* Report progress, and fail if the answer is to stop or the lease is revoked. */
int stream_report(struct stream *stream, struct chaos_error *error);
void stream_release(struct stream *stream);

/* Write SAVE_GUEST, or take the record that was read last as that. The caller frees the config. */
int stream_put_guest(struct stream *stream, const struct save_guest *guest,
		     const struct chaos_config *config, struct chaos_error *error);
struct chaos_config *stream_take_guest(const struct stream *stream, struct save_guest *guest,
				       const char *origin, const char *const *overrides,
				       struct chaos_error *error);

#define cleanup_stream cleanup(stream_release)

#endif
