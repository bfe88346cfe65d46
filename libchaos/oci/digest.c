// SPDX-License-Identifier: BSD-2-Clause
#include "oci.h"

#define PREFIX_LENGTH strlen("sha256:")

static bool is_digest(const char *text, const char *prefix, size_t digits)
{
	return !strncmp(text, prefix, PREFIX_LENGTH) && strlen(text) == PREFIX_LENGTH + digits &&
	       strspn(text + PREFIX_LENGTH, "0123456789abcdef") == digits;
}

const char *digest_check(const char *text)
{
	if (!is_digest(text, "sha256:", 64) && !is_digest(text, "sha512:", 128))
		refuse("\"%.80s\" is not a SHA-256 or SHA-512 digest", text);
	return text + PREFIX_LENGTH;
}

EVP_MD_CTX *digest_start(const char *like)
{
	EVP_MD_CTX *context = need(EVP_MD_CTX_new());

	if (!EVP_DigestInit(context, strncmp(like, "sha512", 6) != 0 ? EVP_sha256() : EVP_sha512()))
		die(CHAOS_ERROR_SYSTEM, "OpenSSL cannot compute a digest");
	return context;
}

struct digest digest_finish(EVP_MD_CTX *context)
{
	unsigned char bytes[EVP_MAX_MD_SIZE];
	struct digest digest;
	unsigned int size = 0;

	EVP_DigestFinal(context, bytes, &size);
	EVP_MD_CTX_free(context);
	snprintf(digest.text, sizeof(digest.text), "sha%u:", 8 * size);
	for (size_t i = 0; i < size; i++)
		snprintf(digest.text + PREFIX_LENGTH + 2 * i, 3, "%02x", bytes[i]);
	return digest;
}

struct digest digest_of(const char *like, const void *data, size_t size)
{
	EVP_MD_CTX *context = digest_start(like);

	EVP_DigestUpdate(context, data, size);
	return digest_finish(context);
}
