// SPDX-License-Identifier: BSD-2-Clause
/* tlsproxy's AES-GCM. Wrong would be any result that Mbed TLS's own code does not give. */
#include <mbedtls/gcm.h>
#include <stdlib.h>
#include <string.h>

#include "unit.h"

#define RECORD_MAX (16 * 1024 + 256)
#define TAG_SIZE 16

__typeof__(mbedtls_gcm_crypt_and_tag) __real_mbedtls_gcm_crypt_and_tag;

static unsigned char plain[RECORD_MAX], wanted[RECORD_MAX];

static void scramble(unsigned char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = random();
}

static void check_record(unsigned int key_bits, size_t size)
{
	unsigned char key[32], iv[12], header[20], tag[TAG_SIZE], wanted_tag[TAG_SIZE];
	unsigned char *block = malloc(size + 1), *data = block + 1;
	size_t header_size = size % sizeof(header);
	mbedtls_gcm_context gcm;

	scramble(key, sizeof(key));
	scramble(iv, sizeof(iv));
	scramble(header, sizeof(header));
	scramble(plain, size);
	mbedtls_gcm_init(&gcm);
	assert_false(mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, key, key_bits));
	assert_false(__real_mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, size, iv,
						      sizeof(iv), header, header_size, plain,
						      wanted, TAG_SIZE, wanted_tag));

	memcpy(data, plain, size);
	assert_false(mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, size, iv, sizeof(iv),
					       header, header_size, data, data, TAG_SIZE, tag));
	assert_memory_equal(data, wanted, size);
	assert_memory_equal(tag, wanted_tag, TAG_SIZE);
	assert_false(mbedtls_gcm_auth_decrypt(&gcm, size, iv, sizeof(iv), header, header_size, tag,
					      TAG_SIZE, data, data));
	assert_memory_equal(data, plain, size);

	memcpy(data, wanted, size);
	data[random() % size] ^= 1 << random() % 8;
	assert_int_equal(mbedtls_gcm_auth_decrypt(&gcm, size, iv, sizeof(iv), header, header_size,
						  tag, TAG_SIZE, data, data),
			 MBEDTLS_ERR_GCM_AUTH_FAILED);
	memset(plain, 0, size);
	assert_memory_equal(data, plain, size);
	mbedtls_gcm_free(&gcm);
	free(block);
}

static void records_of_each_size_are_as_the_library_makes_them(UNUSED void **state)
{
	for (unsigned int key_bits = 128; key_bits <= 256; key_bits += 64)
		for (size_t size = 1; size <= RECORD_MAX; size += size < 600 ? 1 : 251)
			check_record(key_bits, size);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_of_each_size_are_as_the_library_makes_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
