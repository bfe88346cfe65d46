// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a setting that is dropped, given another meaning or refused without a cause. */
#include "config/config.h"
#include "config_checks.h"

static void defaults_are_those_of_xl(UNUSED void **state)
{
	ACCEPTS("", "name=null\nuuid=null\ntype=pv\nstore=auto\nkernel=null\ncmdline=null\n"
		    "memory_mib=32\nmaxmem_mib=32\nvcpus=1\nmaxvcpus=1\ncpus=null\nvifs=0\n"
		    "on_poweroff=destroy\non_reboot=restart\non_crash=destroy\n"
		    "on_watchdog=destroy");
	ACCEPTS("kernel='';ramdisk='';root='';extra=''", "kernel=null\nramdisk=null\ncmdline=null");
	ACCEPTS("maxmem=64;maxvcpus=4", "memory_mib=64\nvcpus=1\nmaxvcpus=4");
}

static void conduits_are_lists_of_plain_names(UNUSED void **state)
{
	ACCEPTS("", "conduit_listen=\nconduit_connect=");
	ACCEPTS("conduit_listen='db';conduit_connect=['a.1', ' B_- '];conduit_connect+=['c']",
		"conduit_listen=\"db\"\nconduit_connect=\"a.1\",\"B_-\",\"c\"");
	INVALID("conduit_listen=['a b']", "web.cfg:1: a conduit's name is 1 to 31");
	INVALID("conduit_connect=['a', '']", "a conduit's name");
	INVALID(repeated("conduit_listen='", "n", 32, "'"), "a conduit's name");
	INVALID("conduit_connect=['a', 'a']", "listed twice");
	INVALID(repeated("conduit_listen=[", "'a',", 9, "]"), "the limit is 8");
	INVALID(repeated("conduit_connect=[", "'a',", 17, "]"), "the limit is 16");
}

static void a_bootloader_takes_the_kernel_as_an_argument(UNUSED void **state)
{
	ACCEPTS("bootloader='pygrub';kernel='k';ramdisk='r';bootloader_args=['-a b', '-c'];root='x'",
		"bootloader=pygrub\nkernel=null\nramdisk=null\ncmdline=root=x\n"
		"bootloader_args=\"--kernel=k\",\"--ramdisk=r\",\"-a b\",\"-c\"");
	ACCEPTS("bootloader='/b';bootloader_args=' -a\\t-b ';bootloader_timeout=9",
		"bootloader=/b\nbootloader_args=\"-a\",\"-b\"\nbootloader_timeout=9");
	ACCEPTS("bootloader='b';bootloader_restrict=1;bootloader_user='u';bootloader_args=' '",
		"bootloader_args=");
	ACCEPTS("bootloader='b';bootloader_args=['-a'];kernel='/k'",
		"kernel=/k\nbootloader_args=", "bootloader=");
	ACCEPTS("bootloader='b';baked='web'", "bootloader=null");
	INVALID("baked='web'", "bake another image to change its bootloader", "bootloader=b");
	INVALID("bootloader='../b'", "a name or an absolute path");
	INVALID("bootloader='b';bootloader_args=['\\x1b']", "printable");
	INVALID(repeated("bootloader='b';bootloader_args='", "a ", 33, "'"), "the limit");
	INVALID(repeated("bootloader='b';kernel='", "k", 4090, "'"), "longer than 4095 bytes");
	UNSUPPORTED("firmware='pvgrub64'", "grub-x86_64-xen.bin");
}

static void a_copy_leaves_its_kernel_and_sizes_to_its_image(UNUSED void **state)
{
	ACCEPTS("", "baked=null\nuserdata=null");
	ACCEPTS("baked='web';kernel='/k';ramdisk='/r';userdata='/u'",
		"baked=web\nuserdata=/u\ntype=pvh\nkernel=null\nramdisk=null\nmemory_mib=null\n"
		"maxmem_mib=null\nvcpus=null\nmaxvcpus=null");
	ACCEPTS("baked='web';memory=256;vcpus=2;cpus=[1,2]", "memory_mib=256\nmaxmem_mib=null");
	INVALID("baked='web'", "bake another image to change its kernel", "kernel=/k");
	INVALID("baked='web'", "bake another image to change its ramdisk", "ramdisk=/r");
	ACCEPTS("baked='web';kernel='/k'", "kernel=/k\nmemory_mib=32", "baked=");
	INVALID("baked='web'\ntype='pv'", "web.cfg:2: a copy of a baked image is PVH");
	INVALID("baked='web';memory=9;maxmem=8", "less than memory");
	INVALID("\nuserdata='/u'", "web.cfg:2: userdata is for a copy");
	INVALID("baked='a/b'", "no \"/\"");
	INVALID("baked='..'", "at its start");
	INVALID(repeated("baked='", "n", 101, "'"), "1 to 100 bytes");
}

static void numbers_and_sizes(UNUSED void **state)
{
	ACCEPTS("memory=0x40;maxmem=0200;vcpus=' 2 '", "memory_mib=64\nmaxmem_mib=128\nvcpus=2");
	ACCEPTS("memory='512M';maxmem=2G", "memory_mib=512\nmaxmem_mib=2048");
	ACCEPTS("memory='1 GiB';maxmem='16tb'", "memory_mib=1024\nmaxmem_mib=16777216");
	INVALID("memory=089", "octal");
	INVALID("memory='1.5G'", "whole number of MiB");
	INVALID("memory=0", "from 1 to");
	INVALID("memory=18446744073709551680", "from 1 to");
	INVALID("vcpus=129", "from 1 to 128");
	INVALID("vcpus='-1'", "from 1 to 128");
	INVALID("memory=64\nmaxmem=32", "web.cfg:2: maxmem (32 MiB) is less than memory");
	INVALID("vcpus=4\nmaxvcpus=2", "web.cfg:2: maxvcpus (2) is less than vcpus");
}

static void names_uuids_and_choices(UNUSED void **state)
{
	ACCEPTS("uuid='3F2B8C1E-5D47-4A90-B6E2-0C9D7A41F358';store='noxs'",
		"uuid=3f2b8c1e-5d47-4a90-b6e2-0c9d7a41f358\nstore=noxs");
	INVALID("uuid='00000000-0000-0000-0000-000000000000'", "all zeros");
	INVALID("uuid='3f2b8c1e'", "8-4-4-4-12");
	INVALID("store='xs'", "\"auto\", \"noxs\" or \"xenstore\", not \"xs\"");
	INVALID("type='pvh';builder='generic'", "contradicts");
	UNSUPPORTED("builder='hvm'", "hvm");
	INVALID("name=''", "empty");
	INVALID("name='a/b'", "\"/\"");
	INVALID("name='..'", "reserved");
	INVALID("name='Domain-0'", "reserved");
	INVALID("name=12", "an id");
	INVALID("name='a\\nb'", "printable");
	INVALID(repeated("name='", "n", 129, "'"), "limit is 128");
	INVALID("kernel='C:\\boot'", "printable");
}

static void the_command_line_has_a_limit_for_each_type(UNUSED void **state)
{
	ACCEPTS(repeated("extra='", "x", 1023, "'"), "type=pv");
	INVALID(repeated("root='x';extra='", "x", 1017, "'"), "1024 bytes");
	ACCEPTS(repeated("type='pvh';extra='", "x", 2047, "'"), "type=pvh");
	INVALID(repeated("type='pvh';extra='", "x", 2048, "'"), "is 2047");
}

static void other_keys_are_ignored_refused_or_corrected(UNUSED void **state)
{
	INVALID("\n\n\nmemroy=1", "web.cfg:4: unknown key \"memroy\" (did you mean \"memory\"?)");
	INVALID("MEMORY=1", "\"memory\"?");
	INVALID("on-crash='destroy'", "\"on_crash\"?");
	INVALID("vifs=[]", "\"vif\"?");
	INVALID("bootlaoder='x'", "\"bootloader\"?");
	ACCEPTS("dhcp='dhcp';serial='pty';vnc=0;pci=[];bootloader=''", "type=pv");
	UNSUPPORTED("\nvnc=1", "web.cfg:2: vnc is not supported");
	UNSUPPORTED("acpi=0;type='pvh'", "acpi");
	UNSUPPORTED("irqs=[0]", "irqs");
	UNSUPPORTED("vnuma=[['pnode=0']]", "vnuma");
}

static void cpus_pin_all_vcpus_or_each(UNUSED void **state)
{
	ACCEPTS("vcpus=2;cpus='6-17, ^7-15'", "cpus=6,16,17\ncpus_by_vcpu=null");
	ACCEPTS("vcpus=3;cpus=[1,'2-3']", "cpus=1\ncpus_by_vcpu=[1],[2,3],null");
	ACCEPTS("vcpus=2;cpus=['all',4095]", "cpus=null\ncpus_by_vcpu=null,[4095]");
	ACCEPTS("cpus='all,^2-4095'", "cpus=0,1");
	ACCEPTS("cpus=''", "cpus=null");
	INVALID("cpus='^0'", "no CPU");
	INVALID("cpus='3-1'", "3-1");
	INVALID("cpus=4096", "last CPU");
	INVALID("cpus=[1,2]", "lists 2 vCPUs");
	INVALID(repeated("vcpus=128;cpus=[", "'1,3,5,7,9',", 128, "]"), "512 separate ranges");
	ACCEPTS("cpus='all, ^nodes:1-2, 9'", "cpus=null");
	ACCEPTS("cpus='node:all,^2-4095'", "cpus=0,1");
	INVALID("cpus='^node:0'", "no CPU");
	INVALID("cpus='node:64'", "last node");
	INVALID("cpus='node:'", "must be like");
	INVALID(repeated("cpus='", "node:1,", 33, "'"), "more than 32 items");
}

static void scheduling_and_limits(UNUSED void **state)
{
	ACCEPTS("", "pool=null\ncpu_weight=null\ncap=null\ncpus_soft=null\nmax_grant_frames=null");
	ACCEPTS("pool='fast';cpu_weight=65535;cap=200;maxvcpus=2;cpus=1;cpus_soft=[2,'3-4']",
		"pool=fast\ncpu_weight=65535\ncap=200\ncpus=1\ncpus_soft_by_vcpu=[2],[3,4]");
	ACCEPTS("cap=0;max_grant_frames=8;max_maptrack_frames=0;max_event_channels=64",
		"cap=0\nmax_grant_frames=8\nmax_maptrack_frames=0\nmax_event_channels=64");
	INVALID("\ncap=101", "web.cfg:2: cap (101) is more than its vCPUs can use");
	INVALID("cpu_weight=0", "from 1 to 65535");
	INVALID("cpus_soft=[1,2]", "cpus_soft lists 2 vCPUs");
	INVALID("cpus_soft='x'", "cpus_soft must be like");
	INVALID("max_grant_frames=0", "from 1 to 2048");
	INVALID(repeated("pool='", "n", 64, "'"), "up to 63 bytes");
}

static void vif_options(UNUSED void **state)
{
	ACCEPTS("vif=['mac=2-0-0-A-b-c , bridge = br0,mtu=9000,rate=1GB/s,model=e1000,trusted']",
		"vif0.mac=02:00:00:0a:0b:0c\nvif0.bridge=br0\nvif0.mtu=9000\nvif0.rate=1GB/s");
	ACCEPTS("vif='script=/etc/xen/scripts/vif-route,ip=192.0.2.1/24,devid=0,backend=0'",
		"vif0.script=vif-route\nvif0.bridge=null\nvif0.ip=192.0.2.1/24");
	ACCEPTS("vif=['mac=,bridge=']", "vif0.mac=null\nvif0.bridge=xenbr0\nvif0.mtu=null");
	INVALID("vif=['mac=01:00:5e:00:00:01']", "multicast");
	INVALID("vif=['mac=00:00:00:00:00:00']", "all zeros");
	INVALID("vif=['mac=00:16:3e:00:00']", "vif mac");
	INVALID("vif=['mac=00:16:3e:00:00:01:02']", "vif mac");
	INVALID("vif=['mac=2:0:0:0:0:1','mac=2:0:0:0:0:1']", "two vifs on bridge");
	INVALID("vif=['vifname=a','vifname=a']", "two vifs have vifname");
	INVALID("vif=['vifname=sixteen-letters!']", "not an interface name");
	INVALID("vif=['bridge=a/b']", "not an interface name");
	INVALID("vif=['bridge=a,bridge=b']", "twice");
	INVALID("vif=['bridge']", "needs a value");
	INVALID("vif=['brigde=a']", "\"bridge\"?");
	INVALID("vif=['ip=192.0.2.256']", "vif ip");
	INVALID("vif=['ip=192.0.2.1/33']", "vif ip");
	INVALID("vif=['rate=10Mbit']", "vif rate");
	INVALID("vif=['mtu=10']", "vif mtu");
	INVALID(repeated("vif=[", "'',", 33, "]"), "limit is 32");
	UNSUPPORTED("vif=['vlan=10']", "vlan");
	UNSUPPORTED("vif=['untrusted']", "untrusted");
	UNSUPPORTED("vif=['type=ioemu']", "ioemu");
	UNSUPPORTED("vif=['backend=netvm']", "backend");
	ACCEPTS("vif=['devid=3', '', 'devid=0,script=vif-route,gatewaydev=eth0']", "vifs=3");
	INVALID("vif=['devid=3', '', 'devid=4']", "two vifs have devid 4");
	INVALID("vif=['devid=99999', '']", "no devid follows");
	INVALID("vif=['gatewaydev=eth0']", "needs script=vif-route");
	INVALID("vif=['isolated=1,script=vif-route']", "needs script=vif-bridge");
	INVALID("vif=['isolated=2']", "vif isolated");
	INVALID("vif=['rate=8b/s']", "at least one byte");
	INVALID("vif=['rate=1Mb/s@5000s']", "at most 4294 s");
	ACCEPTS("vif=['script=/etc/xen/scripts/vif-nat,gatewaydev=eth1']", "vif0.script=vif-nat");
	INVALID("vif=['script=vif-nat netdev=eth1']", "without blanks, commas or arguments");
}

static void disk_forms(UNUSED void **state)
{
	ACCEPTS("disk=['vdev=xvda,target=/a,b=c,,']", "disk0.target=/a,b=c,\ndisk0.access=rw");
	ACCEPTS("disk=['tap:aio:/a:b,sda1,r']", "disk0.target=/a:b\ndisk0.access=ro");
	ACCEPTS("disk=['/a, raw, hdc:cdrom, w,']", "disk0.devtype=cdrom\ndisk0.access=ro");
	ACCEPTS("disk=['/a,vdev=d1p2,access=ro']", "disk0.vdev=d1p2\ndisk0.access=ro");
	INVALID("disk=['/a,,xvda','/b,,51712']", "same vdev");
	INVALID("disk=['/a,xvda,w']", "the order is");
	INVALID("disk=['/a']", "no vdev");
	INVALID("disk=['vdev=xvda']", "no target");
	INVALID("disk=['/a,,vda']", "disk vdev");
	INVALID("disk=['/a,,xvda,rx']", "disk access");
	INVALID("disk=['/a,,xvda,r,r']", "too many");
	INVALID("disk=['/a,,xvda,r,access=w']", "twice");
	INVALID("disk=['vdev=xvda,target=/a, access=ro']", "put access= before it");
	INVALID("disk=['/a,,xvda,acess=r']", "\"access\"?");
	UNSUPPORTED("disk=['tap:qcow2:/a,xvda,w']", "qcow2");
	ACCEPTS("disk=['drbd:a,xvda,w']", "disk0.target=a");
	INVALID("disk=['script=block-nbd,drbd:a,xvda,w']", "script is given twice");
	ACCEPTS("disk=['/a,,xvda,iops=10,bps=4095M']", "disk0.target=/a");
	INVALID("disk=['/a,,xvda,bps=4G']", "from 4K to 4095M");
	INVALID("disk=['/a,,xvda,bps=50']", "from 4K to 4095M");
	INVALID("disk=['/a,,xvda,bps=50Mb/s']", "such as 50M");
	INVALID("disk=['/a,,xvda,iops=-1']", "disk iops");
	UNSUPPORTED("disk=['rbd:a,xvda,w']", "rbd");
	UNSUPPORTED("disk=['/a,qcow2,xvda,backendtype=qdisk']", "qcow2");
	UNSUPPORTED("disk=['/a,,xvda,backendtype=standalone']", "standalone");
	UNSUPPORTED("disk=['/a,,xvda,no-discard']", "no-discard");
	UNSUPPORTED("disk=[',hdc:cdrom,r']", "empty CD drive");
}

static void labels_are_pairs_within_limits(UNUSED void **state)
{
	struct chaos_config *config =
		chaos_config_parse("labels=['tier=web','a.io/b= x=\"é\", ','none=']", NULL,
				   (const char *[]){ "labels+=tier=db", NULL }, NULL);

	check_answer(
		config,
		"labels={ \"tier\": \"db\", \"a.io\\/b\": \" x=\\\"é\\\", \", \"none\": \"\" }");
	check_round_trip(config);
	assert_string_equal(chaos_config_label(config, "tier"), "db");
	assert_string_equal(chaos_config_label(config, "none"), "");
	assert_null(chaos_config_label(config, "tie"));
	assert_null(chaos_config_label(config, "a.io/b= x"));
	assert_int_equal(chaos_config_get_number(config, "labels", 0), 3);
	assert_string_equal(chaos_config_get_string(config, "labels", 2), "none=");
	assert_null(chaos_config_get_string(config, "labels", 3));
	chaos_config_free(config);

	INVALID("labels=['web']", "web.cfg:1: a label is KEY=VALUE");
	INVALID("labels=['=web']", "a label is KEY=VALUE");
	INVALID("labels=['tier = web']", "a label is KEY=VALUE");
	INVALID("labels=['a=\\n']", "printable");
	INVALID("label=['a=b']", "did you mean \"labels\"");
	ACCEPTS(repeated("labels=['", "k", CONFIG_LABEL_KEY_MAX, "=']"), "");
	INVALID(repeated("labels=['", "k", CONFIG_LABEL_KEY_MAX + 1, "=']"), "a key of 1 to 317");
	ACCEPTS(repeated("labels=['a=b','c=", "\"", CONFIG_LABEL_BYTES_MAX - 5, "']"), "");
	INVALID(repeated("labels=['a=b','c=", "v", CONFIG_LABEL_BYTES_MAX - 4, "']"), "together");
	INVALID(repeated("labels=[", "'a=b',", CONFIG_LABELS_MAX + 1, "]"), "the limit is 64");
}

static const char *changed_by(const char *argument)
{
	struct chaos_config *saved = config_parse(
		"type='pvh';kernel='k';vif=[''];disk=['/a,,xvda,r','/b,,xvdb'];labels=['a=b']",
		NULL, NULL, NULL);
	char *text = config_format(saved, NULL);
	struct chaos_config *config =
		config_parse(text, NULL, (const char *[]){ argument, NULL }, NULL);
	const char *part = changed_part(saved, config);

	free(text);
	config_free(config);
	config_free(saved);
	return part ?: "nothing";
}

static void a_restore_changes_only_what_the_guest_has_not_seen(UNUSED void **state)
{
	assert_string_equal(changed_by("labels=c=d"), "nothing");
	assert_string_equal(changed_by("vif=bridge=other"), "nothing");
	assert_string_equal(changed_by("disk=['/c,,51712,r','/b,,xvdb,r']"), "nothing");
	assert_string_equal(changed_by("baked=image"), "baked image");
	assert_string_equal(changed_by("cap=50"), "nothing");
	assert_string_equal(changed_by("max_maptrack_frames=0"), "max_maptrack_frames");
	assert_string_equal(changed_by("type=pv"), "type");
	assert_string_equal(changed_by("extra=a"), "command line");
	assert_string_equal(changed_by("vif=devid=1"), "list of vifs");
	assert_string_equal(changed_by("vif+=devid=1"), "list of vifs");
	assert_string_equal(changed_by("disk="), "list of vdevs");
	assert_string_equal(changed_by("disk=['/a,,xvda,w','/b,,xvdb']"), "read-only disks");
}

static void getters_give_nothing_for_what_is_not_there(UNUSED void **state)
{
	struct chaos_config *config =
		chaos_config_parse("name='a';cpus=3;vif=['','']", NULL, NULL, NULL);

	assert_string_equal(chaos_config_string(config, CHAOS_CONFIG_VIF_BRIDGE, 1), "xenbr0");
	assert_null(chaos_config_string(config, CHAOS_CONFIG_VIF_BRIDGE, 2));
	assert_null(chaos_config_string(config, CHAOS_CONFIG_DISK_VDEV, 0));
	assert_null(chaos_config_string(config, CHAOS_CONFIG_NAME, 1));
	assert_null(chaos_config_string(config, CHAOS_CONFIG_VCPUS, 0));
	assert_int_equal(chaos_config_number(config, CHAOS_CONFIG_NAME, 0), 0);
	assert_int_equal(chaos_config_number(config, CHAOS_CONFIG_VIF_MTU, 2), 0);
	assert_string_equal(chaos_config_get_string(config, "vif.script", 1), "vif-bridge");
	assert_int_equal(chaos_config_get_number(config, "vif.devid", 1), 1);
	assert_int_equal(chaos_config_get_number(config, "on_reboot", 0), 0);
	assert_null(chaos_config_get_string(config, "vif", 0));
	assert_null(chaos_config_get_string(config, "vif.", 0));
	assert_null(chaos_config_get_string(config, "name.mac", 0));
	assert_null(chaos_config_get_string(config, "nam", 0));
	assert_null(chaos_config_get_string(config, "cpus", 0));
	assert_int_equal(chaos_config_next_cpu(config, 0, 3), 3);
	assert_int_equal(chaos_config_next_cpu(config, 0, UINT32_MAX), -1);
	assert_int_equal(chaos_config_next_cpu(config, 1, 0), -1);
	chaos_config_free(config);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(defaults_are_those_of_xl),
		cmocka_unit_test(conduits_are_lists_of_plain_names),
		cmocka_unit_test(a_bootloader_takes_the_kernel_as_an_argument),
		cmocka_unit_test(a_copy_leaves_its_kernel_and_sizes_to_its_image),
		cmocka_unit_test(numbers_and_sizes),
		cmocka_unit_test(names_uuids_and_choices),
		cmocka_unit_test(the_command_line_has_a_limit_for_each_type),
		cmocka_unit_test(other_keys_are_ignored_refused_or_corrected),
		cmocka_unit_test(cpus_pin_all_vcpus_or_each),
		cmocka_unit_test(scheduling_and_limits),
		cmocka_unit_test(vif_options),
		cmocka_unit_test(disk_forms),
		cmocka_unit_test(labels_are_pairs_within_limits),
		cmocka_unit_test(a_restore_changes_only_what_the_guest_has_not_seen),
		cmocka_unit_test(getters_give_nothing_for_what_is_not_there),
	};

	return cmocka_run_group_tests_name("config keys", tests, NULL, NULL);
}
