// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a file that tar or cpio packed and is not found, or a read out of bounds. */
#include "core/archive.h"
#include "mutate.h"
#include "unit.h"

#define FIFTY "01234567890123456789012345678901234567890123456789"
#define DEEP FIFTY "/" FIFTY "/" FIFTY
#define FILES                                                                        \
	"mkdir -p d " DEEP "; printf A >a; printf B >d/b; ln d/b d/c; : >e; ln e f;" \
	"mkfifo pipe; printf L >" DEEP "/l;"
#define CPIO "find . | LC_ALL=C sort | cpio --quiet --reproducible -o -H "

static const char *const packers[] = {
	FILES "tar -c .",
	FILES "tar -c --format=ustar *",
	FILES "tar -c --format=pax .",
	FILES CPIO "newc",
	FILES CPIO "crc",
};

static char bytes[65536];

/* What a script prints in an empty folder. */
static size_t pack(const char *script)
{
	size_t size;
	FILE *out;

	setenv("SCRIPT", script, 1);
	out = popen("d=$(mktemp -d) && cd $d && eval \"$SCRIPT\" && rm -r $d", "r");
	if (!out)
		abort();
	size = fread(bytes, 1, sizeof(bytes), out);
	assert_int_equal(pclose(out), 0);
	return size;
}

/* " PATH=DATA" for each file, and then the fault. */
static const char *listing(const char *archive_bytes, size_t size)
{
	struct archive archive = { .bytes = archive_bytes, .size = size };
	static char text[4096];
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct file file;

	while (archive_next(&archive, &file)) {
		assert_true(file.data >= archive_bytes &&
			    file.size <= (size_t)(archive_bytes + size - file.data));
		fprintf(out, " %s=", file.path);
		fwrite(file.data, 1, file.size, out);
	}
	fprintf(out, " %s", archive.fault ?: "end");
	fclose(out);
	return text;
}

static void each_format_gives_the_same_files(void **state UNUSED)
{
	static const char *const files[] = { " a=A ", " d/b=B ", " d/c=B ",
					     " e= ",  " f= ",	 (" " DEEP "/l=L ") };

	for (size_t i = 0; i < COUNT_OF(packers); i++) {
		const char *text = listing(bytes, pack(packers[i]));
		size_t length = strlen(" end");

		for (size_t j = 0; j < COUNT_OF(files); j++) {
			if (!strstr(text, files[j]))
				fail_msg("%s gave%s", packers[i], text);
			length += strlen(files[j]) - 1;
		}
		assert_int_equal(strlen(text), length);
	}
}

static void odd_ramdisks_are_named(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "printf 'just text'", " ramdisk=just text end" },
		{ "tar -c -T /dev/null", " end" },
		{ "echo >a; tar -c a | head -c 600", " the archive is cut short" },
		{ ": >a; tar -c a | head -c 512", " a= the archive is cut short" },
		{ ": >a; " CPIO "newc | head -c 230", " a= the archive is cut short" },
		{ ": >a; tar -c a | sed s/a/b/", " the header is damaged" },
		{ ": >a; " CPIO "newc | sed s/0707010/070701x/", " the header is damaged" },
		{ "ln -s a b; tar -c b",
		  " symbolic links are not supported: pack with --dereference" },
		{ "printf A >a; ln -s a b; tar -c --dereference a b", " a=A b=A end" },
		{ "truncate -s 1M a; tar -cS a", " sparse files are not supported" },
		{ ": >a; ln a b; tar -c a b | tail -c +513",
		  " the target of this hard link is missing" },
		{ ": >a; tar -c --transform s/a/$(printf %0512d 0)/ a",
		  " the path is longer than 511 bytes" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_string_equal(listing(bytes, pack(cases[i][0])), cases[i][1]);
}

static void damaged_archives_are_read_within_bounds(void **state UNUSED)
{
	unsigned int seed = 1;

	for (size_t i = 0; i < COUNT_OF(packers); i++) {
		size_t whole = pack(packers[i]), faults = 0;

		for (int round = 0; round < 2000; round++) {
			size_t size = whole;
			char *copy = mutated(bytes, &size, &seed);

			seal_tar_headers(copy, size);
			faults += !strstr(listing(copy, size), " end");
			free(copy);
		}
		assert_in_range(faults, 100, 1900);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_format_gives_the_same_files),
		cmocka_unit_test(odd_ramdisks_are_named),
		cmocka_unit_test(damaged_archives_are_read_within_bounds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
