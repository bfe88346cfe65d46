// SPDX-License-Identifier: BSD-2-Clause
#include "shell.h"

#include "base/error.h"
#include "device/layer.h"
#include "device/plug.h"
#include "disks.h"
#include "guest/check.h"
#include "guest/launch.h"
#include "memory.h"
#include "state/lease.h"
#include "xen.h"
#include "xen/affinity.h"

#define STORE_FRAME 0xfeffc
#define CONSOLE_FRAME 0xfefff

static struct {
	bool pool_is_loaded;
	bool is_built, is_limited, is_introduced, is_launched, is_paused;
	struct shell shell;
	uint32_t vif_count, disk_count;
} domain;

void shell_reset(bool is_loaded)
{
	memset(&domain, 0, sizeof(domain));
	domain.pool_is_loaded = is_loaded;
	xen_reset();
}

STAND_IN(store_again);
const struct store *__wrap_store_again(struct chaos_host *host UNUSED, enum chaos_store id,
				       const char *ran UNUSED, struct chaos_error *error)
{
	if (fault_with(error))
		return NULL;
	return id == CHAOS_STORE_NOXS ? &noxs_store : &xenstore_store;
}

STAND_IN(check_identity);
int __wrap_check_identity(struct chaos_host *host UNUSED, const struct chaos_config *config,
			  struct chaos_error *error)
{
	check(config->name && (config->kernel || config->baked));
	check(config->memory_mib && config->vcpus);
	return fault_with(error);
}

/* Without an opener a config may name any path, so none of them is opened. */
__typeof__(devices_do) __real_devices_do;
STAND_IN(devices_do);
int __wrap_devices_do(const struct devices *all, enum device_step step, struct chaos_error *error)
{
	if (step == DEVICE_OPEN && all->opener)
		return __real_devices_do(all, step, error);
	for (uint32_t i = 0; i < all->config->disk_count; i++) {
		if (disk_is_private(all->config, &all->config->disks[i]))
			continue;
		if (step == DEVICE_OPEN)
			files_put(all->files, FILE_DISK, i, file_of((struct bytes){ 0 }));
		check(files_get(all->files, FILE_DISK, i) >= 0);
	}
	if (step == DEVICE_ATTACH) {
		domain.vif_count = all->config->vif_count;
		domain.disk_count = all->config->disk_count;
	}
	return fault_with(error);
}

STAND_IN(plug_check_daemon);
int __wrap_plug_check_daemon(const struct chaos_host *host UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(shell_build);
struct shell *__wrap_shell_build(struct chaos_host *host UNUSED, const struct chaos_config *config,
				 const struct shell_plan *plan, struct steps *steps UNUSED,
				 struct chaos_error *error)
{
	static char builder;
	struct shell *shell = &domain.shell;

	check(!domain.is_built);
	check(plan->is_empty ==
	      (config->type == CONFIG_PV || config->memory_mib < config->maxmem_mib));
	if (config->maxmem_mib > MEMORY_MAX_MIB) {
		error_set(error, CHAOS_ERROR_NO_MEMORY, "not enough host memory");
		return NULL;
	}
	domain.is_built = true;
	shell->flavour = plan->flavour;
	if (plan->is_empty) {
		memory_reset(&shell->flavour, 0);
	} else if (domain.pool_is_loaded) {
		memory_reset(&shell->flavour, LAYOUT_PARTS);
		shell->is_loaded = domain.is_introduced = true;
		shell->loader.store_gfn = STORE_FRAME;
		shell->loader.console_gfn = CONSOLE_FRAME;
	} else {
		memory_reset(&shell->flavour, LAYOUT_ACPI);
		shell->loader.builder = (struct xc_dom_image *)&builder;
	}
	return shell;
}

STAND_IN(shell_add_store);
int __wrap_shell_add_store(struct chaos_host *host UNUSED, struct shell *shell,
			   const struct store *store, struct chaos_error *error)
{
	shell->record.facts.store = store->id;
	shell->record.facts.store_port = store == &xenstore_store;
	return fault_with(error);
}

STAND_IN(domain_set_uuid);
int __wrap_domain_set_uuid(struct chaos_host *host UNUSED, uint32_t domid UNUSED,
			   const char *uuid UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(affinity_pin);
int __wrap_affinity_pin(struct chaos_host *host UNUSED, const struct chaos_config *config UNUSED,
			uint32_t domid UNUSED, struct chaos_error *error)
{
	return fault_with(error);
}

STAND_IN(record_link);
int __wrap_record_link(const struct record *record UNUSED, const char *folder UNUSED,
		       const char *key UNUSED)
{
	return fault();
}

/* The record has no file, and so gets no lease. */
STAND_IN(lease_begin);
int __wrap_lease_begin(struct record *record UNUSED)
{
	return fault();
}

STAND_IN(record_save);
int __wrap_record_save(struct record *record UNUSED, const char *config UNUSED)
{
	return fault();
}

STAND_IN(room_keep_reserve);
int __wrap_room_keep_reserve(struct chaos_host *host UNUSED, const struct flavour *flavour UNUSED,
			     struct chaos_error *error UNUSED)
{
	return 0;
}

STAND_IN(room_set_size);
int __wrap_room_set_size(struct chaos_host *host UNUSED, uint32_t domid UNUSED, uint32_t mib,
			 enum room_user user UNUSED, struct chaos_error *error)
{
	check(domain.is_built && mib == domain.shell.flavour.memory_mib);
	domain.is_limited = true;
	return fault_with(error);
}

STAND_IN(shell_introduce);
int __wrap_shell_introduce(struct chaos_host *host UNUSED, struct shell *shell UNUSED,
			   struct chaos_error *error)
{
	check(domain.is_built && !domain.is_introduced);
	domain.is_introduced = true;
	return fault_with(error);
}

STAND_IN(launch);
int __wrap_launch(struct start *start, struct chaos_error *error)
{
	check(domain.is_built && domain.is_limited && domain.is_introduced && !domain.is_launched);
	if (fault_with(error))
		return -1;
	domain.is_launched = true;
	domain.is_paused = (start->flags & CHAOS_CREATE_PAUSED) || start->source->is_arriving;
	start->guest = take_pointer(start->shell)->record.facts;
	return 0;
}

STAND_IN(shell_discard);
void __wrap_shell_discard(struct chaos_host *host UNUSED, struct shell *shell)
{
	check(domain.is_built == !!shell && !domain.is_launched);
	domain.is_built = false;
}

const struct shell *shell_launched(void)
{
	check(domain.is_built == domain.is_launched);
	return domain.is_launched ? &domain.shell : NULL;
}

bool shell_is_paused(void)
{
	return domain.is_paused;
}

void shell_check(struct records *records)
{
	const struct record_facts *facts = &domain.shell.record.facts;
	const struct flavour *flavour = &domain.shell.flavour;
	struct chaos_config *saved;
	struct save_guest guest;
	char *text;

	check(records_next(records) == SAVE_GUEST);
	take(&records->payload, &guest, sizeof(guest));
	check(facts->store == guest.store && facts->was_restored);
	check(facts->speaks_noxs == !!(guest.flags & SAVE_SPEAKS_NOXS));
	check(facts->is_from_peer || !(guest.flags & SAVE_FROM_PEER));

	text = strndup((const char *)records->payload.at, records->payload.size);
	check(text && strlen(text) == records->payload.size);
	saved = chaos_config_parse(text, NULL, NULL, NULL);
	check(saved && saved->type == flavour->type && saved->maxmem_mib == flavour->maxmem_mib);
	check(saved->maxvcpus == flavour->vcpus);
	check(saved->vif_count == domain.vif_count && saved->disk_count == domain.disk_count);
	chaos_config_free(saved);
	free(text);
	disks_check(*records);
	records->skips_disks = true;
	xen_check(records, &domain.shell);
	records->skips_disks = false;
}
