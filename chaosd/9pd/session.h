/* SPDX-License-Identifier: BSD-2-Clause */
/* The file server as its transports see it: a request goes in, and its reply comes out. */
#ifndef NINEP_SESSION_H
#define NINEP_SESSION_H

#include <sys/types.h>

#include "wire.h"

/* These three are for all of a share's sessions together. */
#define FIDS_MAX 16384
#define LOCKS_MAX 1024
#define XATTR_BYTES_MAX ((size_t)1024 * 1024)

/* Whoever serves one must have /proc/self/fd as the current directory. */
struct share {
	int root; /* a directory */
	int file; /* what stands in the place of SHARE_FILE_NAME in it, or -1 */
	bool writable;
	dev_t device; /* of the root */
	/* The rest start as 0. */
	uid_t uid; /* whom the process acts as */
	gid_t gid;
	unsigned int fids, locks;
	size_t xattr_bytes;
};

/* One mount. Fill in the share, and zero the rest. */
struct session {
	struct share *share;
	uint32_t size; /* of the longest reply, or 0 until that is agreed */
	void *fids;
	struct lock *locks;
};

/*
 * `request` is a private copy of one whole message, with a valid size, and is spoiled. `reply` has
 * WIRE_SIZE_MAX bytes. Returns how many of them it has filled.
 */
size_t session_answer(struct session *session, uint8_t *request, uint8_t *reply);
/* Close all that it holds. It may then begin again. */
void session_end(struct session *session);

#endif
