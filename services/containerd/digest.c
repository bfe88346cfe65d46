// SPDX-License-Identifier: BSD-2-Clause
#include <sys/stat.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "shim.h"

struct short_text digest_text(const char *text)
{
	XXH128_hash_t hash = XXH3_128bits(text, strlen(text));

	return short_text("%016jx%016jx", (uintmax_t)hash.high64, (uintmax_t)hash.low64);
}

int digest_files(struct short_text *digest, const char *paths)
{
	cleanup_free char *copy = text_new("%s", paths), *facts = text_new("%s", paths);
	struct stat status;

	for (char *rest = copy, *path; (path = strsep(&rest, ":"));) {
		cleanup_free char *earlier = NULL;

		if (stat(path, &status))
			return -1;
		earlier = facts;
		facts = text_new("%s:%ju,%jd.%ld", earlier, (uintmax_t)status.st_ino,
				 (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
	}
	*digest = digest_text(facts);
	return 0;
}
