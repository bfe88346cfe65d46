// SPDX-License-Identifier: BSD-2-Clause
#include "device/conduit.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "store/keys.h"
#include "store/store.h"

#define LIST_SIZE (NOXS_CONDUIT_CONNECT_MAX * NOXS_CONDUIT_NAME_SIZE)

int conduits_need_module(struct chaos_error *error)
{
	return error_set(
		error, CHAOS_ERROR_UNAVAILABLE,
		"the loaded noxs module is too old for conduits: reboot after upgrading it");
}

static const char *join(char list[LIST_SIZE], const struct config_conduits *conduits)
{
	char *end = list;

	*end = '\0';
	for (uint32_t i = 0; i < conduits->count; i++)
		end = stpcpy(i ? stpcpy(end, " ") : end, conduits->names[i]);
	return list;
}

int conduits_create(struct chaos_host *host, const struct record_facts *guest,
		    const struct chaos_config *config, struct chaos_error *error)
{
	const struct noxs_ioc_device device = { guest->domid, NOXS_DEVICE_CONDUIT, 0 };
	struct device_keys keys;
	char list[LIST_SIZE];

	if (!config->listens.count && !config->connects.count)
		return 0;
	if (guest->store != CHAOS_STORE_NOXS)
		return error_set(error, CHAOS_ERROR_UNSUPPORTED,
				 "conduits need noxs, and this guest would use XenStore");
	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, NOXS_CONDUIT_MAY_CONNECT, join(list, &config->connects));
	noxs_keys_set(&keys.hidden, NOXS_CONDUIT_MAY_LISTEN, join(list, &config->listens));
	if (!device_add(host->noxs, device, &keys))
		return 0;
	if (errno == EOPNOTSUPP)
		return conduits_need_module(error);
	if (errno == EADDRINUSE)
		return error_set(error, CHAOS_ERROR_EXISTS, "another guest listens on %s\"%s\"",
				 config->listens.count > 1 ? "one of the conduits " : "conduit ",
				 list);
	return error_errno(error, "cannot add its conduits");
}

void conduits_remove(struct chaos_host *host, const struct record_facts *guest)
{
	if (guest->store == CHAOS_STORE_NOXS)
		noxs_store.remove(host,
				  (struct noxs_ioc_device){ guest->domid, NOXS_DEVICE_CONDUIT, 0 });
}
