// SPDX-License-Identifier: BSD-2-Clause
#include "oci.h"

bool path_clean(const char *path, char clean[PATH_MAX])
{
	size_t used = 0;

	if (strlen(path) > PATH_BYTES_MAX)
		refuse("%.200s: the name is too long", path);
	for (size_t length; *path; path += length + (path[length] == '/')) {
		length = strcspn(path, "/");
		if (length == 2 && !strncmp(path, "..", 2)) {
			const char *slash = memrchr(clean, '/', used);

			if (!used)
				return false;
			used = slash ? slash - clean : 0;
		} else if (length > 1 || (length && *path != '.')) {
			if (used)
				clean[used++] = '/';
			memcpy(clean + used, path, length);
			used += length;
		}
	}
	clean[used] = '\0';
	return true;
}
