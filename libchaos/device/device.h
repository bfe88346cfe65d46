/* SPDX-License-Identifier: BSD-2-Clause */
/* What each type of device does at each step of its life. classes.c lists the types. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "base/host.h"
#include "format/files.h"
#include "noxs_ioctl.h"
#include "state/record.h"

#define DEVICE_CLASSES_MAX 8

struct claimant;

/* In order. A class leaves out those that it has no need of. */
enum device_step {
	DEVICE_OPEN, /* its files, in the process that asks for it */
	DEVICE_CHECK, /* refuse it before anything is built */
	DEVICE_PROBE, /* fail if it seems to be in use, which spares a pool's shell */
	DEVICE_PREPARE, /* in a pool's shell, what any guest of that pool will need */
	DEVICE_CHOOSE, /* make up what its config leaves out */
	DEVICE_CLAIM, /* what no other guest may have. Its config is in the record by now */
	DEVICE_ATTACH, /* make its back end, or complete the one that was prepared */
	DEVICE_ADOPT, /* in place of that, take over the one that xl made. It may come twice */
	DEVICE_COMMIT, /* the guest is about to use it */
	DEVICE_STOP, /* the guest has crashed in a suspend, and its domain is kept */
	DEVICE_KEEP, /* the guest has been saved, and will want it again */
	DEVICE_RELEASE, /* what it claimed. Its back end is gone */
	DEVICE_DETACH, /* it leaves a running guest's config, which may affect its other devices */
	DEVICE_DISOWN, /* take what is one guest's own out of its config */
	DEVICE_STEPS
};

/* What a shell has of one class. */
struct prepared {
	uint32_t count; /* with the ids from 0 */
	/* The rest is for the class's own use. */
	uint32_t notes, is_outdated; /* a bit for each */
	uint32_t each[CONFIG_VIFS_MAX];
};

/* A guest's devices, and what the steps need. Those that a step has no use for may be zero. */
struct devices {
	struct chaos_host *host;
	struct chaos_config *config;
	struct files *files;
	const struct opener *opener;
	struct record_facts *guest;
	struct prepared *prepared; /* DEVICE_CLASSES_MAX of them, or NULL for a guest that runs */
	const struct claimant *claimant;
	bool is_for_pool;
	bool is_copy; /* so that its shell has its image's disks */
	bool has_private_disks; /* from its source, which plugs them in. See device/layer.h */
	const struct record_facts *predecessor; /* the run that it takes over from, or NULL */
	bool is_restart; /* with the config that it had */
	bool is_from_peer; /* which chose its paths, even if there is no opener */
	bool is_arriving; /* from a host that may still hold its disks */
};

/* One of them. */
struct device {
	const struct devices *all;
	uint32_t index; /* in its class's list in the config */
	struct prepared *prepared; /* of its class, or NULL */
};

struct device_class {
	uint16_t type; /* NOXS_DEVICE_* */
	uint32_t (*count)(const struct chaos_config *config);
	int (*steps[DEVICE_STEPS])(const struct device *device, struct chaos_error *error);
	/* Optional. Let go of what a shell holds, which no config names. */
	void (*discard)(const struct devices *all, const struct prepared *prepared);
	/* Optional, for a dry run: tell `claimant` what it would have to itself. */
	int (*list_claims)(const struct device *device);

	/* The rest is for a class that xendevd plugs in, and that a running guest can be given. */
	const char *key; /* of its list in a config. NULL for any other class */
	enum chaos_device_type public_type;
	uint32_t (*id)(const struct chaos_config *config, uint32_t index);
	/* Whether a user who wrote `which` means this one. */
	bool (*is_called)(const struct chaos_config *config, uint32_t index, const char *which);
	/* Its name in the guest, if taking it from a guest that still uses it would lose data. */
	const char *(*data_name)(const struct chaos_config *config, uint32_t index);
	/* The name of the site's script that sets it up, or NULL. */
	const char *(*script)(const struct chaos_config *config, uint32_t index);
};

/* It ends with NULL. */
extern const struct device_class *const device_classes[];

/* Take every device of the config through a step, or only one. */
int devices_do(const struct devices *all, enum device_step step, struct chaos_error *error);
int device_do(const struct devices *all, const struct device_class *class, uint32_t index,
	      enum device_step step, struct chaos_error *error);
/* Take the config's last device of that class through these steps, which end with DEVICE_STEPS. */
int device_do_last(const struct devices *all, const struct device_class *class,
		   const enum device_step *steps, struct chaos_error *error);
/* The same for those in a guest's record, for a step that cannot fail. */
void devices_do_recorded(struct chaos_host *host, struct record *record, enum device_step step);

/* For a shell that is not to become a guest after all. */
void devices_discard(const struct devices *all);

/* Whether the config has any that xendevd plugs in. */
bool devices_need_plugging(const struct chaos_config *config);
/* Whether it has a use for all that a shell has prepared. Removing one is slower than a cold
 * create. */
bool devices_can_use(const struct chaos_config *config, const struct prepared *prepared);

/* NULL for an unknown type. */
const struct device_class *device_class_of(enum chaos_device_type type, struct chaos_error *error);
struct noxs_ioc_device device_address(const struct device_class *class, uint32_t domid,
				      const struct chaos_config *config, uint32_t index);

/* claims.c: what no two guests can have at once. Zero it to start. */
struct claims {
	struct claim *first;
};

/* Add all that a config claims, or refuse it and add nothing. Messages call it `owner`. */
int claims_add(struct claims *claims, const struct chaos_config *config, const char *owner,
	       struct chaos_error *error);
void claims_release(struct claims *claims);

#define CLAIM_KEY_SIZE (CONFIG_SCRIPT_MAX + CONFIG_SCRIPT_TARGET_MAX + 16)

/* For a device class. `what` names the thing in a message, where the key would not. */
int claim_key(const struct claimant *claimant, const char *key, const char *what, bool is_shared);
__attribute__((format(printf, 2, 3))) int claim_named(const struct claimant *claimant,
						      const char *format, ...);

#endif
