// SPDX-License-Identifier: BSD-2-Clause
#include "guests/tlsproxy/identity.h"

#include <stdlib.h>

#include <mbedtls/oid.h>
#include <mbedtls/psa_util.h>
#include <mbedtls/ssl.h>

#include "core/format.h"
#include "core/span.h"

#define MIN_RSA_BITS 2048
#define KEY_KINDS "RSA, or ECDSA on the named curve P-256, P-384 or P-521"
/* The chain goes in one record, with a few bytes more for each certificate. */
#define MAX_CHAIN_SIZE (MBEDTLS_SSL_OUT_CONTENT_LEN - 384)
#define CERTIFICATE_OVERHEAD 5

#define refuse(identity, ...) \
	(format_text((identity)->fault, sizeof((identity)->fault), __VA_ARGS__), false)

/* Mbed TLS adds a general code, in these bits, to a specific one. */
static int general(int error)
{
	return -(-error & 0x7f80);
}

static bool has_key(const struct identity *identity)
{
	return mbedtls_pk_get_type(&identity->key) != MBEDTLS_PK_NONE;
}

static bool add_encrypted_key(struct identity *identity, const char *pem)
{
	(void)pem;
	return refuse(identity, "the private key is encrypted: decrypt it with openssl pkey");
}

static bool add_key(struct identity *identity, const char *pem)
{
	int error;

	if (strstr(pem, "Proc-Type: 4,ENCRYPTED"))
		return add_encrypted_key(identity, pem);
	if (has_key(identity))
		return refuse(identity, "there is more than one private key");
	error = mbedtls_pk_parse_key(&identity->key, (const uint8_t *)pem, strlen(pem) + 1, NULL, 0,
				     mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
	if (general(error) == MBEDTLS_ERR_PK_UNKNOWN_PK_ALG ||
	    general(error) == MBEDTLS_ERR_PK_UNKNOWN_NAMED_CURVE ||
	    general(error) == MBEDTLS_ERR_PK_FEATURE_UNAVAILABLE)
		return refuse(identity, "the private key is not " KEY_KINDS);
	if (error)
		return refuse(identity,
			      "the private key is damaged, or not " KEY_KINDS " (error -0x%04x)",
			      -error);
	return true;
}

static bool add_certificate(struct identity *identity, const char *pem)
{
	int error = mbedtls_x509_crt_parse(&identity->chain, (const uint8_t *)pem, strlen(pem) + 1);
	unsigned int number = ++identity->certificates;

	if (general(error) == MBEDTLS_ERR_X509_UNKNOWN_SIG_ALG ||
	    general(error) == MBEDTLS_ERR_PK_UNKNOWN_PK_ALG ||
	    general(error) == MBEDTLS_ERR_PK_UNKNOWN_NAMED_CURVE)
		return refuse(identity,
			      "certificate %u has a key or signature that is not " KEY_KINDS,
			      number);
	if (error)
		return refuse(identity, "certificate %u is damaged (error -0x%04x)", number,
			      -error);
	return true;
}

static const struct block {
	const char *label;
	bool (*add)(struct identity *identity, const char *pem);
} blocks[] = {
	{ "CERTIFICATE", add_certificate },
	{ "PRIVATE KEY", add_key },
	{ "RSA PRIVATE KEY", add_key },
	{ "EC PRIVATE KEY", add_key },
	{ "DSA PRIVATE KEY", add_key },
	{ "OPENSSH PRIVATE KEY", add_key },
	{ "ENCRYPTED PRIVATE KEY", add_encrypted_key },
};

static const struct block *block_at(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++) {
		struct span rest = { text, (int)strnlen(text, 64) };

		if (span_take(&rest, "-----BEGIN ") && span_take(&rest, blocks[i].label) &&
		    span_take(&rest, "-----"))
			return &blocks[i];
	}
	return NULL;
}

static bool add_blocks(struct identity *identity, char *text)
{
	for (char *at = strstr(text, "-----BEGIN "), *next; at; at = next) {
		const struct block *block = block_at(at);

		next = strstr(at + 1, "-----BEGIN ");
		if (!block)
			continue;
		if (next)
			*next = '\0';
		if (!strstr(at, "-----END "))
			return refuse(identity, "a %s is cut short: it has no END line",
				      block->label);
		if (!block->add(identity, at))
			return false;
		if (next)
			*next = '-';
	}
	return true;
}

bool identity_add(struct identity *identity, const char *text, size_t size)
{
	char *copy = calloc(1, size + 1);
	bool added;

	if (!copy)
		return refuse(identity, "a file of %lu bytes is too large for this guest", size);
	memcpy(copy, text, size);
	added = add_blocks(identity, copy);
	mbedtls_platform_zeroize(copy, size);
	free(copy);
	return added;
}

static bool check_pair(struct identity *identity)
{
	unsigned int number = 1;

	for (const mbedtls_x509_crt *at = &identity->chain; at; at = at->next, number++) {
		if (mbedtls_pk_check_pair(&at->pk, &identity->key, mbedtls_psa_get_random,
					  MBEDTLS_PSA_RANDOM_STATE))
			continue;
		return number == 1 ||
		       refuse(identity,
			      "the private key belongs to certificate %u: put that one first",
			      number);
	}
	return refuse(identity, "the private key does not match the certificate");
}

bool identity_check(struct identity *identity)
{
	const mbedtls_x509_crt *leaf = &identity->chain;
	size_t bits = mbedtls_pk_get_bitlen(&identity->key), size = 0;

	if (!has_key(identity))
		return refuse(identity, "there is no private key in PEM form");
	if (!identity->certificates)
		return refuse(identity, "there is no certificate in PEM form");
	if (mbedtls_pk_get_type(&identity->key) == MBEDTLS_PK_RSA && bits < MIN_RSA_BITS)
		return refuse(identity, "the RSA key has %lu bits, and needs at least %u", bits,
			      MIN_RSA_BITS);
	if (!check_pair(identity))
		return false;
	if (mbedtls_x509_crt_check_key_usage(leaf, MBEDTLS_X509_KU_DIGITAL_SIGNATURE))
		return refuse(identity, "the certificate's key usage lacks digitalSignature");
	if (mbedtls_x509_crt_check_extended_key_usage(leaf, MBEDTLS_OID_SERVER_AUTH,
						      MBEDTLS_OID_SIZE(MBEDTLS_OID_SERVER_AUTH)))
		return refuse(identity, "the certificate's extended key usage lacks serverAuth");
	for (const mbedtls_x509_crt *at = leaf; at; at = at->next)
		size += at->raw.len + CERTIFICATE_OVERHEAD;
	if (size > MAX_CHAIN_SIZE)
		return refuse(identity, "the certificates take %lu bytes, and at most %u fit", size,
			      MAX_CHAIN_SIZE);
	return true;
}

/* Years start in March here, which puts the leap day last. */
static int64_t seconds_of(const mbedtls_x509_time *time)
{
	int64_t year = time->year - (time->mon <= 2), month = (time->mon + 9) % 12;
	int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 +
		       time->day - 719469;

	return ((days * 24 + time->hour) * 60 + time->min) * 60 + time->sec;
}

const char *identity_date_fault(const mbedtls_x509_crt *certificate, uint64_t now)
{
	/* Clocks differ a little, and a certificate may have been made just now. */
	if ((int64_t)now + 60 < seconds_of(&certificate->valid_from))
		return "is not valid yet";
	return (int64_t)now > seconds_of(&certificate->valid_to) ? "has expired" : NULL;
}
