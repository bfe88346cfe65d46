/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading XenStore over a link. */
#ifndef STORE_XENSTORE_QUERY_H
#define STORE_XENSTORE_QUERY_H

#include <stdbool.h>

#include "store/xenstore/link.h"

/* As xenstore_link_call(), for a request that does no harm twice: a failed link gets another try.
 */
int query_call(struct xenstore_link *link, enum xsd_sockmsg_type type, const char *const *arguments,
	       struct xenstore_reply *reply);
/* Copy a value. False with errno, which is ENOENT if it is missing and E2BIG if it does not fit. */
bool query_read(struct xenstore_link *link, const char *path, char *value, size_t size);
/* The names in a folder, which the caller frees as one. NULL with errno. */
char **query_list(struct xenstore_link *link, const char *path, unsigned int *count);

#endif
