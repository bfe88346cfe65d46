/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of containerd's shim share. */
#ifndef SHIM_SHIM_H
#define SHIM_SHIM_H

#include "common/link.h"

#define STATUS_KILLED 137

/* main.c: containerd's namespace, in which all of this shim's tasks are. */
extern const char *shim_namespace;

/* digest.c: 128 bits as hex digits. */
struct short_text digest_text(const char *text);
/* Of which files these are, with colons between their paths, and when each last changed. */
int digest_files(struct short_text *digest, const char *paths);

#endif
