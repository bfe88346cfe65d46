/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The resolver is two processes. The front reads packets, and has no privileges. For each query it
 * sends one question to the main process, which reads the records, and waits for the finding.
 */
#ifndef NETD_LINK_H
#define NETD_LINK_H

#include "socket.h"

#define DOMAIN_SUFFIX ".internal"
#define UPSTREAMS_MAX 3
#define NAME_SIZE 256

enum interest {
	WANTS_ADDRESS,
	WANTS_ZONE, /* what a top-level domain has, such as name servers */
	WANTS_OTHER,
};

/* The main process trusts it only to say who asks. */
struct question {
	struct prefix source, gateway;
	enum interest interest;
	char name[NAME_SIZE]; /* in lower case, with no dot at its end */
	struct prefix reverse; /* the address that the name stands for, or none */
};

enum verdict {
	VERDICT_REFUSED,
	VERDICT_UNKNOWN,
	VERDICT_FOUND,
	VERDICT_OUTSIDE,
};

struct upstreams {
	union any_address each[UPSTREAMS_MAX];
	unsigned int count;
};

struct finding {
	enum verdict verdict;
	/* For VERDICT_FOUND, a name's addresses or an address's name. Each may be missing. */
	struct prefix address, address6;
	char name[NAME_SIZE];
	struct upstreams upstreams; /* for VERDICT_OUTSIDE */
};

/* For IPv4 and IPv6. The second of each is -1 on a host without IPv6. */
struct resolver_sockets {
	int udp[2], tcp[2];
};

/* front/front.c: give up root, and serve until the link closes. */
int front_run(struct resolver_sockets sockets, int link);

#endif
