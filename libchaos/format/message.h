/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What libchaos and chaosd say to each other. A connection carries one request.
 * Each message is one packet: a header, then perhaps text, and perhaps open
 * files. This is private: both ends come from one release, and check that.
 */
#ifndef FORMAT_MESSAGE_H
#define FORMAT_MESSAGE_H

#include "guest/files.h"
#include "api/guest.h"

#define PROTOCOL_SOCKET RUN_FOLDER "/chaosd.sock"
#define PROTOCOL_VERSION 3
#define POOLS_MAX 256

enum message_kind {
	REQUEST_CREATE = 1, /* `lineage`; number: flags; text: a config; its files */
	REQUEST_RESTORE, /* the same, with a saved guest as the kernel */
	REQUEST_ADOPT, /* text: a token. It has no reply */
	REQUEST_POOL_ADD, /* number: the count; text: a config; its files */
	REQUEST_POOL_REMOVE, /* text: a config */
	REQUEST_POOL_LIST,
	REQUEST_TUNNEL, /* text: HOST[:PORT]; a socket as the kernel */
	REQUEST_RECEIVE, /* a link's input as the kernel, and its output as the ramdisk */
	REPLY_DONE, /* after REQUEST_CREATE, with `guest` and `steps` */
	REPLY_ERROR, /* number: the code; text: the message */
	REPLY_POOL, /* `pool`; text: its config. One for each pool, before REPLY_DONE */
	REQUEST_RELOAD,
	REQUEST_YIELD, /* number: the MiB that idle shells are to leave free */
};

struct pool_status {
	uint32_t target;
	uint32_t ready;
	uint64_t hits;
	char failure[256]; /* or empty */
};

struct message_header {
	uint32_t version;
	uint32_t kind;
	uint32_t number;
	uint32_t has_ramdisk; /* the files are the kernel, perhaps the ramdisk, and the disks */
	union {
		/* The largest is first, so that a header that sets none has zeros here. */
		struct {
			struct guest_status guest;
			struct steps steps;
		};
		char lineage[UUID_SIZE];
		struct pool_status pool;
	};
};

struct message {
	struct message_header header;
	char *text;
	struct guest_files files;
};

/* These return -1 and set errno. The text and the files may be NULL. */
int message_send(int socket, struct message_header *header, const char *text,
		 const struct guest_files *files);
/*
 * ECONNRESET if the peer has gone, EPROTO if it is of another release, and
 * EMSGSIZE past the limits. After a success the text is a string: release it.
 */
int message_receive(int socket, struct message *message);
void message_release(struct message *message);

#endif
