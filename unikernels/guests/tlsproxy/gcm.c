// SPDX-License-Identifier: BSD-2-Clause
/*
 * The middle of a long AES-GCM record, eight blocks at a time. Mbed TLS takes one block through
 * several layers of calls, which is most of a download. It still does each record's first block and
 * its end, and all of it on a CPU without these instructions. The linker sends its calls here.
 */
#define MBEDTLS_ALLOW_PRIVATE_ACCESS

#include <cpuid.h>
#include <mbedtls/aes.h>
#include <mbedtls/constant_time.h>
#include <mbedtls/gcm.h>
#include <mbedtls/platform_util.h>
#include <stdbool.h>
#include <tmmintrin.h>
#include <wmmintrin.h>

#define BLOCK 16
#define LANES 8
#define STRIDE ((size_t)LANES * BLOCK)
#define VECTORS __attribute__((target("sse2,ssse3,aes,pclmul")))
#define for_each_lane(lane) _Pragma("GCC unroll 8") for (int(lane) = 0; (lane) < LANES; (lane)++)

__typeof__(mbedtls_gcm_crypt_and_tag) __real_mbedtls_gcm_crypt_and_tag,
	__wrap_mbedtls_gcm_crypt_and_tag;
__typeof__(mbedtls_gcm_auth_decrypt) __wrap_mbedtls_gcm_auth_decrypt;

/* A sum of products, before it is reduced. */
struct product {
	__m128i low, middle, high;
};

static bool has_instructions(void)
{
	const unsigned int needed = bit_SSSE3 | bit_AES | bit_PCLMUL;
	static unsigned int features;
	unsigned int eax, ebx, edx;

	if (!features)
		__cpuid(1, eax, ebx, features, edx);
	return (features & needed) == needed;
}

static inline VECTORS __m128i reversed(__m128i block)
{
	return _mm_shuffle_epi8(block, _mm_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f));
}

/*
 * With its bytes reversed and its key times x, GHASH is POLYVAL (RFC 8452, appendix A), whose bits
 * are in the CPU's order. This is that field's polynomial, without its highest term.
 */
static inline VECTORS __m128i polynomial(void)
{
	return _mm_set_epi64x((long long)0xc200000000000000, 1);
}

static inline VECTORS __m128i times_x(__m128i value)
{
	__m128i carry = _mm_slli_si128(_mm_srli_epi64(value, 63), 8);
	__m128i overflow = _mm_srai_epi32(_mm_shuffle_epi32(value, 0xff), 31);

	return _mm_slli_epi64(value, 1) ^ carry ^ (overflow & polynomial());
}

static inline VECTORS void add_product(struct product *sum, __m128i a, __m128i b)
{
	sum->low ^= _mm_clmulepi64_si128(a, b, 0x00);
	sum->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
	sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

/* Each step divides by x to the 64th. */
static inline VECTORS __m128i reduced(const struct product *sum)
{
	__m128i low = sum->low ^ _mm_slli_si128(sum->middle, 8);

	for (int step = 0; step < 2; step++)
		low = _mm_shuffle_epi32(low, 0x4e) ^ _mm_clmulepi64_si128(low, polynomial(), 0x10);
	return low ^ sum->high ^ _mm_srli_si128(sum->middle, 8);
}

static inline __attribute__((always_inline)) VECTORS void encrypt(const mbedtls_aes_context *aes,
								  __m128i blocks[LANES])
{
	const __m128i *keys = (const __m128i *)(aes->buf + aes->rk_offset);
	const __m128i first = _mm_loadu_si128(keys), last = _mm_loadu_si128(keys + aes->nr);

	for_each_lane(lane)
		blocks[lane] ^= first;
	for (int round = 1; round < aes->nr; round++) {
		const __m128i key = _mm_loadu_si128(keys + round);

		for_each_lane(lane)
			blocks[lane] = _mm_aesenc_si128(blocks[lane], key);
	}
	for_each_lane(lane)
		blocks[lane] = _mm_aesenclast_si128(blocks[lane], last);
}

/* The hash key's powers, from the highest down, as the first block of eight needs the highest. */
static VECTORS void make_powers(const mbedtls_aes_context *aes, __m128i powers[LANES])
{
	for_each_lane(lane)
		powers[lane] = _mm_setzero_si128();
	encrypt(aes, powers);
	powers[LANES - 1] = times_x(reversed(powers[0]));
	for (int lane = LANES - 1; lane--;) {
		struct product sum = { 0 };

		add_product(&sum, powers[lane + 1], powers[LANES - 1]);
		powers[lane] = reduced(&sum);
	}
}

/* As mbedtls_gcm_update(), in place, for whole strides that follow a whole block. */
static VECTORS void update(mbedtls_gcm_context *gcm, unsigned char *data, size_t size)
{
	const mbedtls_aes_context *aes = gcm->cipher_ctx.cipher_ctx;
	const bool encrypts = gcm->mode == MBEDTLS_GCM_ENCRYPT;
	__m128i counter = reversed(_mm_loadu_si128((__m128i *)gcm->y));
	__m128i hash = reversed(_mm_loadu_si128((__m128i *)gcm->buf)), powers[LANES];

	make_powers(aes, powers);
	for (__m128i *at = (__m128i *)data; at < (__m128i *)(data + size); at += LANES) {
		struct product sum = { 0 };
		__m128i pads[LANES];

		for_each_lane(lane) {
			counter = _mm_add_epi32(counter, _mm_set_epi64x(0, 1));
			pads[lane] = reversed(counter);
		}
		encrypt(aes, pads);
		for_each_lane(lane) {
			__m128i in = _mm_loadu_si128(at + lane), out = in ^ pads[lane];
			__m128i hashed = reversed(encrypts ? out : in);

			_mm_storeu_si128(at + lane, out);
			add_product(&sum, lane ? hashed : _mm_xor_si128(hashed, hash),
				    powers[lane]);
		}
		hash = reduced(&sum);
	}
	_mm_storeu_si128((__m128i *)gcm->y, reversed(counter));
	_mm_storeu_si128((__m128i *)gcm->buf, reversed(hash));
	gcm->len += size;
	mbedtls_platform_zeroize(powers, sizeof(powers));
}

int __wrap_mbedtls_gcm_crypt_and_tag(mbedtls_gcm_context *gcm, int mode, size_t size,
				     const unsigned char *iv, size_t iv_size,
				     const unsigned char *header, size_t header_size,
				     const unsigned char *input, unsigned char *output,
				     size_t tag_size, unsigned char *tag)
{
	size_t end, written;
	int error;

	if (size < BLOCK + STRIDE || input != output || !has_instructions())
		return __real_mbedtls_gcm_crypt_and_tag(gcm, mode, size, iv, iv_size, header,
							header_size, input, output, tag_size, tag);
	error = mbedtls_gcm_starts(gcm, mode, iv, iv_size);
	error = error ?: mbedtls_gcm_update_ad(gcm, header, header_size);
	error = error ?: mbedtls_gcm_update(gcm, input, BLOCK, output, BLOCK, &written);
	if (error)
		return error;
	end = size - (size - BLOCK) % STRIDE;
	update(gcm, output + BLOCK, end - BLOCK);
	error = mbedtls_gcm_update(gcm, input + end, size - end, output + end, size - end,
				   &written);
	return error ?: mbedtls_gcm_finish(gcm, NULL, 0, &written, tag, tag_size);
}

int __wrap_mbedtls_gcm_auth_decrypt(mbedtls_gcm_context *gcm, size_t size, const unsigned char *iv,
				    size_t iv_size, const unsigned char *header, size_t header_size,
				    const unsigned char *tag, size_t tag_size,
				    const unsigned char *input, unsigned char *output)
{
	unsigned char found[BLOCK];
	int error = __wrap_mbedtls_gcm_crypt_and_tag(gcm, MBEDTLS_GCM_DECRYPT, size, iv, iv_size,
						     header, header_size, input, output, tag_size,
						     found);

	if (error || !mbedtls_ct_memcmp(tag, found, tag_size))
		return error;
	mbedtls_platform_zeroize(output, size);
	return MBEDTLS_ERR_GCM_AUTH_FAILED;
}
