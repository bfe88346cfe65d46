/* SPDX-License-Identifier: BSD-2-Clause */
/* The command line. */
#ifndef WAKE_OPTIONS_H
#define WAKE_OPTIONS_H

#include "../flags.h"

enum sleep_action {
	SLEEP_AUTO, /* the quickest that loses nothing which the guest has written */
	SLEEP_SHUTDOWN,
	SLEEP_DESTROY,
	SLEEP_PAUSE,
	SLEEP_SAVE,
};

struct options {
	const char *folder;
	const char *zone;
	const char *listen;
	union socket_address address;
	uint32_t idle_s;
	const char *sleep;
	enum sleep_action action; /* what that says */
	const char *saves;
	uint32_t boot_s;
	uint32_t starts_per_s;
	uint32_t guests_max;
	const char *user;
	const char *metrics; /* or NULL */
};

/* Returns 0, or 1 after --help or --version, or -1 after a message. */
int options_parse(struct options *options, int argc, char **argv);

/* Whether the first `length` bytes are one label of a host's name. */
bool is_label(const char *text, size_t length);

#endif
