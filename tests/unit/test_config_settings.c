// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a value that changes or sets anything else, or a config unlike its file's. */
#include "config/syntax.h"
#include "config_checks.h"

#define PICK(array) (array)[below(COUNT_OF(array))]
#define OPTIONS(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define OK(call) assert_int_equal(call, 0)

static struct chaos_error error;
static unsigned int seed;

static size_t below(size_t limit)
{
	return rand_r(&seed) % limit;
}

static void check_like_file(const struct chaos_settings *settings, const char *file)
{
	struct chaos_config *wanted = chaos_config_parse(file, NULL, NULL, NULL);
	struct chaos_config *config = chaos_config_new(settings, &error);
	char *text = chaos_config_format(wanted, NULL);

	if (!config)
		fail_msg("%s", error.message);
	check_same_text(config, text);
	free(text);
	chaos_config_free(config);
	chaos_config_free(wanted);
}

static void check_failure(bool failed, enum chaos_error_code code, const char *start)
{
	assert_true(failed);
	if (error.code != code || strncmp(error.message, start, strlen(start)) != 0)
		fail_msg("got %d <%s>, not %d <%s>", error.code, error.message, code, start);
}

#define CHECK_INVALID(failed, start) check_failure(failed, CHAOS_ERROR_INVALID, start)

/* Many of these are refused alone, or change another's default. */
static void any_order_gives_what_a_file_gives(UNUSED void **state)
{
	const char *pairs[][2] = {
		{ "memory", "64" },  { "maxmem", "48" },       { "vcpus", "2" },
		{ "maxvcpus", "3" }, { "root", "/dev/a" },     { "extra", "a b" },
		{ "cmdline", "c" },  { "type", "pvh" },	       { "baked", "image" },
		{ "userdata", "u" }, { "kernel", "k" },	       { "cpus", "1-2" },
		{ "labels", "a=b" }, { "builder", "generic" },
	};
	int accepted = 0;

	seed = 1;
	for (int round = 0; round < 2000; round++) {
		struct chaos_settings *settings = chaos_settings_new(NULL);
		size_t chosen = below(1 << COUNT_OF(pairs)), left = chosen;
		struct chaos_config *wanted;
		char file[512] = "", *end = file;

		for (size_t i = 0; i < COUNT_OF(pairs); i++)
			if (chosen & 1 << i)
				end += sprintf(end, "%s='%s'\n", pairs[i][0], pairs[i][1]);
		while (left) {
			size_t i = below(COUNT_OF(pairs));

			if (chosen & 1 << i)
				OK(chaos_settings_set(settings, pairs[i][0], pairs[i][1], NULL));
			left &= ~(1UL << i);
		}
		wanted = chaos_config_parse(file, NULL, NULL, NULL);
		if (wanted)
			check_like_file(settings, file);
		else
			assert_null(chaos_config_new(settings, NULL));
		accepted += !!wanted;
		chaos_config_free(wanted);
		chaos_settings_free(settings);
	}
	assert_in_range(accepted, 400, 1600);
}

static const char *const scraps[] = {
	"a",	     "b",
	"/",	     " ",
	"\t",	     "\n",
	",",	     "=",
	";",	     "#",
	"\"",	     "'",
	"\\",	     "[",
	"]",	     "\1",
	"\x7f",	     "\xff",
	"\xc3\xa9",  "\xc2\xa0",
	"\\x41",     "file:",
	",trusted",  ",mtu=99",
	",access=r", "\";memory=8;",
	"\", \"",
};

/* Where a value goes, and the name by which it is read back. */
static const struct target {
	const char *key, *option, *getter, *prefix;
} targets[] = {
	{ "name", NULL, "name", "" },
	{ "kernel", NULL, "kernel", "" },
	{ "extra", NULL, "cmdline", "" },
	{ "labels", NULL, "labels", "k=" },
	{ "conduit_listen", NULL, "conduit_listen", "" },
	{ "vif", "bridge", "vif.bridge", "" },
	{ "vif", "vifname", "vif.vifname", "" },
	{ "vif", "ip", "vif.ip", "::1" },
	{ "vif", "rate", "vif.rate", "1Mb/s" },
	{ "disk", "target", "disk.target", "" },
	{ "disk", "vdev", "disk.vdev", "xvd" },
};

static void check_only_change(const struct chaos_config *config, const struct chaos_config *plain,
			      const struct target *target, const char *value)
{
	static const char *const others[] = { "memory", "vif",	       "vif.mtu",
					      "disk",	"disk.access", "ramdisk" };
	const char *got = chaos_config_get_string(config, target->getter, 0);

	/* As in a file, a conduit's name loses the blanks around it. */
	if (strcmp(target->key, "conduit_listen") != 0)
		assert_string_equal(got, value);
	assert_null(chaos_config_get_string(config, target->getter, 1));
	for (size_t i = 0; i < COUNT_OF(others); i++) {
		assert_int_equal(chaos_config_get_number(config, others[i], 0),
				 chaos_config_get_number(plain, others[i], 0));
		assert_ptr_equal(chaos_config_get_string(config, others[i], 0),
				 chaos_config_get_string(plain, others[i], 0));
	}
	check_round_trip(config);
}

static void hostile_values_are_kept_whole_or_refused(UNUSED void **state)
{
	struct chaos_settings *model =
		chaos_settings_parse("vif=[''];disk=['/a,,xvda']", NULL, NULL);
	struct chaos_config *plain = chaos_config_new(model, NULL);
	int accepted[COUNT_OF(targets)] = { 0 };

	seed = 2;
	for (int round = 0; round < 12000; round++) {
		struct chaos_settings *settings = chaos_settings_copy(model, NULL);
		const struct target *target = &PICK(targets);
		struct chaos_config *config = NULL;
		char value[128], *end = stpcpy(value, target->prefix);
		int result;

		for (size_t count = below(4) + !*target->prefix; count; count--)
			end = stpcpy(end, PICK(scraps));
		if (target->option)
			result = chaos_settings_set_option(settings, target->key, 0, target->option,
							   value, NULL);
		else
			result = chaos_settings_set(settings, target->key, value, NULL);
		config = result ? NULL : chaos_config_new(settings, NULL);
		if (config)
			check_only_change(config, plain, target, value);
		accepted[target - targets] += !!config;
		chaos_config_free(config);
		chaos_settings_free(settings);
	}
	for (size_t i = 0; i < COUNT_OF(targets); i++)
		assert_true(accepted[i] >= 10);
	chaos_config_free(plain);
	chaos_settings_free(model);
}

static void a_file_is_changed_and_its_copy_is_not(UNUSED void **state)
{
	const char *file = "memory=8;vif='mac=,bridge=a,mtu=99';disk=['/a,,xvda'];labels=''";
	struct chaos_settings *first = chaos_settings_parse(file, "web.cfg", NULL);
	struct chaos_settings *settings = chaos_settings_copy(first, NULL);

	OK(chaos_settings_set(settings, "memory", "1G", NULL));
	OK(chaos_settings_set_option(settings, "vif", 0, "mac", "02:00:00:00:00:01", NULL));
	OK(chaos_settings_set_option(settings, "vif", 0, "mtu", NULL, NULL));
	OK(chaos_settings_set_option(settings, "disk", 0, "target", "/b,c,", NULL));
	OK(chaos_settings_add_device(settings, "vif", NULL, NULL));
	OK(chaos_settings_add_device(settings, "disk", OPTIONS("target", "phy:d", "vdev", "xvdb"),
				     NULL));
	OK(chaos_settings_add(settings, "labels", "a=b", NULL));
	OK(chaos_settings_add(settings, "labels", "c=d", NULL));
	for (int i = 0; i < 2 * SYNTAX_SETTINGS_MAX; i++)
		OK(chaos_settings_set(settings, "name", i % 2 ? NULL : "web", NULL));
	check_like_file(first, file);
	chaos_settings_free(first);
	first = chaos_settings_copy(settings, NULL);
	chaos_settings_free(settings);
	check_like_file(first,
			"memory=1024;vif=['mac=2:0:0:0:0:1,bridge=a',''];labels=['a=b','c=d']\n"
			"disk=['vdev=xvda,target=/b,c,,','vdev=xvdb,target=phy:d']");

	OK(chaos_settings_set_option(first, "disk", 0, "vdev", "z", NULL));
	CHECK_INVALID(!chaos_config_new(first, &error), "web.cfg:1: disk vdev \"z\"");
	chaos_settings_free(first);
}

static void a_container_has_its_default_vif_unless_the_list_is_empty(UNUSED void **state)
{
	struct chaos_settings *settings =
		chaos_settings_parse("image='a';vif='mtu=99'", NULL, NULL);

	OK(chaos_settings_set(settings, "vif", NULL, NULL));
	check_like_file(settings, "image='a';vif=['network=default']");
	OK(chaos_settings_set(settings, "vif", "", NULL));
	check_like_file(settings, "image='a';vif=[]");
	OK(chaos_settings_add_device(settings, "vif", OPTIONS("bridge", "b"), NULL));
	check_like_file(settings, "image='a';vif=['bridge=b']");
	chaos_settings_free(settings);
}

static void relative_paths_start_from_the_directory(UNUSED void **state)
{
	const char *file = "kernel='k';ramdisk='/r';disk=['../d,,xvda']";
	struct chaos_settings *settings = chaos_settings_parse(file, NULL, NULL), *copy;

	OK(chaos_settings_set_directory(settings, "/srv/", NULL));
	copy = chaos_settings_copy(settings, NULL);
	check_like_file(copy, "kernel='/srv/k';ramdisk='/r';disk=['/srv/../d,,xvda']");
	OK(chaos_settings_set_directory(copy, " a", NULL));
	check_like_file(copy, "kernel='./ a/k';ramdisk='/r';disk=['./ a/../d,,xvda']");
	OK(chaos_settings_set_directory(copy, "/a,access=r", NULL));
	CHECK_INVALID(!chaos_config_new(copy, &error), "the disk path \"/a,access=r/../d\"");
	OK(chaos_settings_set_directory(copy, NULL, NULL));
	check_like_file(copy, file);
	chaos_settings_free(copy);
	chaos_settings_free(settings);
}

static void a_refusal_names_its_cause_and_changes_nothing(UNUSED void **state)
{
	struct chaos_settings *it = chaos_settings_parse("cpus='1';vif=''", NULL, NULL);

	CHECK_INVALID(chaos_settings_set(it, "memroy", "1", &error), "unknown key \"memroy\" (did");
	CHECK_INVALID(chaos_settings_set(it, "name='a';memory", "1", &error), "unknown key");
	CHECK_INVALID(chaos_settings_set(it, "vif", "bridge=a", &error), "vif lists devices");
	CHECK_INVALID(chaos_settings_add(it, "disk", "/a,,xvda", &error), "\"disk\" is not a list");
	CHECK_INVALID(chaos_settings_add(it, "cpus", "2", &error), "cannot add a list to cpus");
	CHECK_INVALID(chaos_settings_add_device(it, "labels", NULL, &error), "\"labels\" is not a");
	CHECK_INVALID(chaos_settings_add_device(it, "vif", OPTIONS("mtu", "99", "mac"), &error),
		      "vif option mac has no value");
	CHECK_INVALID(chaos_settings_add_device(it, "disk", OPTIONS("vdev=a", "b"), &error),
		      "unknown disk option");
	check_failure(chaos_settings_set(it, "bios", "ovmf", &error), CHAOS_ERROR_UNSUPPORTED,
		      "bios is not supported");
	check_failure(chaos_settings_set_option(it, "vif", 0, "mtu", "99", &error),
		      CHAOS_ERROR_NOT_FOUND, "there is no vif at index 0");
	check_failure(!chaos_settings_load("/nowhere.cfg", &error), CHAOS_ERROR_NOT_FOUND,
		      "cannot open /nowhere.cfg");
	check_like_file(it, "cpus='1'");

	OK(chaos_settings_add_device(it, "vif", OPTIONS("brigde", "a"), NULL));
	CHECK_INVALID(!chaos_config_new(it, &error), "unknown vif option \"brigde\" (did");
	chaos_settings_free(it);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_order_gives_what_a_file_gives),
		cmocka_unit_test(hostile_values_are_kept_whole_or_refused),
		cmocka_unit_test(a_file_is_changed_and_its_copy_is_not),
		cmocka_unit_test(a_container_has_its_default_vif_unless_the_list_is_empty),
		cmocka_unit_test(relative_paths_start_from_the_directory),
		cmocka_unit_test(a_refusal_names_its_cause_and_changes_nothing),
	};

	return cmocka_run_group_tests_name("config settings", tests, NULL, NULL);
}
