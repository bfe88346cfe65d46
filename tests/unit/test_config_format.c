// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a config that changes on its way through text, or input that crashes or leaks. */
#include <glob.h>

#include "base/text.h"
#include "config_checks.h"

#define PICK(array) (array)[below(COUNT_OF(array))]

static unsigned int seed;

static size_t below(size_t limit)
{
	return rand_r(&seed) % limit;
}

/* Whatever the input, the result is a config that round-trips or one printable line. */
static bool try(const char *text, const char *const *overrides)
{
	struct chaos_error error = NO_ERROR_YET;
	struct chaos_config *config = chaos_config_parse(text, "web.cfg", overrides, &error);
	bool accepted = config;

	if (accepted)
		check_round_trip(config);
	else if (!text_is_printable(error.message) ||
		 (strncmp(error.message, "web.cfg:", 8) != 0 &&
		  strncmp(error.message, "argument '", 10) != 0))
		fail_msg("bad message <%s> for <%s>", error.message, text);
	chaos_config_free(config);
	return accepted;
}

static const char *const scraps[] = {
	"a",	    "Z",	"7",	    "0",       "/",	" ",	 "\t", "\n",   "\r",
	",",	    ",,",	"=",	    "+=",      ";",	"#",	 "\"", "'",    "\\",
	"[",	    "]",	":",	    "-",       "^",	"@",	 "\1", "\x7f", "\\x",
	"\xc3\xa9", "\xc2\xa0", "\xc2\x85", "target=", "file:", "cdrom",
};

/* Each "*" becomes a few scraps, each "%" a digit, and each "?" a letter. */
static const char *const patterns[] = {
	"name=n*",
	"kernel=/*",
	"ramdisk=/*",
	"cmdline=c*",
	"root=r*",
	"extra+=e*",
	"uuid=%%%%%%%A-%%%%-%%%%-%%%%-%%%%%%%%%%%%",
	"type=pvh",
	"store=xenstore",
	"memory=1%%",
	"maxmem=1%G",
	"vcpus=2",
	"maxvcpus=1%",
	"cpus=%-%%,^%,%%%",
	"cpus=all,^%%",
	"vcpus=2;cpus=['%-1%','all']",
	"on_crash=coredump-restart",
	"on_reboot=preserve",
	"vif+=bridge=b*,mac=%2:%:%%:A%:b:%",
	"vif+=vifname=v*,script=vif-route,ip=192.0.2.%  2001:db8::%/6%",
	"vif+=script=vif-openvswitch,rate=1%Mb/s@1%ms,mtu=1%%%",
	"vif+=isolated=1",
	"labels+=?=*",
	"disk+=vdev=xvd?,access=r,target=*",
	"disk+=/*,,xvd?%,cdrom",
	"disk+=phy:/*,sd?,w",
};

static void expand(char *out, const char *pattern)
{
	for (; *pattern; pattern++) {
		if (*pattern == '%')
			*out++ = '0' + below(10);
		else if (*pattern == '?')
			*out++ = 'a' + below(16);
		else if (*pattern != '*')
			*out++ = *pattern;
		else
			for (size_t count = below(5); count; count--)
				out = stpcpy(out, PICK(scraps));
	}
	*out = '\0';
}

static void random_configs_round_trip(UNUSED void **state)
{
	int accepted = 0;

	seed = 1;
	for (int round = 0; round < 2000; round++) {
		const char *overrides[7] = { NULL };
		char texts[6][128];

		for (size_t i = 0, count = 1 + below(6); i < count; i++) {
			expand(texts[i], PICK(patterns));
			overrides[i] = texts[i];
		}
		accepted += try("", overrides);
	}
	assert_in_range(accepted, 700, 1999);
}

/* Replace a few bytes with a scrap or with any byte, or cut the text short. */
static void mutate(char *text)
{
	char byte[2] = { (char)below(256) };
	const char *scrap = below(4) ? PICK(scraps) : byte;
	size_t at = below(strlen(text) + 1), gone = strnlen(text + at, below(16) ? below(3) : 999);
	size_t length = strnlen(scrap, 8);

	memmove(text + at + length, text + at + gone, strlen(text + at + gone) + 1);
	for (size_t i = 0; i < length; i++)
		text[at + i] = scrap[i];
}

static void damaged_samples_neither_crash_nor_leak(UNUSED void **state)
{
	int accepted = 0;
	glob_t found;

	seed = 2;
	assert_int_equal(glob(SAMPLES, 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *sample = slurp(found.gl_pathv[i]), text[4096];

		for (int round = 0; round < 200; round++) {
			const char *overrides[] = { text, NULL };

			snprintf(text, sizeof(text) - 64, "%s", sample);
			for (size_t count = 1 + below(3); count; count--)
				mutate(text);
			accepted += try(text, NULL);
			expand(text, PICK(patterns));
			mutate(text);
			try(sample, overrides);
		}
		free(sample);
	}
	globfree(&found);
	assert_true(accepted > 300);
}

static void the_text_is_plain(UNUSED void **state)
{
	struct chaos_config *config = chaos_config_parse(
		"name='a';root='\"';cpus='1,2,3,5';vif=[''];disk=['/a,,xvda']", NULL, NULL, NULL);
	char *text = config_format(config, NULL);

	assert_string_equal(text, "name = \"a\"\ntype = \"pv\"\ncmdline = \"root=\\\"\"\n"
				  "memory = 32\nmaxmem = 32\nvcpus = 1\nmaxvcpus = 1\n"
				  "cpus = \"1-3,5\"\non_poweroff = \"destroy\"\n"
				  "on_reboot = \"restart\"\non_crash = \"destroy\"\n"
				  "on_watchdog = \"destroy\"\n"
				  "vif = [\n\t\"script=vif-bridge,bridge=xenbr0,devid=0\",\n]\n"
				  "disk = [\n\t\"vdev=xvda,access=rw,target=/a\",\n]\n");
	free(text);
	chaos_config_free(config);
}

static void a_changed_copy_is_formatted(UNUSED void **state)
{
	struct chaos_config *config =
		chaos_config_parse("kernel='k';ramdisk='r';vif=['']", NULL, NULL, NULL);
	struct chaos_config copy = *config;
	struct config_vif vif = config->vifs[0];
	struct chaos_error error;

	copy.kernel = "/srv/my \"guests\"/k";
	copy.ramdisk = NULL;
	copy.vifs = &vif;
	snprintf(copy.uuid, sizeof(copy.uuid), "3f2b8c1e-5d47-4a90-b6e2-0c9d7a41f358");
	snprintf(vif.mac, sizeof(vif.mac), "00:16:3e:00:00:01");
	check_round_trip(&copy);

	copy.kernel = "/caf\xe9/k";
	assert_null(config_format(&copy, &error));
	assert_non_null(strstr(error.message, "printable UTF-8"));

	/* A current directory can make a disk's path one that would not parse again. */
	copy.kernel = NULL;
	copy.disks = &(struct config_disk){ .target = "/a,vdev=b/disk", .vdev = "xvda" };
	copy.disk_count = 1;
	assert_null(config_format(&copy, &error));
	assert_non_null(strstr(error.message, "cannot have vdev= after a comma"));
	chaos_config_free(config);
}

static void check_labels_do_not_fit(const char *text)
{
	const char *label = repeated("labels=a=", "\"", CONFIG_LABEL_BYTES_MAX - 2, "");
	struct chaos_config *config =
		chaos_config_parse(text, NULL, (const char *[]){ label, NULL }, NULL);
	struct chaos_error error;

	assert_null(config_format(config, &error));
	assert_non_null(strstr(error.message, "bytes as text, and the limit is 65536"));
	chaos_config_free(config);
}

/* Every field but labels at its limit, and made of the characters that take most room. */
static void the_largest_config_fits(UNUSED void **state)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	fputs("type='pvh';store='xenstore';memory='16T';vcpus=128\n"
	      "uuid='3f2b8c1e-5d47-4a90-b6e2-0c9d7a41f358'\n",
	      out);
	fputs("cpu_weight=65535;cap=12800;max_grant_frames=2048;max_maptrack_frames=4096\n"
	      "max_event_channels=131071\n",
	      out);
	fputs(repeated("pool='", "\"", CONFIG_CPUPOOL_MAX, "'\n"), out);
	fputs(repeated("name='", "\"", CONFIG_NAME_MAX, "'\n"), out);
	fputs(repeated("kernel='", "\"", CONFIG_PATH_MAX, "'\n"), out);
	fputs(repeated("ramdisk='", "\"", CONFIG_PATH_MAX, "'\n"), out);
	fputs(repeated("cmdline='", "\1", CONFIG_CMDLINE_MAX, "'\n"), out);
	fputs(repeated("cpus=[", "'1000-1001,1003-1004,1006-1007,1009-1010',", 128, "]\n"), out);
	for (int i = 0; i < CONFIG_VIFS_MAX; i++) {
		fprintf(out, "vif+=['script=vif-openvswitch,mtu=65535,mac=2:0:0:0:0:%d", i);
		fputs(repeated(",bridge=", "\"", 15, ""), out);
		fprintf(out, "%s%c", repeated(",vifname=", "\"", 14, ""), "Aa"[i % 2] + i / 2);
		fputs(repeated(",rate=", "0", CONFIG_RATE_MAX - 5, "1Kb/s"), out);
		fputs(repeated(",ip=::", " ", CONFIG_IP_MAX - 4, "::']\n"), out);
	}
	for (int i = 0; i < CONFIG_DISKS_MAX; i++)
		fprintf(out, "disk+=['cdrom,vdev=d%012dp1,%s", i,
			repeated("target=", "\"", CONFIG_TARGETS_MAX / CONFIG_DISKS_MAX, "']\n"));
	fclose(out);
	ACCEPTS(text, "vifs=32\ndisks=32");
	check_labels_do_not_fit(text);
	text[size - 3] = '\0';
	INVALID(repeated(text, "x", 1, "']"), "paths together");
	free(text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_configs_round_trip),
		cmocka_unit_test(damaged_samples_neither_crash_nor_leak),
		cmocka_unit_test(the_text_is_plain),
		cmocka_unit_test(a_changed_copy_is_formatted),
		cmocka_unit_test(the_largest_config_fits),
	};

	return cmocka_run_group_tests_name("config format", tests, NULL, NULL);
}
