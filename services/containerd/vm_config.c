// SPDX-License-Identifier: BSD-2-Clause
/* The guest's config: the operator's defaults, and then its size from the limits. */
#include <sys/param.h>

#include "guest_image.h"
#include "vm.h"

#define DEFAULTS "/etc/chaos/containerd.cfg"
#define UUID_SIZE 37
/* Beside the limit, a guest needs this for Linux, crun and chaos-pod, and a share for Linux's page
 * tables. */
#define OWN_MIB 28
#define MIB_PER_TABLE_MIB 60
#define DEFAULT_PERIOD_US 100000
#define SHARES_PER_CPU 1024
#define SHARES_PER_WEIGHT 4 /* the defaults are 1024 and 256 */
#define WEIGHT_MAX 65535

/* 0 or less for none. */
struct limits {
	int64_t memory, quota, period, shares;
};

static int64_t annotated(const struct spec *spec, const char *name)
{
	return strtoll(text_at(spec->annotations, formatted(CRI "sandbox-%s", name)), NULL, 10);
}

static struct limits limits_of(const struct spec *spec)
{
	struct json_object *cpu = spec_part(spec->json, "linux.resources.cpu");

	if (spec->role == ROLE_SANDBOX)
		return (struct limits){ annotated(spec, "memory"), annotated(spec, "cpu-quota"),
					annotated(spec, "cpu-period"),
					annotated(spec, "cpu-shares") };
	return (struct limits){ number_at(spec_part(spec->json, "linux.resources.memory"), "limit"),
				number_at(cpu, "quota"), number_at(cpu, "period"),
				number_at(cpu, "shares") };
}

static int set_number(struct chaos_settings *settings, const char *key, uint64_t number,
		      struct chaos_error *error)
{
	return chaos_settings_set(settings, key, formatted("%" PRIu64, number), error);
}

static int set_memory(struct chaos_settings *settings, int64_t limit, struct chaos_error *error)
{
	uint64_t mib = howmany((uint64_t)limit, MIB);

	return limit <= 0 ? 0 :
			    set_number(settings, "memory", mib + mib / MIB_PER_TABLE_MIB + OWN_MIB,
				       error);
}

uint64_t vm_config_workload_bytes(const struct chaos_config *config)
{
	uint64_t mib = chaos_config_get_number(config, "memory", 0) - OWN_MIB;

	return (mib - mib / (MIB_PER_TABLE_MIB + 1)) * MIB;
}

static int set_vcpus(struct chaos_settings *settings, uint64_t wanted, struct chaos_error *error)
{
	cleanup(free_info_at) struct chaos_info *info =
		wanted > 1 ? chaos_info_read(vm_host(NULL), NULL) : NULL;

	return set_number(settings, "vcpus",
			  info ? MIN(wanted, (uint64_t)chaos_info_number(info, "nr_cpus")) : wanted,
			  error);
}

/* Without a quota, a guest still gets the CPUs that its pod has requested. */
static int set_cpu(struct chaos_settings *settings, const struct limits *limits,
		   struct chaos_error *error)
{
	int64_t hundredths = MAX(MIN(limits->quota, INT64_MAX / 200) * 100 /
					 (limits->period > 0 ? limits->period : DEFAULT_PERIOD_US),
				 1);

	if (limits->shares > 0 &&
	    set_number(settings, "cpu_weight",
		       MIN(MAX(limits->shares / SHARES_PER_WEIGHT, 1), WEIGHT_MAX), error))
		return -1;
	if (limits->quota > 0)
		return set_vcpus(settings, howmany(hundredths, 100), error);
	if (limits->shares > SHARES_PER_CPU)
		return set_vcpus(settings, (limits->shares - 1) / SHARES_PER_CPU + 1, error);
	return 0;
}

static int add_label(struct chaos_settings *settings, const char *key, const char *value,
		     struct chaos_error *error)
{
	return *value ? chaos_settings_add(settings, "labels", formatted("%s=%s", key, value),
					   error) :
			0;
}

static int set_identity(struct chaos_settings *settings, const char *id, const struct spec *spec,
			struct chaos_error *error)
{
	const char *space = text_at(spec->annotations, CRI "sandbox-namespace");
	const char *pod = text_at(spec->annotations, CRI "sandbox-name");
	const struct short_text name = *pod ? short_text("%.40s.%.70s.%.12s", space, pod, id) :
					      short_text("%.50s.%.76s", shim_namespace, id);
	char uuid[UUID_SIZE + 1];
	struct short_text conduit;

	if (!read_line(uuid, sizeof(uuid), "/proc/sys/kernel/random/uuid"))
		return error_errno(error, "cannot make a UUID");
	conduit = short_text("pod-%.26s", digest_text(uuid).text);
	return chaos_settings_set(settings, "uuid", uuid, error)			   ?:
		       chaos_settings_set(settings, "name", name.text, error)		   ?:
		       chaos_settings_set(settings, "conduit_listen", conduit.text, error) ?:
		       chaos_settings_set(settings, "command", formatted(GUEST_PROGRAM " %s", conduit.text), error) ?:
		       add_label(settings, "containerd.namespace", shim_namespace, error) ?:
		       add_label(settings, "containerd.id", id, error)			  ?:
		       add_label(settings, "kubernetes.namespace", space, error);
}

static int add_vifs(struct chaos_settings *settings, const struct spec *spec,
		    const struct network *network, struct chaos_error *error)
{
	const char *managed =
		spec->role == ROLE_ALONE ? text_at(spec->annotations, NETWORK_ANNOTATION) : "";

	if (*managed && network->count)
		return error_invalid(error, "the annotation " NETWORK_ANNOTATION
					    " is for a container that has no other network");
	if (*managed)
		return chaos_settings_add_device(
			settings, "vif", (const char *[]){ "network", managed, NULL }, error);
	for (size_t i = 0; i < network->count; i++)
		if (chaos_settings_add_device(settings, "vif",
					      (const char *[]){ "script", "vif-none", "mac",
								network->links[i].mac, NULL },
					      error))
			return -1;
	return 0;
}

/* The operator's file may not replace these. */
static struct chaos_settings *load_defaults(struct chaos_error *error)
{
	static const char fixed[] =
		"\nimage = '" GUEST_IMAGE "'; vif = []; on_poweroff = 'destroy'; "
		"on_reboot = 'destroy'; on_crash = 'destroy'; on_watchdog = 'destroy'";
	cleanup_free char *own = file_read(AT_FDCWD, DEFAULTS, MIB, NULL), *all = NULL;

	if (!own && errno != ENOENT) {
		error_errno(error, "cannot read " DEFAULTS);
		return NULL;
	}
	all = text_new("%s%s", own ?: "", fixed);
	return chaos_settings_parse(all, DEFAULTS, error);
}

/* With a tenant in the defaults, each namespace gets one of its own. */
static struct chaos_config *part_tenants(struct chaos_settings *settings, const struct spec *spec,
					 struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = chaos_config_new(settings, error);
	const char *tenant = config ? chaos_config_get_string(config, "tenant", 0) : NULL;
	cleanup_free char *space = NULL;

	if (!tenant || !*tenant)
		return take_pointer(config);
	space = text_new("%s/%s/%s", tenant, shim_namespace,
			 text_at(spec->annotations, CRI "sandbox-namespace"));
	if (chaos_settings_set(settings, "tenant",
			       formatted("%.30s.%s", tenant, digest_text(space).text), error))
		return NULL;
	return chaos_config_new(settings, error);
}

struct chaos_config *vm_config_new(const char *id, const struct spec *spec,
				   const struct network *network, struct chaos_error *error)
{
	cleanup_settings struct chaos_settings *settings = load_defaults(error);
	const struct limits limits = limits_of(spec);

	if (!settings || set_identity(settings, id, spec, error) ||
	    set_memory(settings, limits.memory, error) || set_cpu(settings, &limits, error) ||
	    add_vifs(settings, spec, network, error))
		return NULL;
	return part_tenants(settings, spec, error);
}
