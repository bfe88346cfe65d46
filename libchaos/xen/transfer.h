/* SPDX-License-Identifier: BSD-2-Clause */
/* A domain's memory and state, to and from a stream. */
#ifndef XEN_TRANSFER_H
#define XEN_TRANSFER_H

#include "format/stream.h"
#include "xen/loader.h"

/* A domain that is written. */
struct outgoing {
	struct chaos_host *host;
	struct record *record; /* leased */
	struct flavour flavour;
	struct stream *stream;
	/* Return once the guest is suspended. */
	int (*suspend)(void *context, struct chaos_error *error);
	/* Return once the reader has dealt with all that was written. NULL unless the copy is live.
	 */
	int (*await_reader)(void *context, struct chaos_error *error);
	void *context;
};

/* A paused domain that is read into. A PVH one may have no memory, its RAM, or a kernel too. */
struct incoming {
	struct chaos_host *host;
	const struct record_facts *facts;
	const struct flavour *flavour;
	struct loader *loader; /* it gets the frames of the two rings */
	bool is_loaded; /* with a kernel */
	/* Called before each part of a saved guest's memory. */
	int (*make_room)(struct chaos_host *host, const struct flavour *flavour,
			 struct chaos_error *error);
};

/* Write the CPU features, have the guest suspended, and write the rest but for SAVE_END. */
int transfer_write(const struct outgoing *domain, struct chaos_error *error);
/* The same for a PV guest that has not run since libxenguest read the stream in this file. */
int transfer_write_spooled(const struct outgoing *domain, int fd, struct chaos_error *error);
/* Read all that, and SAVE_END. */
int transfer_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error);
/* All but the memory of a PVH domain, in two parts. The second needs it to be suspended. */
int transfer_write_policy(struct chaos_host *host, uint32_t domid, struct stream *stream,
			  struct chaos_error *error);
int transfer_write_state(struct chaos_host *host, uint32_t domid, struct stream *stream,
			 struct chaos_error *error);
/* Read both into a domain that has its memory. */
int transfer_read_state(const struct incoming *domain, struct stream *stream,
			struct chaos_error *error);
/* For one whose memory came from a running guest, and not through a stream. */
int transfer_empty_rings(struct chaos_host *host, const struct record_facts *facts,
			 const struct loader *loader, struct chaos_error *error);
/* Refuse a PVH guest that has more memory on demand than Xen has set aside. `done` ends the
 * message. */
int transfer_check_pvh(struct chaos_host *host, uint32_t domid, const char *done,
		       struct chaos_error *error);

/* libxenguest's work on one stream, and its outcome. It holds no pointer. */
struct pv_job {
	uint32_t domid;
	uint32_t maxmem_mib;
	uint32_t store_port;
	uint32_t console_port;

	int result;
	char complaint[256];
	unsigned long store_frame;
	unsigned long console_frame;
};

/* Restore from `fd` in this process, which a crafted stream can crash. */
void pv_restore_here(struct chaos_host *host, int fd, struct pv_job *job);

#endif
