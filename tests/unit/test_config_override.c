// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: an argument that is lost, or that means something other than what was typed. */
#include "config_checks.h"

static void the_syntax_of_xl_works(UNUSED void **state)
{
	ACCEPTS("name='a'", "name=x y\nmemory_mib=64", "name=\"x y\"; memory=64");
	ACCEPTS("", "name=x\nmemory_mib=64", "memory=64;name='x'");
	ACCEPTS("vif=['']", "vifs=2\nvif1.bridge=b", "vif += [ 'bridge=b' ]");
	ACCEPTS("vif=['']", "vifs=0", "vif=[]");
	ACCEPTS("extra='a'", "cmdline=ab", "extra+='b'");
	ACCEPTS("vcpus=2", "cpus_by_vcpu=[1],[2]", "cpus=[1,2]");
}

static void bare_values_are_taken_as_they_stand(UNUSED void **state)
{
	ACCEPTS("", "name=web-1.example", "name=web", "name=web-1.example");
	ACCEPTS("", "cmdline=ip=198.18.0.2/16 quiet", "extra=ip=198.18.0.2/16 quiet");
	ACCEPTS("", "cmdline=1 #a;b \"c\" \\n", "extra=1 #a;b \"c\" \\n");
	ACCEPTS("", "cmdline=[a] b", "extra=[a] b");
	ACCEPTS("", "kernel=/a b/c\nmemory_mib=2048", "kernel=/a b/c", "memory=2G");
	ACCEPTS("", "cpus=0,1,3", "cpus=0-1,3");
	ACCEPTS("vif=['','']", "vifs=1\nvif0.bridge=b\nvif0.mtu=99", "vif=bridge=b,mtu=99");
	ACCEPTS("", "vifs=2\nvif1.bridge=c", "vif=[bridge=b]", "vif+=bridge=c");
	ACCEPTS("extra='a'", "cmdline=a quiet", "extra+=quiet");
	ACCEPTS("builder='generic'", "type=pvh", "type=pvh");
}

static void an_empty_value_unsets(UNUSED void **state)
{
	ACCEPTS("name='a';kernel='k';memory=8;vif=[''];bootloader='pygrub'",
		"name=null\nkernel=null\nmemory_mib=32\nvifs=0",
		"name=", "kernel=", "memory=", "vif=", "bootloader=");
	ACCEPTS("cmdline='a';extra='b'", "cmdline=b", "cmdline=");
	ACCEPTS("extra='b'", "cmdline=null", "cmdline=''");
}

static void cmdline_hides_no_argument(UNUSED void **state)
{
	ACCEPTS("cmdline='a';root='r';extra='b'", "cmdline=a c", "extra=c");
	ACCEPTS("cmdline='a';extra='b'", "cmdline=a c", "extra+=c");
	ACCEPTS("cmdline='a'", "cmdline=a root=/dev/xvda c", "extra=c", "root=/dev/xvda");
	ACCEPTS("root='r';extra='b'", "cmdline=c", "cmdline=c");
	ACCEPTS("root='r';extra='b'", "cmdline=root=r b c", "cmdline+=c");
}

static void messages_name_the_argument(UNUSED void **state)
{
	INVALID("", "argument 'memroy=1': unknown key \"memroy\" (did you", "memroy=1");
	INVALID("", "argument 'memroy=': unknown key", "memroy=");
	INVALID("", "argument 'quiet': expected key=value", "quiet");
	INVALID("", "argument '': expected key=value", "");
	INVALID("", "no closing \"", "name=\"a");
	INVALID("maxmem=64", "argument 'memory=128': maxmem", "memory=128");
	INVALID("", "its own argument", "name=web;memory=64");
	INVALID("", "no quotes", "vif=[bridge=a,mtu=99]");
	INVALID("", "not UTF-8", "extra=\xff");
	UNSUPPORTED("", "extra = \"ip=", "ip=198.18.0.2/16");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_syntax_of_xl_works),
		cmocka_unit_test(bare_values_are_taken_as_they_stand),
		cmocka_unit_test(an_empty_value_unsets),
		cmocka_unit_test(cmdline_hides_no_argument),
		cmocka_unit_test(messages_name_the_argument),
	};

	return cmocka_run_group_tests_name("config override", tests, NULL, NULL);
}
