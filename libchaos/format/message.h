/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What libchaos and chaosd say to each other. A connection carries one request. Each message is
 * one packet: a header, tagged fields, and perhaps open files.
 *
 * A client may be older than chaosd, or newer. So the headers are a handshake, which takes no
 * round trip: each has the range of versions that its sender speaks, and a message is refused
 * unless that overlaps the receiver's. A receiver passes over a field that it does not know,
 * unless the tag has TAG_NEEDED. Numbers here are never reused.
 */
#ifndef FORMAT_MESSAGE_H
#define FORMAT_MESSAGE_H

#include <string.h>

#include "format/files.h"

#define MESSAGE_SOCKET "/run/chaos/chaosd.sock"
#define MESSAGE_MAGIC 0x64616863 /* "chad" */
#define MESSAGE_OLDEST 1
#define MESSAGE_NEWEST 1
#define MESSAGE_FIELDS_MAX 8 /* that this release sends */
#define MESSAGE_MAX (CONFIG_TEXT_MAX + 4096)

#define POOLS_MAX 256

enum message_kind {
	REQUEST_START = 1, /* SOURCE, CONFIG, FLAGS, LINEAGE, and its files */
	REQUEST_ADOPT, /* TOKEN. It has no reply */
	REQUEST_POOL_ADD, /* CONFIG, COUNT, and its files */
	REQUEST_POOL_REMOVE, /* CONFIG */
	REQUEST_POOL_LIST,
	REQUEST_TUNNEL, /* HOST, and a socket as FILE_INPUT */
	REQUEST_RECEIVE, /* FILE_INPUT and FILE_OUTPUT */
	REQUEST_RELOAD,
	REQUEST_YIELD, /* COUNT: the pages that idle shells are to leave free */
	REQUEST_PROVIDE, /* CONFIG, with `image`: its base and its volumes */
	REQUEST_RELEASE, /* TEXT: a file in FOLDER_DYING. Nobody waits for its reply */

	/* To `chaosd --run-script`, at SCRIPT_SOCKET or on its standard input. */
	REQUEST_SET_UP = 0x80, /* DEVICE */
	REQUEST_TEAR_DOWN, /* DEVICE */

	/*
	 * To chaos-9pd: DEVICE, FLAGS, the path as TEXT, and FILE_SHARE. Under noxs FILE_INPUT is
	 * the conduit to listen on, and under XenStore there is FILE_RECORD.
	 */
	REQUEST_SHARE = 0x90,

	REPLY_DONE = 0x100, /* after REQUEST_START, with RECORD and STEPS */
	REPLY_ERROR, /* CODE, TEXT */
	REPLY_POOL, /* CONFIG, COUNT, READY, HITS, TEXT. One for each pool, before REPLY_DONE */
};

/* A number has 8 bytes, and text ends with a NUL. A missing field reads as 0, or as empty. */
enum message_tag {
	TAG_FILES = 1, /* a struct file_label for each descriptor */
	TAG_CONFIG,
	TAG_SOURCE, /* the name of a struct source */
	TAG_FLAGS,
	TAG_LINEAGE,
	TAG_TOKEN,
	TAG_COUNT,
	TAG_HOST,
	TAG_RECORD, /* struct record_facts, which only grows */
	TAG_STEPS, /* nanoseconds for each enum step */
	TAG_CODE,
	TAG_TEXT,
	TAG_READY,
	TAG_HITS,
	TAG_DEVICE, /* struct noxs_ioc_device */
	TAGS,
	TAG_NEEDED = 0x8000,
};

struct message_header {
	uint32_t magic;
	uint16_t oldest, newest;
	uint32_t kind;
};

/* Its bytes follow, with no padding. */
struct field_header {
	uint32_t tag;
	uint32_t size;
};

struct field {
	struct field_header header;
	const void *bytes;
};

#define field_bytes(tag, bytes, size) { { tag, size }, bytes }
#define field_text(tag, text) field_bytes(tag, text, strlen(text) + 1)
#define field_number(tag, number) field_bytes(tag, &(uint64_t){ number }, sizeof(uint64_t))
/* A list for message_send(). */
#define FIELDS(...) ((const struct field[]){ __VA_ARGS__, { { 0 }, NULL } })

/* Zero it to start. */
struct message {
	uint32_t kind;
	struct field fields[TAGS];
	struct files files;
	char *packet;
};

#define cleanup_message cleanup(message_release)

/* These two return -1 and set errno. The fields and the files may be NULL. */
int message_send(int socket, enum message_kind kind, const struct field *fields,
		 const struct files *files);
/*
 * ECONNRESET if the peer has gone, EPROTO if it speaks no version of ours or needs a field that we
 * lack, EBADMSG for a broken message, and EMSGSIZE past the limits.
 */
int message_receive(int socket, struct message *message);
void message_release(struct message *message);

uint64_t message_number(const struct message *message, enum message_tag tag);
const char *message_text(const struct message *message, enum message_tag tag);
/* Cut short or filled up with zeros, as the sender's struct may have another size. */
void message_copy(const struct message *message, enum message_tag tag, void *out, size_t size);

#endif
