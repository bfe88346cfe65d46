/* SPDX-License-Identifier: BSD-2-Clause */
/* What differs between noxs and XenStore. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/host.h"
#include "state/record.h"
#include "store/keys.h"

/* A status has the bits that the noxs module gives, with either store. */
#define STATUS_ENDED (NOXS_ENDED_SHUTDOWN | NOXS_ENDED_DESTROYED)
#define STORE_PATH_SIZE 64
#define STORE_READY_TIMEOUT "ready-timeout"

/* How much of what it was built with a guest is to use. */
struct targets {
	uint64_t memory_kib;
	uint64_t maxmem_kib;
	uint32_t vcpus;
	uint32_t maxvcpus;
};

/* Those that return an int give -1 with errno on failure. Optional ones may be NULL. */
struct store {
	enum chaos_store id;

	/* A domain's life, in order. open() may fill in facts->store_port. */
	int (*open)(struct chaos_host *host, struct record_facts *facts, enum config_type type);
	/* Optional. Once the domain has its memory. */
	int (*introduce)(struct chaos_host *host, const struct record_facts *facts, uint64_t gfn);
	/* Optional. Whether the store has since lost the domain, as by a restart. */
	bool (*has_forgotten)(struct chaos_host *host, uint32_t domid);
	/* Just before it first runs. */
	int (*start)(struct chaos_host *host, const struct record_facts *facts,
		     const struct targets *targets);
	/* Optional. Before it is destroyed, keep its status for those who wait. */
	void (*remember)(struct chaos_host *host, const struct record_facts *facts, int status);
	/* After it was destroyed. Both return when the back ends are gone. */
	int (*close)(struct chaos_host *host, uint32_t domid);
	int (*remove_devices)(struct chaos_host *host, uint32_t domid);

	/* Optional. The record has the new name and UUID. */
	int (*rename)(struct chaos_host *host, const struct record_facts *facts);
	int (*set_targets)(struct chaos_host *host, uint32_t domid, const struct targets *targets);
	int (*set_ready_timeout)(struct chaos_host *host, uint32_t domid, int timeout_ms);
	/* `how` is a value of NOXS_SYSCTL_SHUTDOWN. */
	int (*request)(struct chaos_host *host, uint32_t domid, const char *how);
	/* Optional. Without it, a SysRq key goes through the console. */
	int (*sysrq)(struct chaos_host *host, uint32_t domid, char key);
	/* Return the guest's status once it has a bit of `mask`, or the time is up. */
	int (*wait)(struct chaos_host *host, const struct record_facts *facts, uint16_t mask,
		    int timeout_ms);
	/* Whether the guest is known to obey "suspend". */
	bool (*may_suspend)(struct chaos_host *host, const struct record_facts *facts);
	/* Whether it has announced that it obeys "fork". */
	bool (*may_fork)(struct chaos_host *host, const struct record_facts *facts);
	/* Optional. After a cancelled suspend. */
	void (*resumed)(struct chaos_host *host, uint32_t domid);

	/* Devices. ENOENT means that there is no such device, and ENODEV no such driver. */
	int (*add)(struct chaos_host *host, struct noxs_ioc_device device,
		   const struct device_keys *keys);
	int (*write)(struct chaos_host *host, struct noxs_ioc_device device,
		     const struct device_keys *keys);
	/* Have xendevd act, and give its answer as the hidden keys that noxs uses for that. */
	int (*plug)(struct chaos_host *host, struct noxs_ioc_device device, int timeout_ms,
		    struct device_keys *answer);
	/* Optional. add() and plug() of a vif in one, where that takes less. It adds to `keys`. */
	int (*add_plugged)(struct chaos_host *host, struct noxs_ioc_device device,
			   struct device_keys *keys, int timeout_ms, struct device_keys *answer);
	/* Optional. Carry out DEVICE_MAX_QUEUES after add(), before which the guest sees no device.
	 */
	int (*limit_queues)(struct chaos_host *host, struct noxs_ioc_device device,
			    const char *count, int timeout_ms);
	/* Either set may be NULL. Keys that are not valid under noxs are left out. */
	int (*read)(struct chaos_host *host, struct noxs_ioc_device device, struct noxs_keys *back,
		    struct noxs_keys *front);
	/* Ask the front end to close. */
	int (*ask_to_close)(struct chaos_host *host, struct noxs_ioc_device device);
	/* Returns when the back end is gone. */
	int (*remove)(struct chaos_host *host, struct noxs_ioc_device device);
	/* Optional. Tell a running guest that its devices have changed. */
	int (*announce_devices)(struct chaos_host *host, uint32_t domid);
	void (*path)(struct noxs_ioc_device device, char path[STORE_PATH_SIZE]);
};

extern const struct store noxs_store, xenstore_store;

/* The store for a guest, given whether its kernel speaks noxs. NULL if the host lacks it. */
const struct store *store_choose(struct chaos_host *host, enum config_store wanted,
				 bool speaks_noxs, struct chaos_error *error);
/* NULL for a domain that has none yet. */
const struct store *store_of(const struct record_facts *facts);

/* Before a wait for the guest to be ready: tell it if it has longer than it takes for granted. */
void store_announce_wait(struct chaos_host *host, const struct record_facts *facts, int timeout_ms);

struct targets targets_of(const struct chaos_config *config);
/* "vif", "vbd" or "9pfs" */
const char *store_type_name(uint16_t type);

/* The store that a saved or baked guest ran on, or NULL if the host lacks it. `ran` is for
 * messages. */
const struct store *store_again(struct chaos_host *host, enum chaos_store id, const char *ran,
				struct chaos_error *error);

#endif
