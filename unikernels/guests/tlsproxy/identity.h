/* SPDX-License-Identifier: BSD-2-Clause */
/* The server's key and certificates, from PEM text. No fault quotes any of that text. */
#ifndef TLSPROXY_IDENTITY_H
#define TLSPROXY_IDENTITY_H

#include <mbedtls/x509_crt.h>

#include "core/base.h"

/* Zeroed, it is empty. */
struct identity {
	mbedtls_pk_context key;
	mbedtls_x509_crt chain;
	unsigned int certificates;
	char fault[160];
};

/* Take one file's key and certificates, in order. All else in it is skipped. */
bool identity_add(struct identity *identity, const char *text, size_t size);

/* Whether a server can work with what was added. */
bool identity_check(struct identity *identity);

/* "has expired" or "is not valid yet", or NULL. The time is in seconds since 1970. */
const char *identity_date_fault(const mbedtls_x509_crt *certificate, uint64_t now);

#endif /* TLSPROXY_IDENTITY_H */
