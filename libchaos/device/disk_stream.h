/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's private disks (device/layer.h) go with it, whole, in a save file or a migration. */
#ifndef DEVICE_DISK_STREAM_H
#define DEVICE_DISK_STREAM_H

#include "base/host.h"
#include "device/layer.h"
#include "format/stream.h"

/* disk_send.c. Fill in the first part and zero the rest. Close it even after a failure. */
struct disk_sender {
	struct stream *stream;
	/* For a link: read the answer to SAVE_LAYER. Returns 1 if the base is wanted, 0 or -1. */
	int (*wants_base)(void *context, struct chaos_error *error);
	void *context;

	uint32_t count;
	struct sent_disk *disks;
	char *buffer;
};

/* This writes nothing. The config must outlast the sender. */
int disk_sender_open(struct disk_sender *sender, const struct record_facts *guest,
		     const struct chaos_config *config, struct chaos_error *error);
/* While the guest runs: write what never changes, and if live, rounds until little is left. */
int disk_sender_begin(struct disk_sender *sender, bool is_live, struct chaos_error *error);
/* While it runs: write what has changed since the last round. */
int disk_sender_catch_up(struct disk_sender *sender, struct chaos_error *error);
/* Once it is suspended: write the rest. Its front ends repeat what was under way. */
int disk_sender_finish(struct disk_sender *sender, struct chaos_error *error);
void disk_sender_close(struct disk_sender *sender);

/* disk_receive.c. The same goes for this. */
struct disk_receiver {
	struct chaos_host *host;
	const struct chaos_config *config;
	struct record *record; /* leased */
	/* A peer's disks may take half of the free space, and have this size in all unless it is 0.
	 */
	bool is_from_peer;
	uint64_t size_most;

	struct received_disk *disks; /* as in the config, from the first record on */
	uint64_t size, room, kept_free;
	char *buffer;
};

/* For a stream's `take_disk`. Each disk is plugged in as its first record comes. */
int disk_receiver_take(void *receiver, struct stream *stream, struct chaos_error *error);
/* Refuse a stream that has ended without one of them. */
int disk_receiver_finish(const struct disk_receiver *receiver, const struct stream *stream,
			 struct chaos_error *error);
void disk_receiver_close(struct disk_receiver *receiver);

#endif
