// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a harmless setting refused, a real one lost in silence, or a fault held back. */
#include <sys/mman.h>
#include <unistd.h>

#include "config_checks.h"

/* Each line starts with the number of the file's line, as in ":2: ". */
static char said[32 * 1024];

static void note(void *path, const struct chaos_error *fault)
{
	size_t skip = strncmp(fault->message, path, strlen(path)) ? 0 : strlen(path);

	snprintf(strchr(said, '\0'), sizeof(said) - strlen(said), "%s\n", fault->message + skip);
}

/* The file's faults or warnings start with these, one each. */
static void check_said(const char *text, const char *argument, bool is_accepted,
		       const char *const *starts)
{
	int fd = memfd_create("config", 0);
	struct chaos_config *config;
	const char *line = said;
	char path[32];

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	*said = '\0';
	config = chaos_config_read(path, (const char *[]){ argument, NULL }, note, path, NULL);
	for (uint32_t i = 0; config && chaos_config_warning(config, i); i++)
		note(path, &config->warnings[i]);
	for (; *starts && !strncmp(line, *starts, strlen(*starts)); starts++)
		line = strchr(line, '\n') + 1;
	if (*starts || *line || !!config != is_accepted)
		fail_msg("<%.200s> gave:\n%s", text, said);
	chaos_config_free(config);
	close(fd);
}

#define LINES(...) ((const char *const[]){ __VA_ARGS__ __VA_OPT__(, ) NULL })
#define QUIET(text) check_said(text, NULL, true, LINES())
#define WARNS(text, ...) check_said(text, NULL, true, LINES(__VA_ARGS__))
#define FAULTS(text, ...) check_said(text, NULL, false, LINES(__VA_ARGS__))

static void what_the_guest_gets_anyway_is_accepted(UNUSED void **state)
{
	QUIET("builder='linux';cpu_weight=256;cap=0;cpu_cap=0;localtime=0;rtc_timeoffset='0';pvh=0");
	QUIET("type='pvh';acpi=1;apic=1;hap=1;pvshim=0;nestedhvm=0;timer_mode=1;altp2m='disabled'");
	QUIET("acpi=0;hap=0;tsc_mode='default';cpuid='host';on_soft_reset='soft-reset'");
	QUIET("vnc=0;sdl=0;vnclisten='127.0.0.1';vncunused=1;keymap='de';viridian=0;vfb=[]");
	QUIET("device_model_version='qemu-xen';pci_permissive=1;passthrough='disabled';initrd=''");
	QUIET("max_grant_version=1;trap_unmapped_accesses=0;xenstore_feature_mask=0xffffffff");
	QUIET("vif=['type=netfront,backend=dom0,vlan=']");
	QUIET("disk=['backendtype=tap,backend=,grant_usage=0,vdev=xvda,target=/a']");
	UNSUPPORTED("type='pvh';hap=0", "hap is not supported");
	UNSUPPORTED("baked='web';acpi=0", "acpi is not supported");
	UNSUPPORTED("tsc_mode='native'", "tsc_mode is not supported");
	UNSUPPORTED("localtime=1", "localtime is not supported");
	UNSUPPORTED("spice=1", "spice is not supported");
}

static void what_xl_ignores_gets_a_warning(UNUSED void **state)
{
	WARNS("xen_shell='ann'\nhostname='web'\nviridian=1\non_xend_stop='shutdown'",
	      ":1: xen_shell is ignored: neither chaos nor xl", ":2: hostname is ignored: if the",
	      ":3: viridian is ignored: it is for HVM", ":4: on_xend_stop is ignored");
	check_said("xen_shell='ann'", "xen_shell=", true, LINES());
	INVALID("", "argument 'xen_shell=ann': unknown key", "xen_shell=ann");
	/* A record, a save or a peer of a later release must not lose a setting. */
	assert_null(config_parse("xen_shell='ann'", NULL, NULL, NULL));
}

static void another_spelling_is_refused_with_the_right_key(UNUSED void **state)
{
	INVALID("cpu_cap=50", "unknown key \"cpu_cap\" (did you mean \"cap\"?)");
	INVALID("bootargs='-q'", "\"bootloader_args\"?");
	INVALID("on_shutdown='destroy'", "\"on_poweroff\"?");
	INVALID("cpu='1'", "\"cpus\"?");
	INVALID("vcn=1", "\"vnc\"?), which is not supported: guests have only a text console");
	INVALID("vif=['hwaddr=2:0:0:0:0:1']", "\"mac\"?");
	UNSUPPORTED("pvh=1", "write type = \"pvh\"");
}

static void every_fault_is_shown(UNUSED void **state)
{
	FAULTS("memory = 1.5\nvif = [\n'mac=x'\n'' ]\nname = 'a\nvnc = 1\n"
	       "disk = [ '/a,qcow2,xvda',\n'/b,,xvdb',\n'/c,,xvdb' ]\nvcpus = 2\nmaxvcpus = 1\n",
	       ":1: expected a quoted", ":4: expected \",\"", ":5: the string for name",
	       ":6: vnc is not", ":7: disk format qcow2", ":9: two disks", ":11: maxvcpus (1)");
	FAULTS("vif = [ '',\nmemroy = 1", ":1: the list for vif", ":2: unknown key");
	check_said("vnc=1", "quiet", false, LINES("argument 'quiet'", ":1: vnc"));
	UNSUPPORTED("vnc=1;sdl=1", "(and more faults, which \"chaos config\" lists)");
}

static void one_fault_causes_no_other(UNUSED void **state)
{
	FAULTS("vcpus='two';cpus=[1,2]", ":1: vcpus must be");
	FAULTS("baked='a/b';userdata='/u'", ":1: baked image name");
	FAULTS("baked='a';type='hvm'", ":1: type \"hvm\"");
	FAULTS("<domain type='xen'>\n<name>a</name>\n</domain>\n", ":1: expected a setting");
}

static void faults_and_warnings_have_a_limit(UNUSED void **state)
{
	const char *starts[CHAOS_CONFIG_FAULTS_MAX + 2] = { 0 };
	char text[1024] = "";

	for (int i = 0; i < CHAOS_CONFIG_FAULTS_MAX; i++)
		starts[i] = ":";
	check_said(repeated("", "a=b\n", CHAOS_CONFIG_FAULTS_MAX, ""), NULL, false, starts);
	starts[CHAOS_CONFIG_FAULTS_MAX] = ": only the first 20 faults are shown";
	check_said(repeated("", "a=b\n", 500, ""), NULL, false, starts);
	for (int i = 0; i < 50; i++)
		snprintf(strchr(text, '\0'), 24, "site_%d=1\n", i);
	starts[CHAOS_CONFIG_FAULTS_MAX] = ":21: more keys are ignored";
	check_said(text, NULL, true, starts);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_the_guest_gets_anyway_is_accepted),
		cmocka_unit_test(what_xl_ignores_gets_a_warning),
		cmocka_unit_test(another_spelling_is_refused_with_the_right_key),
		cmocka_unit_test(every_fault_is_shown),
		cmocka_unit_test(one_fault_causes_no_other),
		cmocka_unit_test(faults_and_warnings_have_a_limit),
	};

	return cmocka_run_group_tests_name("config faults", tests, NULL, NULL);
}
