// SPDX-License-Identifier: BSD-2-Clause
#include "shell.h"

#include "base/error.h"
#include "memory.h"
#include "state/lease.h"
#include "xen.h"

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

STAND_IN(store_choose);
const struct store *__wrap_store_choose(struct chaos_host *host UNUSED, enum config_store wanted,
					bool speaks_noxs UNUSED, struct chaos_error *error)
{
	if (fault_with(error))
		return NULL;
	return wanted == CONFIG_STORE_NOXS ? &noxs_store : &xenstore_store;
}

STAND_IN(creation_check);
int __wrap_creation_check(struct chaos_host *host UNUSED, const struct creation *creation,
			  struct chaos_error *error)
{
	check(creation->config->name && (creation->config->kernel || creation->config->baked));
	check(creation->config->memory_mib && creation->config->vcpus);
	check(creation->files.disk_count == creation->config->disk_count);
	return fault_with(error);
}

STAND_IN(creation_outfit);
struct shell *__wrap_creation_outfit(struct chaos_host *host UNUSED,
				     const struct creation *creation, const struct start *start,
				     struct chaos_error *error)
{
	static char builder;
	const struct chaos_config *config = creation->config;
	bool is_empty = config->type == CONFIG_PV || config->memory_mib < config->maxmem_mib;
	struct shell *shell = &domain.shell;

	check(!domain.is_built);
	if (config->maxmem_mib > MEMORY_MAX_MIB) {
		error_set(error, CHAOS_ERROR_NO_MEMORY, "not enough host memory");
		return NULL;
	}
	domain.is_built = true;
	domain.vif_count = config->vif_count;
	domain.disk_count = config->disk_count;
	shell->flavour = flavour_of(config);
	shell->record.facts.store = start->store->id;
	shell->record.facts.store_port = start->store == &xenstore_store;
	if (is_empty) {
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

STAND_IN(execute_launch);
int __wrap_execute_launch(struct chaos_host *host UNUSED, struct shell *shell,
			  const struct start *start, enum chaos_event_kind event UNUSED,
			  struct guest_status *guest, struct chaos_error *error)
{
	check(domain.is_built && domain.is_limited && domain.is_introduced && !domain.is_launched);
	if (fault_with(error))
		return -1;
	domain.is_launched = true;
	domain.is_paused = start->flags & CHAOS_CREATE_PAUSED;
	*guest = (struct guest_status){ .facts = shell->record.facts };
	return 0;
}

STAND_IN(shell_discard);
void __wrap_shell_discard(struct chaos_host *host UNUSED, struct shell *shell UNUSED)
{
	check(domain.is_built && !domain.is_launched);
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
	xen_check(records, &domain.shell);
}
