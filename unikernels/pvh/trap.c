// SPDX-License-Identifier: BSD-2-Clause
/* Every exception is fatal: print where it happened, and crash the domain. */
#include "core/power.h"
#include "pvh/pvh.h"

#define VECTORS 32
#define ENTRY_SIZE 4
#define VECTORS_WITH_ERROR_CODE 0x60227d00 /* 8, 10 to 14, 17, 21, 29 and 30 */
#define CODE_SELECTOR 0x08
#define TASK_SELECTOR 0x10
#define TASK_DESCRIPTOR (0x89UL << 40) /* present, and an available 64-bit task state */
#define GATE_FLAGS 0x8e01 /* present, an interrupt gate, and on the first trap stack */

struct task_state {
	uint32_t unused_below[9];
	char *trap_stack;
	uint32_t unused_above[15];
} __attribute__((packed));

struct gate {
	uint16_t address_low;
	uint16_t selector;
	uint16_t flags;
	uint16_t address_middle;
	uint64_t address_high;
};

struct table_pointer {
	uint16_t limit;
	const void *base;
} __attribute__((packed));

struct trap_frame {
	uint64_t rip, cs, rflags, rsp, ss;
};

extern uint64_t gdt[];
extern char trap_entries[], stack_top[];

/* The stack holds the vector, an error code for some vectors, and the frame. */
_Noreturn void trap_report(const uint64_t *stack);

/* A trap starts the one stack afresh, so even an overflow is reported. */
static const struct task_state task_state = { .trap_stack = stack_top };
static struct gate gates[VECTORS];

void trap_init(void)
{
	struct table_pointer pointer = { sizeof(gates) - 1, gates };

	/* The image lies below 16 MiB, so the upper bits of each address stay zero. */
	gdt[TASK_SELECTOR / 8] =
		TASK_DESCRIPTOR | (uintptr_t)&task_state << 16 | (sizeof(task_state) - 1);
	for (int i = 0; i < VECTORS; i++) {
		uintptr_t entry = (uintptr_t)trap_entries + i * ENTRY_SIZE;

		gates[i] = (struct gate){ entry, CODE_SELECTOR, GATE_FLAGS, entry >> 16, 0 };
	}
	__asm__ __volatile__("ltr %w0; lidt %1" : : "r"(TASK_SELECTOR), "m"(pointer) : "memory");
}

static const char *vector_name(uint64_t vector)
{
	switch (vector) {
	case 0:
		return "division error";
	case 6:
		return "invalid opcode";
	case 13:
		return "protection fault";
	case 14:
		return "page fault";
	default:
		return "exception";
	}
}

void trap_report(const uint64_t *stack)
{
	uint64_t vector = stack[0];
	bool has_code = VECTORS_WITH_ERROR_CODE >> vector & 1;
	const struct trap_frame *frame = (const void *)&stack[1 + has_code];
	static bool reporting;
	uint64_t cr2;

	if (reporting)
		power_down(SHUTDOWN_crash);
	reporting = true;
	__asm__ __volatile__("mov %%cr2, %0" : "=r"(cr2));
	panic("trap %lu (%s): rip %lx, rsp %lx, error code %lx, cr2 %lx", vector,
	      vector_name(vector), frame->rip, frame->rsp, has_code ? stack[1] : 0, cr2);
}
