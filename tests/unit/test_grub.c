// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if doctor took another entry for the default than GRUB does. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#include "api/doctor/doctor.h"

static const char menu[] =
	"function load_video {\n"
	"  insmod all_video\n"
	"}\n"
	"# menuentry 'A comment' {\n"
	"menuentry 'Debian' --class os $menuentry_id_option 'linux-id' {\n"
	"\tlinux\t/boot/vmlinuz-2 ro\n"
	"}\n"
	"menuentry 'Bob'\\''s, with Xen' $menuentry_id_option 'xen-id' {\n"
	"\techo\t'Loading Xen ...'\n"
	"\tmultiboot2\t/boot/xen-new.gz placeholder  dom0_mem=1G ${xen_rm_opts}\n"
	"\tmodule2\t/boot/vmlinuz-2 placeholder ro\n"
	"\tmodule2\t--nounzip   /boot/initrd.img-2\n"
	"}\n"
	"submenu 'Advanced' $menuentry_id_option 'advanced-id' {\n"
	"\tsubmenu 'New' {\n"
	"\t\tmenuentry 'New Xen' {\n"
	"\t\t\tmultiboot2 /xen-new.gz\n"
	"\t\t}\n"
	"\t}\n"
	"\tsubmenu 'Old' {\n"
	"\t\tmenuentry 'Old Xen' --id old-id {\n"
	"\t\t\tmultiboot /xen-old.gz\n"
	"\t\t}\n"
	"\t}\n"
	"}\n";

static char folder[] = "/tmp/grub.XXXXXX";

static struct grub_entry boot(const char *choice, const char *variables)
{
	FILE *script = fopen("grub.cfg", "w"), *environment = fopen("grubenv", "w");
	struct grub_entry entry;

	if (!script || !environment)
		abort();
	fprintf(script,
		"if [ \"${next_entry}\" ] ; then\n   set default=\"${next_entry}\"\nelse\n"
		"   set default=\"%s\"\nfi\n%s",
		choice, menu);
	fprintf(environment, "# GRUB Environment Block\n%s####", variables);
	fclose(script);
	fclose(environment);
	assert_int_equal(grub_default_entry(&entry, folder), 0);
	return entry;
}

static void test_an_entry_has_its_files_and_options(void **state)
{
	struct grub_entry entry = boot("Bob's, with Xen", "");

	(void)state;
	assert_string_equal(entry.xen, "xen-new.gz");
	assert_string_equal(entry.kernel, "vmlinuz-2");
	assert_string_equal(entry.options, " placeholder dom0_mem=1G ${xen_rm_opts}");
	entry = boot("0", "");
	assert_string_equal(entry.xen, "");
}

static void test_each_way_to_choose_an_entry(void **state)
{
	static const char *const cases[][3] = {
		{ "1", "", "Bob's, with Xen" },
		{ "xen-id", "", "Bob's, with Xen" },
		{ "2>1>0", "", "Old Xen" },
		{ "advanced-id>Old>old-id", "", "Old Xen" },
		{ "Advanced", "", "New Xen" },
		{ "Old Xen", "", "Debian" },
		{ "9", "", "Debian" },
		{ "${saved_entry}", "", "Debian" },
		{ "${saved_entry}", "saved_entry=Advanced>Old\n", "Old Xen" },
		{ "1", "saved_entry=0\nnext_entry=\n", "Bob's, with Xen" },
		{ "1", "next_entry=linux-id\n", "Debian" },
	};

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
		struct grub_entry entry = boot(cases[i][0], cases[i][1]);

		assert_string_equal(entry.title, cases[i][2]);
	}
}

static void test_an_empty_menu_is_an_error(void **state)
{
	struct grub_entry entry;

	(void)state;
	boot("0", "");
	assert_int_equal(truncate("grub.cfg", 0), 0);
	assert_int_equal(grub_default_entry(&entry, folder), -1);
	assert_int_equal(errno, ENODATA);
}

static int enter_folder(void **state)
{
	(void)state;
	return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state)
{
	(void)state;
	unlink("grub.cfg");
	unlink("grubenv");
	return rmdir(folder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_an_entry_has_its_files_and_options),
		cmocka_unit_test(test_each_way_to_choose_an_entry),
		cmocka_unit_test(test_an_empty_menu_is_an_error),
	};

	return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
