// SPDX-License-Identifier: BSD-2-Clause
/* A guest that boots a kernel. */
#include "base/error.h"
#include "base/steps.h"
#include "device/script.h"
#include "guest/cmdline.h"
#include "guest/start.h"

/* A pool has its kernel already. */
static int open_files(struct start *start, struct chaos_error *error)
{
	if (start->kernel)
		return 0;
	return start_open_file(start, FILE_KERNEL, start->config->kernel, error) ?:
		       start_open_file(start, FILE_RAMDISK, start->config->ramdisk, error);
}

int start_check_kernel(const struct start *start, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;
	bool has_devices = devices_need_plugging(config);

	if (start->store != &noxs_store || start->kernel->speaks_noxs ||
	    config->store == CONFIG_STORE_NOXS ||
	    (!has_devices && !(start->flags & CHAOS_CREATE_NEEDS_READY)))
		return 0;
	return error_set(
		error, CHAOS_ERROR_UNSUPPORTED,
		"kernel \"%.400s\" has no noxs note and xenstored is not running, so it could not %s "
		"(start xenstored, or if it does speak noxs, set store = \"noxs\")",
		config->kernel, has_devices ? "find its devices" : "report ready");
}

static int check(struct start *start, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;

	if (!start->kernel)
		start->kernel = kernel_get(start->host, &start->files, config, error);
	if (!start->kernel)
		return -1;
	start->store = store_choose(start->host, config->store,
				    start->kernel->speaks_noxs && !scripts_first(config), error);
	return start->store ? start_check_kernel(start, error) : -1;
}

static int preload(struct start *start, struct chaos_error *error)
{
	struct shell *shell = start->shell;

	if (loader_add_kernel(&shell->loader, start->host, &shell->flavour, start->kernel,
			      &shell->record.facts, error))
		return -1;
	shell->record.facts.speaks_noxs = start->kernel->speaks_noxs;
	steps_note(&start->steps, STEP_KERNEL);
	return 0;
}

static int load(struct start *start, struct chaos_error *error)
{
	struct record_facts *facts = &start->shell->record.facts;
	char line[CONFIG_CMDLINE_MAX + 1];

	facts->speaks_noxs |= start->config->store == CONFIG_STORE_NOXS;
	/* Any other kernel has its own meaning for those words, and asks by DHCP. */
	if (facts->speaks_noxs && cmdline_with_address(start->config, line, error))
		return -1;
	loader_set_cmdline(&start->shell->loader,
			   facts->speaks_noxs ? line : start->config->cmdline);
	return 0;
}

const struct source kernel_source = {
	.name = "kernel",
	.flags = CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG,
	.open = open_files,
	.check = check,
	.preload = preload,
	.load = load,
};
