/* SPDX-License-Identifier: BSD-2-Clause */
/* A resolved guest config, as the rest of libchaos sees it. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "base/cleanup.h"
#include "base/error.h"
#include "noxs_conduit.h"

#define CONFIG_FILE_MAX (256 * 1024)
/* The longest text that config_format() gives. One without labels or scripts always fits. */
#define CONFIG_TEXT_MAX (64 * 1024)
#define CONFIG_NAME_MAX 128
#define CONFIG_BAKED_MAX 100 /* so that CHAOS_BAKING_PREFIX fits before it in a name */
#define CONFIG_TENANT_MAX 63
#define CONFIG_CMDLINE_MAX 2047
#define CONFIG_CMDLINE_PV_MAX 1023
#define CONFIG_BOOTLOADER_ARGS_MAX 32
#define CONFIG_BOOTLOADER_TIMEOUT_MAX_S 600
#define CONFIG_MEMORY_MAX_MIB (16 * 1024 * 1024)
#define CONFIG_VCPUS_MAX 128
#define CONFIG_CPUS_MAX 4096
#define CONFIG_NODES_MAX 64
#define CONFIG_NODE_TERMS_MAX 32 /* in a set of CPUs that names nodes */
#define CONFIG_CPUPOOL_MAX 63 /* bytes of a name */
#define CONFIG_WEIGHT_DEFAULT 256
#define CONFIG_WEIGHT_MAX 65535
#define CONFIG_CAP_PER_VCPU 100
/* These three bound what a guest can take of Xen's own memory. */
#define CONFIG_GRANT_FRAMES_MAX 2048
#define CONFIG_MAPTRACK_FRAMES_MAX 4096
#define CONFIG_EVENT_CHANNELS_MAX 131071
#define CONFIG_EVENT_CHANNELS_DEFAULT 1023
#define CONFIG_VIFS_MAX 32
#define CONFIG_DISKS_MAX 32
#define CONFIG_SHARES_MAX 14 /* each takes one of a guest's conduits, and its agent needs two */
#define CONFIG_VOLUMES_MAX 16
#define CONFIG_WORDS_MAX 1024 /* of a container's command, and of its environment */
#define CONFIG_TIMEOUT_MAX_S 1000000
#define CONFIG_SHARE_TAG_MAX 27 /* so that "@9p." fits before it in a conduit's name */
#define CONFIG_PATH_MAX 4095
#define CONFIG_IP_MAX 255
#define CONFIG_NETWORK_MAX 32
#define CONFIG_ALLOW_MAX 255
#define CONFIG_PORTS_MAX 64
#define CONFIG_PORT_SIZE sizeof("255.255.255.255:65535:65535/udp")
#define CONFIG_RATE_MAX 31
#define CONFIG_SCRIPT_MAX 127
#define CONFIG_SCRIPT_TARGET_MAX 1023 /* as it goes to XenStore */
#define CONFIG_DEVID_MAX 99999 /* so that vifDOMID.N is an interface name */
#define CONFIG_LABELS_MAX 64
#define CONFIG_LABEL_KEY_MAX 317 /* as in Kubernetes */
/* These are for the whole config: bytes of labels and of disk targets, and runs of adjacent CPUs.
 */
#define CONFIG_LABEL_BYTES_MAX 8192
#define CONFIG_TARGETS_MAX 8192
#define CONFIG_CPU_RUNS_MAX 512

enum config_type {
	CONFIG_PV,
	CONFIG_PVH
};
enum config_store {
	CONFIG_STORE_AUTO,
	CONFIG_STORE_NOXS,
	CONFIG_STORE_XENSTORE
};
enum config_script {
	CONFIG_VIF_BRIDGE,
	CONFIG_VIF_ROUTE,
	CONFIG_VIF_OPENVSWITCH,
	CONFIG_VIF_NONE, /* it stays down, for a program that gives it a network */
	CONFIG_VIF_SITE /* a script that is run, where xendevd does the work of the others */
};

enum config_event {
	CONFIG_ON_POWEROFF,
	CONFIG_ON_REBOOT,
	CONFIG_ON_CRASH,
	CONFIG_ON_WATCHDOG,
	CONFIG_EVENTS,
};

enum config_action {
	CONFIG_DESTROY,
	CONFIG_PRESERVE,
	CONFIG_RESTART,
	CONFIG_RENAME_RESTART,
	CONFIG_COREDUMP_DESTROY,
	CONFIG_COREDUMP_RESTART,
	CONFIG_RETAIN,
};

/* One of the items between the commas of "cpus". */
struct config_cpu_term {
	uint16_t first, last;
	bool is_nodes;
	bool removes;
};

/*
 * The host CPUs that a vCPU may use: CPU n is bit n % 8 of byte n / 8. A set that names NUMA nodes
 * depends on the host, so it has its terms and no bits: see config_cpus_on_host().
 */
struct config_cpus {
	bool all;
	uint8_t term_count;
	struct config_cpu_term terms[CONFIG_NODE_TERMS_MAX];
	uint8_t bits[CONFIG_CPUS_MAX / 8];
};

/* The value of "cpus" or of "cpus_soft". See config_cpus_of(). */
struct config_affinity {
	struct config_cpus *sets;
	uint32_t count;
	bool is_shared; /* the first set is for every vCPU */
};

/* A number for which 0 is a value like any other. */
struct config_optional {
	uint32_t value;
	bool is_given;
};

/* Xen's limits on a domain, which are fixed once it exists. 0 stands for chaos's own choice. */
struct config_limits {
	uint32_t grant_frames;
	uint32_t event_channels;
	struct config_optional maptrack_frames;
};

static inline bool config_limits_equal(const struct config_limits *a, const struct config_limits *b)
{
	return a->grant_frames == b->grant_frames &&
	       (a->event_channels ?: CONFIG_EVENT_CHANNELS_DEFAULT) ==
		       (b->event_channels ?: CONFIG_EVENT_CHANNELS_DEFAULT) &&
	       a->maptrack_frames.is_given == b->maptrack_frames.is_given &&
	       a->maptrack_frames.value == b->maptrack_frames.value;
}

#define CONFIG_NO_NODE 0xff

/* Each CPU's NUMA node, or CONFIG_NO_NODE for one that the host lacks. */
struct config_topology {
	uint8_t node_of[CONFIG_CPUS_MAX];
};

struct config_vif {
	char mac[18]; /* in lower case; empty to have one made up */
	char bridge[16]; /* printable ASCII; may be empty unless vif_has_bridge() */
	char vifname[16]; /* printable ASCII; empty for vifDOMID.N */
	char gatewaydev[16]; /* the same; only with CONFIG_VIF_ROUTE or CONFIG_VIF_SITE */
	char network[CONFIG_NETWORK_MAX + 1]; /* a managed one, with CONFIG_VIF_ROUTE, or empty */
	char allow[CONFIG_ALLOW_MAX + 1]; /* only with `network`. Empty for no limit */
	bool isolated; /* only with CONFIG_VIF_BRIDGE */
	char *ip; /* or NULL */
	char *rate; /* as written, or NULL */
	uint64_t rate_bytes; /* in each interval */
	uint32_t rate_interval_us;
	uint32_t devid;
	uint32_t mtu; /* 0 if not given */
	enum config_script script;
	char script_name[CONFIG_SCRIPT_MAX + 1];
};

static inline bool vif_has_bridge(const struct config_vif *vif)
{
	return vif->script != CONFIG_VIF_ROUTE && vif->script != CONFIG_VIF_NONE;
}

struct config_disk {
	char *target; /* a path, unless there is a script to make sense of it */
	char script[CONFIG_SCRIPT_MAX + 1]; /* or empty */
	char vdev[16];
	uint32_t iops, bps; /* 0 for no limit */
	bool writable;
	bool cdrom;
};

static inline bool disk_is_limited(const struct config_disk *disk)
{
	return disk->iops || disk->bps;
}

/* A share of one plain file is a directory that shows only that file, under this name. */
#define SHARE_FILE_NAME "file"

/* An item of "p9". */
struct config_share {
	char *path;
	char tag[CONFIG_SHARE_TAG_MAX + 1];
	bool writable;
};

struct config_conduits {
	char (*names)[NOXS_CONDUIT_NAME_SIZE];
	uint32_t count;
};

struct config_words {
	char **items;
	uint32_t count;
};

/* What a guest with `image` runs. See config/container.h. */
struct config_container {
	struct config_words entrypoint, command, env, volumes;
	char *user, *workdir;
	uint32_t layer_mib; /* 0 if not given */
	bool has_terminal, is_interactive;
};

/* A string that was not given is NULL. With `baked`, so are the kernel and ramdisk, and a size 0.
 */
struct chaos_config {
	char *name;
	char uuid[37]; /* in lower case; empty to have one made up */
	enum config_type type;
	enum config_store store;
	char *kernel;
	char *ramdisk;
	char *bootloader; /* with one, there is no kernel or ramdisk: see bootloader_settle() */
	char **bootloader_args;
	uint32_t bootloader_arg_count;
	uint32_t bootloader_timeout_s; /* 0 if not given */
	char *image; /* with one, `baked` is chaos's own choice: see state/container_config.h */
	struct config_container container;
	char *baked;
	char *userdata; /* only with `baked` */
	char tenant[CONFIG_TENANT_MAX + 1]; /* or empty */
	uint32_t timeout_s; /* only with `image`, or 0 */
	uint32_t private_mib; /* only with `tenant`. 0 if not given */
	char *cmdline;
	uint32_t memory_mib;
	uint32_t maxmem_mib;
	uint32_t next_maxmem_mib; /* what a restart makes of it, or 0 */
	uint32_t vcpus;
	uint32_t maxvcpus;
	struct config_affinity cpus, cpus_soft;
	uint32_t cpu_runs; /* in both, to enforce CONFIG_CPU_RUNS_MAX */
	char cpupool[CONFIG_CPUPOOL_MAX + 1]; /* a name or a number; empty for the first */
	uint32_t cpu_weight; /* 0 if not given */
	struct config_optional cap;
	struct config_limits limits;
	enum config_action on[CONFIG_EVENTS];
	struct config_vif *vifs;
	struct config_disk *disks;
	struct config_share *shares;
	char (*ports)[CONFIG_PORT_SIZE]; /* see config/reach.h */
	uint32_t vif_count, disk_count, share_count, port_count;
	struct config_conduits listens, connects;
	char **labels; /* each is "KEY=VALUE" */
	uint32_t label_count;

	/* Of keys that were ignored. They are in neither its text nor its copies. */
	struct chaos_error *warnings;
	uint32_t warning_count;
};

/* The kinds of items in its lists, each in a file of its own. */
extern const struct item_class cpus_items, cpus_soft_items, vif_items, disk_items, conduit_items,
	label_items, port_items;
extern const struct item_class share_items, bootloader_arg_items;

/* As the functions of chaos.h that have these names after "chaos_". */
struct chaos_config *config_load(const char *path, const char *const *overrides,
				 struct chaos_error *error);
struct chaos_config *config_read(const char *path, const char *const *overrides,
				 chaos_config_fault *report, void *context,
				 struct chaos_error *error);
struct chaos_config *config_copy(const struct chaos_config *config, struct chaos_error *error);
void config_free(struct chaos_config *config);
const char *config_label(const struct chaos_config *config, const char *key);
/* As chaos_config_parse(). */
struct chaos_config *config_parse_file(const char *text, const char *origin,
				       const char *const *overrides, struct chaos_error *error);
/* The same for what config_format() wrote. An unknown key is a later release's, and is refused. */
struct chaos_config *config_parse(const char *text, const char *origin,
				  const char *const *overrides, struct chaos_error *error);

DEFINE_CLEANUP(config_free_at, struct chaos_config, config_free)
#define cleanup_config cleanup(config_free_at)

static inline size_t config_cmdline_max(const struct chaos_config *config)
{
	return config->type == CONFIG_PV ? CONFIG_CMDLINE_PV_MAX : CONFIG_CMDLINE_MAX;
}

/* `role` is for messages, such as "the kernel". The visitor may replace the path. */
typedef int config_path_visitor(const char *role, char **path, void *context);
/* Visit each path that is set, until a visit returns nonzero. Returns that, or 0. */
int config_visit_paths(struct chaos_config *config, config_path_visitor *visit, void *context);
/* Whether text can hold the paths, once some have been replaced. */
int config_check_paths(const struct chaos_config *config, struct chaos_error *error);
/* Links are not followed, so that a pool sees a link that is later moved to a new kernel. */
int config_make_absolute(struct chaos_config *config, struct chaos_error *error);
struct chaos_config *config_copy_absolute(const struct chaos_config *config,
					  struct chaos_error *error);

/* This vCPU's CPUs, or NULL for all. */
const struct config_cpus *config_cpus_of(const struct config_affinity *affinity, uint32_t vcpu);
/* Give one of the config's two affinities a set for each of its vCPUs. A failure changes nothing.
 */
int config_set_affinity(struct chaos_config *config, struct config_affinity *affinity,
			const struct config_cpus *sets, struct chaos_error *error);
/* Refuse lists of CPUs, or a cap, that are for more vCPUs than the config has. */
int config_check_vcpus(const struct chaos_config *config, const char **key,
		       struct chaos_error *error);
/* The same set as bits. The topology is read only for one that names nodes. */
struct config_cpus config_cpus_on_host(const struct config_cpus *cpus,
				       const struct config_topology *topology);

/*
 * The config as xl.cfg text that parses back to the same config. The caller
 * frees it. It is refused if it fails config_check_paths() or is too long.
 */
char *config_format(const struct chaos_config *config, struct chaos_error *error);
char *config_to_json(const struct chaos_config *config, struct chaos_error *error);

/* Add an item to the end of a list, such as "vif". After a failure, free the config. */
int config_add_item(struct chaos_config *config, const char *key, const char *spec,
		    struct chaos_error *error);
/* The same for "p9", with a literal path. */
int config_add_share(struct chaos_config *config, const char *tag, const char *path, bool writable,
		     struct chaos_error *error);
void config_remove_item(struct chaos_config *config, const char *key, uint32_t index);

/*
 * A name is 1 to CONFIG_NAME_MAX bytes of printable UTF-8 without "/", and is
 * not ".", "..", "Domain-0" or all digits. So it is also a safe file name.
 */
int config_check_name(const char *name, struct chaos_error *error);
int config_check_baked(const char *name, struct chaos_error *error);
int config_check_network(const char *name, struct chaos_error *error);
int config_check_tenant(const char *name, struct chaos_error *error);
int config_check_conduit(const char *name, struct chaos_error *error);
int config_check_cpupool(const char *name, struct chaos_error *error);

/* script.c. Copy a hotplug script's name, without the usual folder. `key` is for messages. */
int script_parse(char name[CONFIG_SCRIPT_MAX + 1], const char *key, const char *text,
		 struct chaos_error *error);
struct short_text script_path(const char *name);

/* The block protocol's number for a name such as "xvda1", "hdc", "d0p1" or "51712", or -1. */
int vdev_number(const char *name);

/* Xen's bitmaps of host CPUs. `cpus` is one more than the host's highest. */

/* As "0-2,5", "all" or "none". The caller frees it. NULL if memory runs out. */
char *cpumap_describe(const uint8_t *map, uint32_t cpus);
/* CPUs that the host lacks are dropped, and a set of only those is refused. */
int cpumap_parse(uint8_t *map, uint32_t cpus, const struct config_topology *topology,
		 const char *text, struct chaos_error *error);

/* For a restore: a changed part that the guest has seen and would not look at again, or NULL. */
const char *changed_part(const struct chaos_config *saved, const struct chaos_config *config);
/* The same, but for what the guest boots from, which matters only at its next restart. */
const char *changed_hardware(const struct chaos_config *saved, const struct chaos_config *config);
/* Give a guest's new config the addresses that it leaves out, or those, the name and the UUID. */
int config_inherit_addresses(struct chaos_config *config, const struct chaos_config *old,
			     struct chaos_error *error);
int config_inherit(struct chaos_config *config, const struct chaos_config *old,
		   struct chaos_error *error);

#endif
