// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a mistake in chaosd.conf that passes, or a peer's config that gets past it. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../chaosd/migration/policy.h"
#include "unit.h"

#define KEY "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1eFF"

static char folder[] = "/tmp/chaos-conf.XXXXXX";
static struct chaos_error error;
static struct conf conf;

/* "@" stands for the folder. The result lasts until the next call. */
static const char *expand(const char *text)
{
	static char full[4096];
	char *at = full;

	for (; *text; text++)
		at = *text == '@' ? stpcpy(at, folder) : mempcpy(at, text, 1);
	*at = '\0';
	return full;
}

static void put(const char *name, const char *text, mode_t mode)
{
	int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, mode);

	text = expand(text);
	assert_false(fd < 0 || write_fully(fd, text, strlen(text)) || fchmod(fd, mode) ||
		     close(fd));
}

static int load(const char *text)
{
	put("conf", text, 0600);
	conf_release(&conf);
	return conf_load(&conf, "conf", &error);
}

static void expect(int result, const char *input, const char *cause)
{
	if (cause ? !result || !strstr(error.message, expand(cause)) : result)
		fail_msg("%s\ngave: %s", input, result ? error.message : "no error");
}

/* An arrival is admitted, and opens only its disks. A restart opens its kernel too. */
static int judge(const struct source *source, const char *text)
{
	cleanup_config struct chaos_config *config =
		chaos_config_parse(expand(text), "test", NULL, &error);
	cleanup_start struct start start = { NULL, config, source, .is_from_peer = true,
					     .opener = &(struct opener){ policy_open, &conf } };

	assert_non_null(config);
	if ((source->resumes && policy_admit(&conf, config, &error)) || start_open(&start, &error))
		return -1;
	for (uint32_t i = 0; i < config->disk_count; i++)
		assert_true(*start.config->disks[i].script ||
			    files_get(&start.files, FILE_DISK, i) >= 0);
	return 0;
}

static void every_key_is_read(void **state UNUSED)
{
	expect(load("migration_key = '@/key'\nmigration_listen = '[::1]:99'\n"
		    "migration_timeout = 7\nincoming_max = 0\nincoming_maxmem = '2G'\n"
		    "incoming_disks = [ '//a/./b/', '/' ]\nincoming_disks += [ '/c' ]"),
	       "all", NULL);
	assert_true(conf.has_key && conf.key[1] == 1 && conf.key[31] == 0xff);
	assert_string_equal(conf.listen.host, "::1");
	assert_string_equal(conf.listen.port, "99");
	assert_true(conf.timeout_s == 7 && !conf.incoming_max && conf.memory_max_mib == 2048);
	assert_int_equal(conf.disks.count, 3);
	assert_string_equal(conf.disks.items[0], "/a/b");
	assert_string_equal(conf.disks.items[1], "/");
}

static void mistakes_are_refused_by_line(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "\nincoming_disk = []", "conf:2: unknown key \"incoming_disk\" (did you mean" },
		{ "migration_listen = '::'", "conf:1: migration_listen needs a migration_key" },
		{ "migration_listen = 'name'", "needs an IP address" },
		{ "migration_listen = '::/0'", "needs an IP address" },
		{ "migration_listen = '0.0.0.0:65536'", "must be from 1 to 65535" },
		{ "migration_listen = '[::]99'", "is not HOST or HOST:PORT" },
		{ "migration_listen = ':99'", "is not HOST or HOST:PORT" },
		{ "migration_key = 'key'", "needs an absolute path" },
		{ "migration_key = '@/absent'", "No such file" },
		{ "migration_key = '@/open-key'", "is open to others" },
		{ "migration_key = '@/short-key'", "must hold 64 hex digits" },
		{ "migration_timeout = 0", "from 1 to 3600" },
		{ "incoming_max = [ 1 ]", "conf:1:" },
		{ "incoming_disks = [ '/a',\n'b' ]", "conf:2: incoming_disks needs an absolute" },
		{ "incoming_kernels = '/a/../b'", "without \"..\"" },
		{ "incoming_bridges = 'a, b'", "one name in each item" },
		{ "incoming_addresses = '192.0.2.0/33'", "needs networks" },
		{ "metrics_file = 'a.prom'", "needs an absolute path" },
		{ "metrics_file = '/a.prom/b'", "ends in .prom" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		expect(load(cases[i][0]), cases[i][0], cases[i][1]);
}

static void nothing_is_allowed_at_first(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "kernel = '@/in/file'", "is not in chaosd.conf's incoming_kernels" },
		{ "disk = [ '@/in/file,,xvda' ]", "is not in chaosd.conf's incoming_disks" },
		{ "p9 = 'tag=a,path=@/in'", "is not in chaosd.conf's incoming_shares" },
		{ "vif = [ '' ]", "bridge \"xenbr0\" is not in chaosd.conf's incoming_bridges" },
		{ "vif = [ 'script=vif-route' ]", "needs incoming_addresses" },
		{ "vif = [ 'script=/bin/sh' ]", "script \"/bin/sh\" is not in" },
		{ "disk = [ 'drbd:r0,xvda,w' ]", "script \"block-drbd r0\" is not in" },
	};

	expect(load(""), "nothing", NULL);
	assert_false(conf.listen.host[0]);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		expect(judge(&saved_source, cases[i][0]), cases[i][0], cases[i][1]);
}

static void only_what_is_listed_is_admitted(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "disk = [ '@/in/file,,xvda', '@/in//near,,xvdb', '@/named,,xvdc' ]", NULL },
		{ "disk = [ '@/in/../key,,xvda' ]", "leads out of \"@/in\"" },
		{ "disk = [ '@/in/out,,xvda' ]", "leads out of" },
		{ "disk = [ '@/in/up/key,,xvda' ]", "leads out of" },
		{ "disk = [ '@/in/listed,,xvda' ]", NULL },
		{ "kernel = '@/in/listed'", "leads out of" },
		{ "disk = [ '/dev/drbd9999999,,xvda' ]", "No such file" },
		{ "disk = [ '/dev/drbd1/../mem,,xvda' ]", "is not in" },
		{ "disk = [ '@/inside,,xvda' ]", "is not in" },
		{ "disk = [ 'in/file,,xvda' ]", "is not in" },
		{ "disk = [ '@/in/file,,xvda', '@/key,,xvdb' ]", "disk \"@/key\" is not in" },
		{ "disk = [ '@/in/absent,,xvda' ]", "No such file" },
		{ "p9 = [ 'tag=a,path=@/in', 'tag=b,path=@/in/near' ]", NULL },
		{ "p9 = [ 'tag=a,path=@/in', 'tag=b,path=@/named' ]", "incoming_shares" },
		{ "p9 = 'tag=a,path=@/in/..'", "leads out of" },
		{ "p9 = 'tag=a,path=@/in/up'", "leads out of" },
		{ "image = 'shop:1'; memory = 32; vif = []\nvolumes = [ '@/in:/a', '/b' ]", NULL },
		{ "image = 'keys'; memory = 32; vif = []", "image \"keys\" is not in" },
		{ "image = 'shop:1'; memory = 32; vif = []\nvolumes = '/:/host'",
		  "incoming_shares" },
		{ "image = 'shop:1'; memory = 32; vif = []\nvolumes = 'rows:/data'",
		  "incoming_disks" },
		{ "image = 'shop:1'; memory = 32; vif = []\nbaked = 'keys'", "incoming_kernels" },
		{ "kernel = '@/in/absent'\nramdisk = '@/in/near'", NULL },
		{ "kernel = '@/in/out'", "leads out of" },
		{ "kernel = '@/named'", "is not in" },
		{ "kernel = '@/in/file'\nramdisk = '@/key'", "ramdisk \"@/key\" is not in" },
		{ "vif = [ 'bridge=br7,vifname=guest-a,ip=203.0.113.1' ]", NULL },
		{ "vif = [ 'bridge=br7', 'bridge=br77' ]", "bridge \"br77\"" },
		{ "vif = [ 'bridge=br7,vifname=eth9' ]", "vifname \"eth9\"" },
		{ "vif = [ 'script=vif-route,ip=192.0.2.127 2001:db8::1' ]", NULL },
		{ "vif = [ 'script=vif-route,ip=192.0.2.1 192.0.2.128' ]", "\"192.0.2.128\"" },
		{ "vif = [ 'script=vif-route,ip=192.0.2.0/24' ]", "incoming_addresses" },
		{ "vif = [ 'script=vif-route,gatewaydev=eth9' ]", "gatewaydev \"eth9\"" },
		{ "vif = [ 'bridge=br7,script=vif-nat,ip=192.0.2.1' ]", NULL },
		{ "vif = [ 'bridge=br7,script=vif-nat,ip=203.0.113.1' ]", "incoming_addresses" },
		{ "vif = [ 'bridge=br7,script=vif-na' ]", "incoming_scripts" },
		{ "vif = [ 'bridge=br7,script=block-drbd' ]", "incoming_scripts" },
		{ "disk = [ 'drbd:vm/web-1.a,xvda,w' ]", NULL },
		{ "disk = [ 'drbd:vm/..,xvda,w' ]", "incoming_scripts" },
		{ "disk = [ 'drbd:vm/a/b,xvda,w' ]", "incoming_scripts" },
		{ "disk = [ 'drbd:vm/a --force,xvda,w' ]", "incoming_scripts" },
		{ "disk = [ 'script=vif-nat,@/in/file,,xvda' ]", "incoming_scripts" },
		{ "vif = [ 'network=shop' ]\nports = [ '8080:80' ]", NULL },
		{ "vif = [ 'network=default' ]", "incoming_networks" },
		{ "vif = [ 'network=shop' ]\nports = [ '0.0.0.0:8080:80' ]", "incoming_ports" },
		{ "conduit_listen = 'db1'\nconduit_connect = 'db2'", NULL },
		{ "conduit_listen = 'keys'", "conduit \"keys\" is not in" },
		{ "conduit_connect = [ 'db1', 'keys' ]", "incoming_conduits" },
		{ "memory = 64\nmaxmem = 65", "more than chaosd.conf's incoming_maxmem" },
	};

	expect(load("incoming_kernels = '@/in'\nincoming_disks = [ '@/in/', '@/named',\n"
		    "'@/other', '/dev/drbd[0-9]*' ]\n"
		    "incoming_bridges = 'br?'\nincoming_vifnames = 'guest-*'\nincoming_maxmem = 64\n"
		    "incoming_conduits = 'db*'\nincoming_shares = '@/in'\nincoming_images = 'shop:*'\n"
		    "incoming_networks = 'shop'\nincoming_ports = '127.0.0.1:80*'\n"
		    "incoming_scripts = [ 'vif-nat', '/etc/xen/scripts/block-drbd vm/*' ]\n"
		    "incoming_addresses = [ '192.0.2.0/25', '2001:db8::/32' ]"),
	       "lists", NULL);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		expect(judge(&saved_source, cases[i][0]), cases[i][0], cases[i][1]);
}

static void a_restart_follows_no_link_out(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "kernel = '@/in/near'\ndisk = [ '@/in/file,,xvda', '@/key,,xvdb' ]", NULL },
		{ "kernel = '@/in/out'", "leads out of" },
		{ "kernel = '@/in/file'\nramdisk = '@/in/out'", "leads out of" },
		{ "kernel = '@/in/file'\ndisk = [ '@/in/out,,xvda' ]", "leads out of" },
		{ "kernel = '@/in'", "is not a file" },
	};

	expect(load("incoming_kernels = '@/in'\nincoming_disks = '@/in'"), "lists", NULL);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		expect(judge(&kernel_source, cases[i][0]), cases[i][0], cases[i][1]);
}

static int make_folder(void **state UNUSED)
{
	if (!mkdtemp(folder) || chdir(folder) || mkdir("in", 0700))
		return -1;
	put("key", KEY "\r\n", 0600);
	put("open-key", KEY, 0640);
	put("short-key", "c0ffee\n", 0600);
	put("in/file", "", 0600);
	put("inside", "", 0600);
	put("other", "", 0600);
	return symlink(expand("@/other"), "in/listed") || symlink("file", "in/near") ||
	       symlink(expand("@/key"), "in/out") || symlink("..", "in/up") ||
	       symlink("inside", "named");
}

static int remove_folder(void **state UNUSED)
{
	static const char *const names[] = { "conf",	"key",	     "open-key", "short-key",
					     "in/file", "in/listed", "other",	 "in/near",
					     "in/out",	"in/up",     "in",	 "inside",
					     "named",	folder };

	conf_release(&conf);
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (remove(names[i]))
			return -1;
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_key_is_read),
		cmocka_unit_test(mistakes_are_refused_by_line),
		cmocka_unit_test(nothing_is_allowed_at_first),
		cmocka_unit_test(only_what_is_listed_is_admitted),
		cmocka_unit_test(a_restart_follows_no_link_out),
	};

	return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
