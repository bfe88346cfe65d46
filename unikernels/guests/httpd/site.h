/* SPDX-License-Identifier: BSD-2-Clause */
/* The files that are served, by path. */
#ifndef HTTPD_SITE_H
#define HTTPD_SITE_H

#include "core/archive.h"
#include "core/span.h"

#define INDEX_FILE "index.html"

struct page {
	struct page *next;
	struct span content;
	const char *type;
	char path[];
};

struct site {
	struct page **buckets;
	size_t bucket_count;
};

/* These two return false if memory runs out. A later file hides one with the same path. */
bool site_init(struct site *site, size_t file_count);
bool site_add(struct site *site, const char *path, struct span content);

const struct page *site_find(const struct site *site, const char *path);

#endif /* HTTPD_SITE_H */
