/* SPDX-License-Identifier: BSD-2-Clause */
/* What a complete request is answered with. */
#ifndef HTTPD_RESPONSE_H
#define HTTPD_RESPONSE_H

#include "request.h"
#include "site.h"

struct response {
	struct span head; /* in `buffer` */
	struct span body; /* never changes */
	char buffer[REQUEST_MAX_TARGET + 512];
};

/* The time is in seconds since 1970. */
void response_make(struct response *response, const struct site *site,
		   const struct request *request, uint64_t now);

#endif /* HTTPD_RESPONSE_H */
