// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: xl.cfg's grammar misread, or a mistake reported at the wrong line. */
#include "config_checks.h"

static void strings_and_escapes(UNUSED void **state)
{
	ACCEPTS("extra = 'a \"b\" \\'c\\' \\\\ #;'", "cmdline=a \"b\" 'c' \\ #;");
	ACCEPTS("extra = \"\\x41\\102\\tz\\xc3\\xa9\\1\"", "cmdline=AB\tz\xc3\xa9\1");
	INVALID("extra = 'a\\qb'", "web.cfg:1: unknown escape \\q");
	INVALID("extra = '\\x4'", "unknown escape");
	INVALID("extra = '\\777'", "unknown escape");
	INVALID("extra = 'a\\0b'", "NUL");
	INVALID("extra = 'a\\", "no closing '");
	INVALID("extra = 'caf\xe9'", "not UTF-8");
	INVALID("extra = '\\xff'", "not UTF-8");
	ACCEPTS("# caf\xe9\nmemory = 8", "memory_mib=8");
}

static void files_as_people_save_them(UNUSED void **state)
{
	ACCEPTS("\xef\xbb\xbfname='a'\r\nmemory=8\r\n# end", "name=a\nmemory_mib=8");
	ACCEPTS("# old\rname='a'\rmemory=8", "name=a\nmemory_mib=8");
	ACCEPTS("name\xc2\xa0=\xc2\xa0'a';;memory=8;", "name=a\nmemory_mib=8");
	INVALID("\r\n\r\nname=", "web.cfg:3:");
	INVALID("name = \xe2\x80\x9cweb\xe2\x80\x9d", "typographic quote");
}

static void later_settings_replace_or_extend(UNUSED void **state)
{
	ACCEPTS("memory=8\nmemory=9", "memory_mib=9");
	ACCEPTS("name='a'\nname+='b'\nname+=1", "name=ab1");
	ACCEPTS("vif=['']\nvif+=[]\nvif+=['','']\nvif+=''", "vifs=4");
	ACCEPTS("vif=['']\nvif=[]", "vifs=0");
	INVALID("memory=8\nmemory+=1", "web.cfg:2: memory takes \"=\"");
	INVALID("name='a'\nname+=['b']", "web.cfg:2: cannot add a list");
	INVALID("vif='bridge=a'\nvif+='b'", "needs lists");
}

static void mistakes_name_their_line(UNUSED void **state)
{
	INVALID("\nname = web", "web.cfg:2: expected a quoted string");
	INVALID("cpus = 0-3", "expected a quoted string");
	INVALID("name 'web'", "expected \"=\" after name");
	INVALID("name = 'a' memory = 8", "expected a new line");
	INVALID("[guest]", "expected a setting");
	INVALID("vif = [ ''\n'' ]", "web.cfg:2: expected \",\" or \"]\"");
	INVALID("\nvif = [ '',\n\nmemory = 8", "web.cfg:2: the list for vif has no closing ]");
	INVALID("vif = [ ''", "no closing ]");
	INVALID("vif = [ , ]", "expected a quoted string");
	INVALID("vif = [\n'',\n'mac=x' ]", "web.cfg:3: vif mac");
	INVALID("vif = [ [ '' ] ]", "list in a list");
	INVALID("vif = \"[ '' ]\"", "inside quotes");
	INVALID("name = [ 'a' ]", "not a list");
	INVALID("extra = [ 'a' ]", "not a list");
}

static void size_and_nesting_are_limited(UNUSED void **state)
{
	INVALID(repeated("vif=", "[", 100000, ""), "nested more than 4 deep");
	INVALID(repeated("vif=[", "1,", 1025, "]"), "more than 1024 items");
	ACCEPTS(repeated("", "memory=8;", 1024, ""), "memory_mib=8");
	INVALID(repeated("", "memory=8;", 1025, ""), "more than 1024 settings");
	INVALID(repeated("", "#", CONFIG_FILE_MAX + 1, ""), "256 KiB");
	INVALID(repeated("", "k", 100000, "=1"), "unknown key");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(strings_and_escapes),
		cmocka_unit_test(files_as_people_save_them),
		cmocka_unit_test(later_settings_replace_or_extend),
		cmocka_unit_test(mistakes_name_their_line),
		cmocka_unit_test(size_and_nesting_are_limited),
	};

	return cmocka_run_group_tests_name("config syntax", tests, NULL, NULL);
}
