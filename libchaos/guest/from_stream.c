// SPDX-License-Identifier: BSD-2-Clause
#include "guest/from_stream.h"

#include <string.h>

#include "base/error.h"
#include "guest/check.h"
#include "config/changes.h"
#include "xen/cpu_policy.h"
#include "xen/pv.h"
#include "xen/pvh.h"
#include "state/lease.h"
#include "state/record_config.h"

static struct chaos_config * override(struct chaos_config *saved, const char *text,
				      const char *const *overrides, struct chaos_error *error)
{
	struct chaos_config *config = config_parse(text, "the saved config", overrides, error);
	const char *part = config ? changed_part(saved, config) : NULL;

	/* The guest goes on using the addresses that it has. */
	for (uint32_t i = 0; config && !part && i < config->vif_count; i++)
		if (!config->vifs[i].mac[0])
			memcpy(config->vifs[i].mac, saved->vifs[i].mac, sizeof(saved->vifs[i].mac));
	/* Under another name it is another guest, which may run beside the first. */
	if (config && config->name && saved->name && strcmp(config->name, saved->name) != 0 &&
	    !strcmp(config->uuid, saved->uuid))
		config->uuid[0] = '\0';
	config_free(saved);
	if (!part)
		return config;
	error_set(error, CHAOS_ERROR_INVALID, "a saved guest's %s cannot change", part);
	config_free(config);
	return NULL;
}

struct chaos_config *revive_read_config(struct revival *revival, const char *const *overrides,
					struct chaos_error *error)
{
	const struct stream *stream = revival->stream;
	const struct save_guest *guest = stream->payload;
	const char *text = (const char *)(guest + 1);
	struct chaos_config *config;

	if (stream->type != SAVE_GUEST || stream->length < sizeof(*guest) ||
	    strlen(text) != stream->length - sizeof(*guest) ||
	    (guest->flags & ~(SAVE_SPEAKS_NOXS | SAVE_FROM_PEER)) ||
	    (guest->store != CHAOS_STORE_NOXS && guest->store != CHAOS_STORE_XENSTORE)) {
		stream_refuse(stream, error);
		return NULL;
	}
	revival->guest = *guest;
	config = config_parse(text, "the saved config", NULL, error);
	if (config && overrides && *overrides)
		config = override(config, text, overrides, error);
	if (config && check_complete(config, error)) {
		config_free(config);
		return NULL;
	}
	return config;
}

const struct store *revive_store(const struct revival *revival, struct chaos_error *error)
{
	bool is_noxs = revival->guest.store == CHAOS_STORE_NOXS;
	const struct store *store = store_choose(
		revival->host, is_noxs ? CONFIG_STORE_NOXS : CONFIG_STORE_XENSTORE, true, error);

	if (!store)
		error_prefix(error, "the guest runs on %s", is_noxs ? "noxs" : "XenStore");
	return store;
}

int revive_prepare(struct revival *revival, const struct creation *creation,
		   struct chaos_error *error)
{
	struct start *start = &revival->start;

	*start = creation_start(creation);
	start->store = revive_store(revival, error);
	if (!start->store)
		return -1;
	if (creation_check(revival->host, creation, error))
		return -1;
	revival->shell = creation_outfit(revival->host, creation, start, error);
	if (!revival->shell)
		return -1;
	revival->shell->record.facts.speaks_noxs = !!(revival->guest.flags & SAVE_SPEAKS_NOXS);
	revival->shell->record.facts.was_restored = true;
	revival->shell->record.facts.is_from_peer = !!(revival->guest.flags & SAVE_FROM_PEER);
	return 0;
}

static int introduce(struct revival *revival, struct chaos_error *error)
{
	struct shell *shell = revival->shell;
	int result;

	if (lease_lock(&shell->record))
		return record_lease_failed(error);
	result = shell_introduce(revival->host, shell, error);
	lease_unlock(&shell->record);
	return result;
}

int revive_load(struct revival *revival, struct chaos_error *error)
{
	struct shell *shell = revival->shell;

	if (lease_begin(&shell->record))
		return record_failed(error);
	lease_unlock(&shell->record);
	revival->stream->lease = &shell->record;
	if (cpu_policy_read(revival->host, shell->record.facts.domid, revival->stream, error) ||
	    (shell->flavour.type == CONFIG_PVH ? pvh_read : pv_read)(revival->host, shell,
								     revival->stream, error) ||
	    room_set_size(revival->host, shell->record.facts.domid, shell->flavour.memory_mib,
			  ROOM_FOR_GUEST, error))
		return record_explain(&shell->record, error);
	return shell->has_kernel ? 0 : introduce(revival, error);
}

int revive_launch(struct revival *revival, struct guest_status *guest, struct chaos_error *error)
{
	revival->stream->lease = NULL;
	if (lease_end(&revival->shell->record))
		return record_lease_failed(error);
	if (execute_launch(revival->host, revival->shell, &revival->start, CHAOS_EVENT_RESTORED,
			   guest, error))
		return -1;
	revival->shell = NULL;
	return 0;
}

void revive_discard(struct revival *revival)
{
	revival->stream->lease = NULL;
	if (!revival->shell)
		return;
	lease_end(&revival->shell->record);
	shell_discard(revival->host, revival->shell);
	revival->shell = NULL;
}
