// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if tlsproxy refused a good key, or did not say what ails a bad one. */
#include "unit.h"

#include <sys/random.h>

#include "guests/tlsproxy/identity.h"

static struct identity identity;
static char text[64 * 1024];

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context UNUSED,
					     uint8_t *bytes, size_t size, size_t *length)
{
	*length = getrandom(bytes, size, 0);
	return PSA_SUCCESS;
}

/* Join the files with those names, and return their size. */
static size_t read_files(const char *names)
{
	char name[64], path[256];
	size_t size = 0;

	for (int used; sscanf(names, "%63s%n", name, &used) == 1; names += used) {
		FILE *file;

		snprintf(path, sizeof(path), TEST_KEYS "/%s", name);
		file = fopen(path, "r");
		if (!file)
			abort();
		size += fread(text + size, 1, sizeof(text) - size, file);
		fclose(file);
	}
	return size;
}

static bool load(size_t size)
{
	mbedtls_pk_free(&identity.key);
	mbedtls_x509_crt_free(&identity.chain);
	memset(&identity, 0, sizeof(identity));
	return identity_add(&identity, text, size) && identity_check(&identity);
}

static void each_form_is_taken_or_has_its_fault(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "ecdsa.key ecdsa.crt middle.crt root.crt", "" },
		{ "rsa.crt middle.crt rsa.key", "" },
		{ "rsa-traditional.key rsa.crt", "" },
		{ "ecdsa-traditional.key ecdsa.crt", "" },
		{ "p384.key p384.crt", "" },
		{ "", "no private key" },
		{ "ecdsa.crt der.key", "no private key in PEM form" },
		{ "ecdsa.key", "no certificate" },
		{ "ecdsa.key rsa.key ecdsa.crt", "more than one private key" },
		{ "encrypted.key ecdsa.crt", "is encrypted" },
		{ "encrypted-traditional.key rsa.crt", "is encrypted" },
		{ "ecdsa.key rsa.crt", "does not match" },
		{ "ecdsa.key root.crt", "does not match" },
		{ "ecdsa.key middle.crt ecdsa.crt", "belongs to certificate 2" },
		{ "ed25519.key ed25519.crt", "not RSA, or ECDSA" },
		{ "koblitz.key koblitz.crt", "not RSA, or ECDSA" },
		{ "ecdsa.key ecdsa.crt ed25519.crt", "certificate 2 has a key or signature that" },
		{ "short.key short.crt", "1024 bits" },
		{ "client.key client.crt", "lacks serverAuth" },
		{ "unsigning.key unsigning.crt", "lacks digitalSignature" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		if (load(read_files(cases[i][0])) != !*cases[i][1] ||
		    !strstr(identity.fault, cases[i][1]))
			fail_msg("%s: \"%s\"", cases[i][0], identity.fault);
}

static void damage_and_length_have_their_faults(void **state UNUSED)
{
	size_t one = read_files("ecdsa.crt"), size = read_files("ecdsa.crt ecdsa.key");

	assert_false(load(size - 40));
	assert_string_equal(identity.fault, "a PRIVATE KEY is cut short: it has no END line");
	text[one + 30] = '!';
	assert_false(load(size));
	assert_non_null(strstr(identity.fault, "the private key is damaged"));
	text[30] = '!';
	assert_false(load(size));
	assert_non_null(strstr(identity.fault, "certificate 1 is damaged"));

	for (size = read_files("ecdsa.crt ecdsa.key"); size < 30000; size += one)
		memcpy(text + size, text, one);
	assert_false(load(size));
	assert_non_null(strstr(identity.fault, "at most 16000 fit"));
}

static void dates_are_read_to_the_second(void **state UNUSED)
{
	const uint64_t from = 1582977600, to = 1609459200;

	assert_true(load(read_files("expired.key expired.crt")));
	assert_string_equal(identity_date_fault(&identity.chain, from - 61), "is not valid yet");
	assert_null(identity_date_fault(&identity.chain, from - 60));
	assert_null(identity_date_fault(&identity.chain, to));
	assert_string_equal(identity_date_fault(&identity.chain, to + 1), "has expired");
}

static void mutated_file_loads_or_has_a_fault(void **state UNUSED)
{
	unsigned int seed = 1;

	for (int round = 0; round < 300; round++) {
		size_t size = read_files("ecdsa.pem");
		size_t at = size * rand_r(&seed) / RAND_MAX;

		text[at] = round % 2 ? 'A' + rand_r(&seed) % 26 : rand_r(&seed);
		assert_true(load(round % 4 ? size : at) == !*identity.fault);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_form_is_taken_or_has_its_fault),
		cmocka_unit_test(damage_and_length_have_their_faults),
		cmocka_unit_test(dates_are_read_to_the_second),
		cmocka_unit_test(mutated_file_loads_or_has_a_fault),
	};

	return psa_crypto_init() || cmocka_run_group_tests(tests, NULL, NULL);
}
