/* SPDX-License-Identifier: BSD-2-Clause */
/* What lwIP asks of its platform. */
#ifndef NET_ARCH_CC_H
#define NET_ARCH_CC_H

#include <limits.h>
#include <sys/types.h>

#include "core/power.h"
#include "core/random.h"

/* Without this, lwIP declares an ssize_t of its own. */
#ifndef SSIZE_MAX
#define SSIZE_MAX LONG_MAX
#endif

#define LWIP_NO_CTYPE_H 1
#define LWIP_NO_INTTYPES_H 1
#define LWIP_NO_UNISTD_H 1

#define LWIP_PLATFORM_DIAG(arguments)
#define LWIP_PLATFORM_ASSERT(message) panic("lwIP: %s", message)
#define LWIP_RAND() random_u32()

#define lwip_htons(value) __builtin_bswap16(value)
#define lwip_htonl(value) __builtin_bswap32(value)

/* lwIP sets up its heap and its pools itself, so they can stay out of the image. */
#define LWIP_DECLARE_MEMORY_ALIGNED(name, size) \
	uint8_t name[size] __noinit __attribute__((aligned(MEM_ALIGNMENT)))

#endif /* NET_ARCH_CC_H */
