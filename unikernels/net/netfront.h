/* SPDX-License-Identifier: BSD-2-Clause */
/* The front end of one vif. It moves whole Ethernet frames, and knows no TCP/IP stack. */
#ifndef NET_NETFRONT_H
#define NET_NETFRONT_H

#include "store/store.h"

#include <xen/io/netif.h>

#define NETFRONT_MAC_SIZE 6
#define NETFRONT_MAX_MTU 1500
#define NETFRONT_RX_BUFFERS 32 /* a page each; a power of two */
#define NETFRONT_TX_BUFFERS 64
#ifdef NET_SERVER
#define NETFRONT_TX_SIZE PAGE_SIZE
#else
#define NETFRONT_TX_SIZE 2048
#endif

enum netfront_state {
	NETFRONT_ABSENT,
	NETFRONT_WAITING, /* for the back end to start */
	NETFRONT_OFFERED, /* the rings */
	NETFRONT_CONNECTED,
	NETFRONT_CLOSED, /* until the device goes */
};

struct netfront {
	/* The owner sets these, and zeroes the rest. They run from event_dispatch(). */
	void (*link_changed)(struct netfront *vif, bool up); /* or it will never come up */
	/*
	 * The back end can still write the frame, so copy it before looking at it. If it
	 * is trusted, its TCP or UDP checksum has been checked or was never filled in.
	 */
	void (*received)(struct netfront *vif, const void *frame, size_t size, bool trusted);
	/* The owner may set these. */
	void (*drained)(struct netfront *vif); /* after the frames of one event */
	/* Room to join a TCP frame of many segments in, so that the back end need not cut it. */
	char *large_frame;
	size_t large_size;
	bool pinned; /* to the vif with that id, and no other */
	uint32_t pinned_id;
	bool wants_checksums; /* so none is left blank, as forwarding needs */

	/* The owner may read these. */
	enum netfront_state state;
	uint8_t mac[NETFRONT_MAC_SIZE];
	uint32_t mtu;
	bool cuts_segments; /* the back end does; asked only with NET_SERVER */

	struct device device;
	evtchn_port_t port;
	struct {
		netif_rx_front_ring_t ring;
		grant_ref_t ring_grant;
		char *buffers;
		grant_ref_t grants[NETFRONT_RX_BUFFERS];
		bool in_long_frame;
		bool extra_follows;
		bool is_trusted;
		size_t joined; /* of a long frame, or SIZE_MAX if it is to be dropped */
	} rx;
	struct {
		netif_tx_front_ring_t ring;
		grant_ref_t ring_grant;
		char *buffers;
		grant_ref_t grants[NETFRONT_TX_BUFFERS * NETFRONT_TX_SIZE / PAGE_SIZE];
		uint64_t busy; /* a bit for each buffer */
		uint64_t held; /* the same, for those of the draft */
		bool deferring;
		bool stalled; /* the last wait for a buffer was in vain */
	} tx;
};

/* Once in each domain, start to connect to the first vif, without waiting. False if none. */
bool netfront_open(struct netfront *vif);

/* The same after a change in the store, unless the guest still has its vif. */
bool netfront_look(struct netfront *vif);

/* A buffer of NETFRONT_TX_SIZE bytes, or NULL if none is free or the link is down. */
void *netfront_tx_buffer(struct netfront *vif);

/* The same, but wait a little for the back end to return one. No handler runs. */
void *netfront_await_tx_buffer(struct netfront *vif);

/* Send the frame in the buffer that netfront_tx_buffer() last gave. */
void netfront_send(struct netfront *vif, const void *buffer, size_t size);

/* A frame that is being written straight to the vif's buffers. A vif has one. Zero it to start. */
struct netfront_draft {
	char *buffers[16];
	size_t count;
	bool is_lost; /* as no buffer came */
};

/* Each write must start in a buffer that the draft has, or in the next. */
void netfront_write(struct netfront *vif, struct netfront_draft *draft, size_t at,
		    const void *bytes, size_t size);

/*
 * Send it as a TCP frame whose checksum covers only the pseudo-header, and empty it. With a segment
 * size, the back end cuts it.
 */
void netfront_send_tcp(struct netfront *vif, struct netfront_draft *draft, size_t size,
		       size_t segment_size);

#endif /* NET_NETFRONT_H */
