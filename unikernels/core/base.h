/* SPDX-License-Identifier: BSD-2-Clause */
/* What every file of the runtime needs. The C library lends its headers, and no code. */
#ifndef CORE_BASE_H
#define CORE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <xen/xen.h>

#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

#define __printf_like(string, first) __attribute__((format(printf, string, first)))
#define __page_aligned __attribute__((aligned(PAGE_SIZE)))
/* Outside the image, so that nobody loads or zeroes it. */
#define __noinit __attribute__((section(".noinit")))

#define READ_ONCE(value) (*(const volatile __typeof__(value) *)&(value))
#define WRITE_ONCE(value, new) (*(volatile __typeof__(value) *)&(value) = (new))

/* Xen's ring macros use these names. x86 reorders only a load with an earlier store. */
#define xen_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define xen_rmb() __asm__ __volatile__("" ::: "memory")
#define xen_wmb() __asm__ __volatile__("" ::: "memory")

static inline xen_pfn_t frame_of(const void *address)
{
	return (uintptr_t)address >> PAGE_SHIFT;
}

#endif /* CORE_BASE_H */
