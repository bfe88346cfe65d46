// SPDX-License-Identifier: BSD-2-Clause
#include "base/module.h"

#include <string.h>
#include <sys/utsname.h>

#include "base/cleanup.h"
#include "base/sysfs.h"
#include "base/system.h"

bool module_is_loaded(const char *module)
{
	struct short_text name = short_text("%s", module);

	for (char *dash = name.text; (dash = strchr(dash, '-'));)
		*dash = '_';
	return sysfs_exists("/sys/module/%s", name.text);
}

/* Returns 1, 0, or -1 if there is no list. */
static int look_up(const char *release, const char *module)
{
	cleanup_stdio FILE *list = NULL;
	struct utsname kernel = { 0 };
	char *line = NULL;
	bool found = false;
	size_t size = 0;

	uname(&kernel);
	list = fopen_path("/lib/modules/%s/modules.dep", release ?: kernel.release);
	while (list && !found && getline(&line, &size, list) > 0)
		found = strstr(line, formatted("/%s.ko", module));
	free(line);
	return list ? found : -1;
}

bool module_is_installed(const char *release, const char *module)
{
	return look_up(release, module) > 0;
}

bool module_is_missing(const char *module)
{
	return !module_is_loaded(module) && !look_up(NULL, module);
}
