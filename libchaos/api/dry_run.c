// SPDX-License-Identifier: BSD-2-Clause
/* The checks of a create or a restore, for a set of guests, with nothing built. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "api/container.h"
#include "api/create.h"
#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "base/uuid.h"
#include "config/resolve.h"
#include "device/device.h"
#include "guest/sharing.h"
#include "guest/templates.h"
#include "xen/snapshot.h"

struct chaos_dry_run {
	struct chaos_host *host;
	struct claims claims;
	/* What is left for more guests: beside those that run now, and in their place. */
	uint64_t pages_now, pages_at_boot;
	void *templates; /* a tree of those that have been counted */
};

static int compare_keys(const void *a, const void *b)
{
	return strcmp(a ?: "", b ?: "");
}

static int add_domain(const struct domain_info *info, void *pages)
{
	uint32_t mib = info->pages / PAGES_PER_MIB;
	const struct flavour flavour = { .type = info->is_hvm ? CONFIG_PVH : CONFIG_PV,
					 .memory_mib = mib,
					 .maxmem_mib = mib,
					 .vcpus = info->vcpus };

	if (info->id)
		*(uint64_t *)pages += domain_pages(&flavour) + info->claimed_pages;
	return 0;
}

struct chaos_dry_run *chaos_dry_run_open(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_dry_run *run;
	uint64_t held = 0;
	struct room room;

	if (room_survey(host, &room, error))
		return NULL;
	if (domain_visit(host, add_domain, &held)) {
		error_errno(error, "cannot list the domains");
		return NULL;
	}
	run = calloc(1, sizeof(*run));
	if (!run) {
		error_no_memory(error);
		return NULL;
	}
	run->host = host;
	run->pages_now = room.total_mib * PAGES_PER_MIB;
	run->pages_at_boot =
		(room.free_mib + room.dom0_mib) * PAGES_PER_MIB + held + templates_survey(host).all;
	return run;
}

void chaos_dry_run_close(struct chaos_dry_run *run)
{
	if (run) {
		claims_release(&run->claims);
		tdestroy(run->templates, free);
	}
	free(run);
}

static bool is_running(struct chaos_host *host, const char *name)
{
	struct chaos_guest *guest = chaos_guest_find(host, name, NULL);
	bool is_ours = guest && chaos_guest_store(guest) != CHAOS_STORE_FOREIGN;

	chaos_guest_free(guest);
	return is_ours;
}

/* A guest that runs would clash with itself, so it is checked as a stranger. */
static int make_stranger(struct start *start, struct chaos_error *error)
{
	const struct devices devices = start_devices(start);
	char *name = allocate(UUID_SIZE, error);

	if (!name)
		return -1;
	free(start->config->name);
	start->config->name = name;
	start->config->uuid[0] = '\0';
	if (uuid_random(name))
		return error_errno(error, "cannot get random bytes");
	return devices_do(&devices, DEVICE_DISOWN, error);
}

static int take_memory(uint64_t *left, uint64_t pages, const char *when, struct chaos_error *error)
{
	if (pages > *left)
		return error_set(
			error, CHAOS_ERROR_NO_MEMORY,
			"not enough host memory %s: %llu MiB are needed, and %llu MiB are left",
			when, (pages + PAGES_PER_MIB - 1) / PAGES_PER_MIB, *left / PAGES_PER_MIB);
	*left -= pages;
	return 0;
}

/* The first copy of an image in each tenant also needs the template. */
static uint64_t pages_to_share(struct chaos_dry_run *run, const struct start *start,
			       struct flavour *flavour)
{
	const struct chaos_config *config = start->config;
	const struct short_text key = short_text("%s/%s", config->baked, config->tenant);
	uint64_t whole = domain_pages(flavour);

	flavour->private_mib = sharing_private_mib(config, flavour->memory_mib);
	if (tfind(key.text, &run->templates, compare_keys))
		return domain_pages(flavour);
	tsearch(strdup(key.text), &run->templates, compare_keys);
	return whole + domain_pages(flavour);
}

static int admit(struct chaos_dry_run *run, struct start *start, const char *origin,
		 struct chaos_error *error)
{
	struct flavour flavour = flavour_of(start->config);
	bool runs = is_running(run->host, start->config->name);
	bool shares = start->source->is_copy && start->config->tenant[0] &&
		      sharing_private_mib(start->config, flavour.memory_mib) < flavour.memory_mib &&
		      snapshots_are_supported(run->host);
	uint64_t pages = shares ? pages_to_share(run, start, &flavour) : domain_pages(&flavour);

	if (claims_add(&run->claims, start->config, origin, error) ||
	    domain_check_flavour(run->host, &flavour, error) ||
	    take_memory(&run->pages_at_boot, pages, "at boot", error))
		return -1;
	if ((runs && make_stranger(start, error)) || start_check(start, error))
		return -1;
	return runs ? 0 : take_memory(&run->pages_now, pages, "now", error);
}

int chaos_dry_run_create(struct chaos_dry_run *run, const struct chaos_config *config,
			 const char *origin, struct chaos_error *error)
{
	cleanup_start struct start start = { .host = run->host };
	cleanup_config struct chaos_config *boot =
		config->image ? container_rehearse(run->host, config, error) : NULL;
	bool failed = (config->image && !boot) || create_open(&start, boot ?: config, error) ||
		      admit(run, &start, origin, error);

	config_free(start.config);
	if (failed && config->name)
		error_prefix(error, "%s", config->name);
	return failed ? -1 : 0;
}

int chaos_dry_run_restore(struct chaos_dry_run *run, const char *path, struct chaos_error *error)
{
	cleanup_start struct start start = { .host = run->host };
	bool failed = restore_open(&start, path, NULL, error) || admit(run, &start, path, error);

	config_free(start.config);
	return failed ? error_prefix(error, "%.300s", path) : 0;
}

/* Of a config that only xl can start, the name and the size still count. */
static void read_outline(struct chaos_config *outline, const char *path)
{
	struct settings settings = { 0 };

	if (!syntax_read_file(&settings, path, NULL)) {
		const struct setting *name = settings_find(&settings, "name");
		const struct setting *memory = settings_find(&settings, "memory");
		char *size = memory ? setting_string(memory, NULL) : NULL;

		outline->name = name ? setting_string(name, NULL) : NULL;
		if (size)
			value_mib("memory", size, &outline->memory_mib, NULL);
		free(size);
	}
	settings_free(&settings);
}

void chaos_dry_run_reserve(struct chaos_dry_run *run, const char *path)
{
	struct chaos_config *whole = config_load(path, NULL, NULL), outline = { 0 };
	const struct chaos_config *config = whole ?: &outline;

	if (!whole)
		read_outline(&outline, path);
	/* Whether xl's guests get on with each other is xl's affair. */
	if (!claims_add(&run->claims, config, path, NULL))
		take_memory(&run->pages_at_boot, config->memory_mib * PAGES_PER_MIB, "", NULL);
	free(outline.name);
	config_free(whole);
}
