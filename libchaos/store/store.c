// SPDX-License-Identifier: BSD-2-Clause
#include "store/store.h"

#include "store/xenstore/client.h"

#define ASSUMED_READY_TIMEOUT_MS 60000
#define GET_NOXS \
	"boot the hypervisor with the noxs patches, run \"modprobe noxs\", and restart chaosd"

static int check_xenstored(struct chaos_host *host, struct chaos_error *error)
{
	if (!xenstore_connect(host->xenstore))
		return 0;
	if (errno == ECONNREFUSED)
		return error_unavailable(error,
					 "xenstored is not running, and XenStore guests need it");
	return error_errno(error, "cannot use XenStore");
}

const struct store *store_choose(struct chaos_host *host, enum config_store wanted,
				 bool speaks_noxs, struct chaos_error *error)
{
	bool has_noxs = host->noxs >= 0;

	if (wanted == CONFIG_STORE_XENSTORE)
		return check_xenstored(host, error) ? NULL : &xenstore_store;
	if (wanted == CONFIG_STORE_AUTO && !(has_noxs && speaks_noxs) &&
	    !xenstore_connect(host->xenstore))
		return &xenstore_store;
	if (has_noxs)
		return &noxs_store;
	if (wanted == CONFIG_STORE_NOXS)
		error_unavailable(error, "this host has no %s (" GET_NOXS ")", NOXS_DEVICE_PATH);
	else
		error_unavailable(
			error,
			"this host has neither XenStore nor noxs (start xenstored, or " GET_NOXS
			")");
	return NULL;
}

const struct store *store_of(const struct record_facts *facts)
{
	if (facts->store == CHAOS_STORE_NOXS)
		return &noxs_store;
	return facts->store == CHAOS_STORE_XENSTORE ? &xenstore_store : NULL;
}

struct targets targets_of(const struct chaos_config *config)
{
	return (struct targets){ config->memory_mib * 1024ULL, config->maxmem_mib * 1024ULL,
				 config->vcpus, config->maxvcpus };
}

void store_announce_wait(struct chaos_host *host, const struct record_facts *facts, int timeout_ms)
{
	/* The wait itself reports a guest or a store that has gone. */
	if (timeout_ms > ASSUMED_READY_TIMEOUT_MS && facts->speaks_noxs)
		store_of(facts)->set_ready_timeout(host, facts->domid, timeout_ms);
}

const struct store *store_again(struct chaos_host *host, enum chaos_store id, const char *ran,
				struct chaos_error *error)
{
	bool is_noxs = id == CHAOS_STORE_NOXS;
	const struct store *store = store_choose(
		host, is_noxs ? CONFIG_STORE_NOXS : CONFIG_STORE_XENSTORE, true, error);

	if (!store)
		error_prefix(error, "%s on %s", ran, is_noxs ? "noxs" : "XenStore");
	return store;
}
