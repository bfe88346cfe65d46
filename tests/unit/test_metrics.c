// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a line that Prometheus refuses, two series alike, or a path that breaks out. */
#include "../../chaosd/metrics.h"
#include "unit.h"

#include <regex.h>

#define NAME "[a-z_]+"
#define LABEL NAME "=\"([^\"\\\\]|\\\\[\"\\\\n])*\""
#define COMMENT "# HELP " NAME " [^\\\\]+|# TYPE " NAME " (counter|gauge|histogram)"
#define SAMPLE NAME "(\\{" LABEL "(," LABEL ")*\\})? [0-9]+(\\.[0-9]+)?"

/* Each family is announced once, right before its samples, and no series comes twice. */
static void check_format(const char *text)
{
	char *copy = strdup(text), *rest = copy, *seen[256], *line;
	const char *family = "none";
	size_t count = 0;
	regex_t grammar;

	assert_int_equal(regcomp(&grammar, "^(" COMMENT "|" SAMPLE ")$", REG_EXTENDED), 0);
	while ((line = strsep(&rest, "\n")) && rest) {
		if (regexec(&grammar, line, 0, NULL, 0))
			fail_msg("malformed: %s", line);
		*strrchr(line, ' ') = '\0';
		if (!strncmp(line, "# TYPE ", 7))
			family = line + 7;
		else if (*line != '#')
			assert_int_equal(strncmp(line, family, strlen(family)), 0);
		for (size_t i = 0; i < count; i++)
			assert_string_not_equal(seen[i], line);
		assert_true(count < COUNT_OF(seen));
		seen[count++] = line;
	}
	assert_string_equal(line, "");
	regfree(&grammar);
	free(copy);
}

/* `wanted` ends with NULL. */
static void check(const struct counters *counters, const struct pool_report *pools, size_t count,
		  const char *const *wanted)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	assert_int_equal(metrics_print(out, counters, pools, count), 0);
	fclose(out);
	check_format(text);
	for (; *wanted; wanted++)
		if (!strstr(text, *wanted))
			fail_msg("no %s in:\n%s", *wanted, text);
	free(text);
}

static void buckets_add_up_and_include_their_bounds(void **state UNUSED)
{
	static const uint64_t times_ns[] = { 0, 250000, 250001, 5000000000, 5000000001 };
	struct counters counters = { 0 };

	for (size_t i = 0; i < COUNT_OF(times_ns); i++)
		latencies_add(&counters.creates[CHAOS_SHELL_IMAGE], times_ns[i]);
	check(&counters, NULL, 0,
	      (const char *[]){ "\"image\",le=\"0.00025\"} 2\n", "\"image\",le=\"0.0005\"} 3\n",
				"\"image\",le=\"1\"} 3\n", "\"image\",le=\"5\"} 4\n",
				"\"image\",le=\"+Inf\"} 5\n", "_count{shell=\"image\"} 5\n",
				"_sum{shell=\"image\"} 10.000500002\n",
				"_count{shell=\"none\"} 0\n", NULL });
}

static void pools_differ_in_their_labels_and_text_stays_text(void **state UNUSED)
{
	static const struct pool_report pools[] = {
		{ { .target = 3, .ready = 2, .hits = 7 }, "kernel = '/\"} 1 \\\\n ü%s'" },
		{ .config = "memory = 8" },
		{ .config = "memory = 8; type = 'pvh'" },
		{ .config = "memory = 8; maxmem = 9" },
		{ .config = "memory = 8; maxvcpus = 2" },
		{ .config = "baked = 'a'" },
		{ .config = "baked = '\"'" },
		{ .config = "baked = 'a'; vif = [ 'bridge=b' ]" },
		{ .config = "kernel = '/k'" },
		{ .config = "kernel = '/k'; ramdisk = '/\"'" },
		{ .config = "kernel = '/k'; store = 'noxs'" },
		{ .config = "kernel = '/k'; vif = [ 'script=vif-route' ]" },
		{ .config = "kernel = '/k'; vif = [ 'isolated=0' ]" },
		{ .config = "kernel = '/k'; vif = [ 'isolated=1' ]" },
		{ .config = "kernel = '/k'; vif = [ 'bridge=a\"b' ]" },
		{ .config = "kernel = '/k'; vif = [ 'bridge=a\"', 'bridge=b' ]" },
	};

	check(&(struct counters){ 0 }, pools, COUNT_OF(pools),
	      (const char *[]){ "kernel=\"/\\\"} 1 \\\\n ü%s\",", "bridges=\"\"} 7\n", NULL });
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(buckets_add_up_and_include_their_bounds),
		cmocka_unit_test(pools_differ_in_their_labels_and_text_stays_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
