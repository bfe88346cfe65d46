// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a file of a unikernel's ramdisk that lies outside it, a path without an end,
 * or a listing that never ends.
 *
 * The input is the ramdisk. Its tar headers are given valid checksums.
 */
#include "core/archive.h"

#include "../unit/mutate.h"
#include "fuzz.h"

bool fuzz_target(struct bytes input)
{
	char *bytes = copy_of(input);
	struct archive archive = { .bytes = bytes, .size = input.size };
	size_t count = 0;
	struct file file;

	seal_tar_headers(bytes, input.size);
	while (archive_next(&archive, &file)) {
		check(++count <= input.size && !archive.fault);
		check(file.data >= bytes && file.data <= bytes + input.size);
		check(file.size <= (size_t)(bytes + input.size - file.data));
		check(memchr(file.path, '\0', sizeof(file.path)));
		check(*file.path != '/' && !starts_with(file.path, "./"));
	}
	check(memchr(file.path, '\0', sizeof(file.path)));
	check(!archive.fault || (*archive.fault && archive_format(&archive)));
	free(bytes);
	return count > 1 && !archive.fault;
}
