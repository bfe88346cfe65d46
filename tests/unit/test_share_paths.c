// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a link that a guest made decided what it gets at its next start. */
#include <sys/stat.h>
#include <unistd.h>

#include "device/share.h"
#include "ninep_client.h"

/* Returns the refusal, or "". The guest may write in "share", as the first item says. */
static const char *judge(const char *text, bool is_from_peer)
{
	static struct chaos_error error;
	cleanup_config struct chaos_config *config = config_parse_file(text, "test", NULL, NULL);
	const char *path = config->shares[config->share_count - 1].path;
	cleanup_close int fd = -1;
	struct stat wanted = { 0 }, got = { 0 };

	if (shares_check_others(config, &error))
		return error.message;
	fd = share_open(config, path, is_from_peer, &error);
	if (fd < 0)
		return error.message;
	assert_false(stat(path, &wanted) || fstat(fd, &got));
	assert_int_equal(got.st_ino, wanted.st_ino);
	return "";
}

static void test_paths_through_a_writable_share(UNUSED void **state)
{
	static const struct {
		const char *text, *refusal;
		bool is_from_peer;
	} cases[] = {
		{ "p9 = ['tag=a,path=share', 'tag=b,path=./share//d/']", .refusal = "" },
		{ "p9 = ['tag=a,path=share', 'tag=b,path=alias/d']", .refusal = "" },
		{ "p9 = ['tag=a,path=share', 'tag=b,path=share/../secret']", .refusal = "" },
		{ "p9 = ['tag=a,path=share,access=ro', 'tag=b,path=share/out,access=ro']",
		  .refusal = "" },
		{ "p9 = ['tag=a,path=share', 'tag=b,path=share/out,access=ro']",
		  .refusal = "in share \"a\"" },
		{ "p9 = ['tag=a,path=alias', 'tag=b,path=through,access=ro']",
		  .refusal = "in share \"a\"" },
		{ "p9 = ['tag=a,path=share', 'tag=b,path=share/d/..']",
		  .refusal = "in share \"a\"" },
		{ "p9 = 'tag=a,path=loop'", .refusal = "Too many levels" },
		{ "p9 = 'tag=a,path=absent'", .refusal = "No such file" },
		{ "p9 = 'tag=a,path=share/d'", "", true },
		{ "p9 = 'tag=a,path=alias'", "another host", true },
		{ "p9 = 'tag=a,path=share/..'", "another host", true },
		{ "p9 = 'tag=a,path=share'; kernel = 'secret'", .refusal = "" },
		{ "p9 = 'tag=a,path=share,access=ro'; kernel = 'share/k'", .refusal = "" },
		{ "p9 = 'tag=a,path=share'; ramdisk = 'alias/absent'", .refusal = "the ramdisk" },
		{ "p9 = 'tag=a,path=share'; disk = 'through,,xvda'", .refusal = "a disk" },
	};

	assert_false(mkdir("share/d", 0755) || symlink("..", "share/out") ||
		     symlink("share", "alias") || symlink("alias/out", "through") ||
		     symlink("loop", "loop"));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *got = judge(cases[i].text, cases[i].is_from_peer);

		if (*cases[i].refusal ? !strstr(got, cases[i].refusal) : *got)
			fail_msg("%s\ngave: %s", cases[i].text, got);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { ninep_test(test_paths_through_a_writable_share) };

	return cmocka_run_group_tests_name("share paths", tests, NULL, NULL);
}
