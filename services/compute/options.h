/* SPDX-License-Identifier: BSD-2-Clause */
/* The command line. */
#ifndef COMPUTE_OPTIONS_H
#define COMPUTE_OPTIONS_H

#include "../flags.h"

#define PROGRAM "chaos-compute"
#define INSTANCE_MAX 32

struct options {
	const char *listen;
	const char *image;
	const char *instance; /* or NULL, as are the next four */
	const char *bridge;
	const char *ip;
	const char *gateway;
	const char *dns;
	uint32_t time_ms;
	uint32_t memory_mib;
	uint32_t output_bytes;
	uint32_t program_bytes;
	uint32_t vms;
	uint32_t pool;
	uint32_t queue;
	uint32_t connections;

	/* What `listen` and `ip` say. */
	union socket_address address;
	uint32_t first_ip; /* in the host's byte order */
	uint32_t prefix;
};

/* Returns 0 to go on, 1 after --help or --version, or -1 once it has said what is wrong. */
int options_parse(struct options *options, int argc, char **argv);

#endif
