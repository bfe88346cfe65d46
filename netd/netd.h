/* SPDX-License-Identifier: BSD-2-Clause */
/* chaos-netd's main process. It is root, has one thread, and looks inside no packet. */
#ifndef NETD_H
#define NETD_H

#include "../xendevd/managed/marks.h"
#include "../xendevd/managed/member.h"
#include "link.h"
#include "service.h"
#include "state/network.h"

/* Each returns -1 after a message. */
int resolver_start(sd_event *loop);
int dhcp_start(sd_event *loop);
int router_start(sd_event *loop);

/* main.c */
/* Serve a socket_open_guarded(). Without IPv6, `*source` may be NULL with no failure. */
int netd_listen(sd_event *loop, int family, int type, uint16_t port, sd_event_io_handler_t handler,
		sd_event_source **source);
/* RUN_FOLDER. */
extern int netd_run;

/* directory.c */
void directory_answer(const struct question *question, struct finding *finding);
/* The config of the guest that has an IPv4 address, or NULL. The caller frees it. */
struct chaos_config *directory_find_holder(const struct prefix *address);

/* host.c: what seldom changes, and is read again when it has. A list ends with an item of zeros. */
const struct network *host_networks(void);
const struct upstreams *host_upstreams(void);
/* The guests' names that are not in lower case. */
const struct short_text *host_capitalised_names(void);

/* dnsmasq.c */
#define DHCP_CLIENT_PORT 68
#define DHCP6_CLIENT_PORT 546

struct dnsmasq {
	pid_t pid; /* or 0 */
	int output; /* a pipe, on which it first writes when it serves or has failed */
	/* For IPv4 and IPv6: a client's socket in its namespace or -1, and where to send with it.
	 */
	int sockets[2];
	struct peer servers[2];
};

/* One that knows only this member. Stop it even after a failure. */
int dnsmasq_start(struct dnsmasq *dnsmasq, const struct member *member, struct chaos_error *error);
void dnsmasq_stop(struct dnsmasq *dnsmasq);

/* namespace.c: make a new process's user and network namespaces the member's, and open the sockets.
 */
int namespace_prepare(struct dnsmasq *dnsmasq, const struct member *member,
		      struct chaos_error *error);

#endif
