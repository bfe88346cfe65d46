// SPDX-License-Identifier: BSD-2-Clause
/* Intel and AMD enter the hypervisor with different instructions. */
#include <cpuid.h>

#include "core/platform.h"
#include "pvh/pvh.h"

#define SIGNATURE_HYGON_EBX 0x6f677948 /* "Hygo" */

static bool is_amd;

void hypercall_init(void)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(0, eax, ebx, ecx, edx);
	is_amd = ebx == signature_AMD_ebx || ebx == SIGNATURE_HYGON_EBX;
}

long hypercall(unsigned int number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
	register uintptr_t r10 __asm__("r10") = d;
	long result = number;

	/* Xen may change any register that can carry an argument. */
	__asm__ __volatile__("cmpb $0, %[amd]; jne 1f; vmcall; jmp 2f; 1: vmmcall; 2:"
			     : "+a"(result), "+D"(a), "+S"(b), "+d"(c), "+r"(r10)
			     : [amd] "m"(is_amd)
			     : "r8", "cc", "memory");
	return result;
}
