// SPDX-License-Identifier: BSD-2-Clause
/* What Mbed TLS needs from its platform, beyond the runtime's C library. */
#include <everest/Hacl_Curve25519.h>
#include <mbedtls/ecp.h>
#include <mbedtls/platform_util.h>
#include <psa/crypto.h>

#include "core/random.h"

#define X25519_SIZE 32

__typeof__(mbedtls_ecp_mul) __real_mbedtls_ecp_mul, __wrap_mbedtls_ecp_mul;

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

/* Mbed TLS uses its fast X25519 for TLS 1.3's shared secret, but not for the public key. */
int __wrap_mbedtls_ecp_mul(mbedtls_ecp_group *group, mbedtls_ecp_point *product,
			   const mbedtls_mpi *factor, const mbedtls_ecp_point *point,
			   mbedtls_f_rng_t *random, void *context)
{
	uint8_t secret[X25519_SIZE], public[X25519_SIZE], base[X25519_SIZE] = { 9 };
	int error;

	if (group->id != MBEDTLS_ECP_DP_CURVE25519 || point != &group->G)
		return __real_mbedtls_ecp_mul(group, product, factor, point, random, context);
	error = mbedtls_mpi_write_binary_le(factor, secret, sizeof(secret));
	if (error)
		return error;
	Hacl_Curve25519_crypto_scalarmult(public, secret, base);
	mbedtls_platform_zeroize(secret, sizeof(secret));
	return mbedtls_ecp_point_read_binary(group, product, public, sizeof(public));
}
