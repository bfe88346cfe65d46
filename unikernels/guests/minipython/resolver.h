/* SPDX-License-Identifier: BSD-2-Clause */
/* Python's forms of an address, and looking names up. A failure raises an exception. */
#ifndef MINIPYTHON_RESOLVER_H
#define MINIPYTHON_RESOLVER_H

#include "endpoint.h"
#include "py/obj.h"

/* Linux's numbers. */
#define AF_INET 2
#define SOCK_STREAM 1
#define SOCK_DGRAM 2

/* Wait for the link, if it has not yet been up. */
void network_require(void);

/* From and to a (host, port) pair. */
struct peer peer_from_object(mp_obj_t pair);
mp_obj_t peer_to_object(const struct peer *peer);

MP_DECLARE_CONST_FUN_OBJ_KW(getaddrinfo_obj);
MP_DECLARE_CONST_FUN_OBJ_1(gethostbyname_obj);
MP_DECLARE_CONST_FUN_OBJ_0(gethostname_obj);

#endif /* MINIPYTHON_RESOLVER_H */
