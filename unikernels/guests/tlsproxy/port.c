// SPDX-License-Identifier: BSD-2-Clause
/* What Mbed TLS needs from its platform, beyond the runtime's C library. */
#include <psa/crypto.h>

#include "core/random.h"

void explicit_bzero(void *bytes, size_t size)
{
	memset(bytes, 0, size);
	__asm__ __volatile__("" : : "r"(bytes) : "memory");
}

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context,
					     uint8_t *bytes, size_t size, size_t *length)
{
	(void)context;
	if (!random_has_entropy())
		return PSA_ERROR_INSUFFICIENT_ENTROPY;
	random_bytes(bytes, size);
	*length = size;
	return PSA_SUCCESS;
}
