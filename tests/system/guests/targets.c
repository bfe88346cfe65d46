// SPDX-License-Identifier: BSD-2-Clause
#include "targets.h"

#include "core/console.h"
#include "core/suspend.h"
#include "store/store.h"
#include "store/sysctl.h"
#include "store/xenbus.h"

#define VALUE_SIZE sizeof("18446744073709551615")

static bool xenstore_memory(char *value)
{
	return xenbus_read("memory", "target", value, VALUE_SIZE);
}

static bool xenstore_vcpus(char *value)
{
	char key[sizeof("4294967295/availability")];
	uint32_t known, online = 0;

	for (known = 0;; known++) {
		format_text(key, sizeof(key), "%u/availability", known);
		if (!xenbus_read("cpu", key, value, VALUE_SIZE))
			break;
		online += !strcmp(value, "online");
	}
	format_text(value, VALUE_SIZE, "%u", online);
	return known;
}

static struct target {
	const char *key;
	bool (*read_xenstore)(char *value);
	char printed[VALUE_SIZE];
} targets[] = {
	{ NOXS_SYSCTL_MEMORY_TARGET, xenstore_memory, "" },
	{ NOXS_SYSCTL_VCPUS, xenstore_vcpus, "" },
};

static void print_changes(void)
{
	for (struct target *target = targets; target < targets + ARRAY_SIZE(targets); target++) {
		char value[VALUE_SIZE] = "";

		if (store_is_noxs() ? !sysctl_read(target->key, value, sizeof(value)) :
				      !target->read_xenstore(value))
			format_text(value, sizeof(value), "none");
		if (strcmp(value, target->printed) != 0)
			console_line("%s: %s", target->key, value);
		memcpy(target->printed, value, sizeof(value));
	}
}

static void watch(void)
{
	if (store_is_noxs())
		return;
	xenbus_watch("memory", "target");
	xenbus_watch("cpu", NULL);
}

void targets_follow(void)
{
	static struct hook changed = { .run = print_changes }, resumed = { .run = watch };

	watch();
	print_changes();
	store_on_change(&changed);
	suspend_on_resume(&resumed);
}
