/* SPDX-License-Identifier: BSD-2-Clause */
/* What keeps peers from using up a server's connections or its memory. */
#ifndef NET_SERVER_LIMITS_H
#define NET_SERVER_LIMITS_H

#include <stdbool.h>
#include <stddef.h>

#define LIMIT_CONNECTIONS 512
#define LIMIT_HALF_OPEN 256
#define LIMIT_TIME_WAIT 64
/* With less free heap than this, connections make do with as little as they can. */
#define LIMIT_SCARCE_MEMORY (256 * 1024UL)
/* A server that starts with less free heap than this cannot work well. */
#define LIMIT_LEAST_MEMORY (512 * 1024UL)

struct pbuf;

/* Make room for a frame that lwIP is about to see. False if it is to be dropped. */
bool limits_admit(const struct pbuf *frame);

/* lwIP's malloc(). */
void *limits_allocate(size_t size);

#endif /* NET_SERVER_LIMITS_H */
