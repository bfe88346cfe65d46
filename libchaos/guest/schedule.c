// SPDX-License-Identifier: BSD-2-Clause
#include "guest/schedule.h"

#include "state/record_config.h"
#include "store/xenstore/cpupools.h"
#include "xen/numa.h"

static struct share share_of(const struct chaos_config *config)
{
	return (struct share){ config->cpu_weight ?: CONFIG_WEIGHT_DEFAULT, config->cap.value };
}

/* Whether it asks for anything but what every new domain has. */
static bool has_share(const struct chaos_config *config)
{
	return share_of(config).weight != CONFIG_WEIGHT_DEFAULT || share_of(config).cap;
}

int schedule_check(struct start *start, struct chaos_error *error)
{
	const struct chaos_config *config = start->config;
	const struct config_optional *maptrack = &config->limits.maptrack_frames;
	struct cpupool pool;

	if (start->store == &noxs_store && maptrack->is_given && !maptrack->value)
		return error_invalid(error, "a noxs guest maps its devices' pages, so it needs a "
					    "max_maptrack_frames of at least 1");
	if (!*config->cpupool && !has_share(config))
		return 0;
	if (cpupool_find(start->host, config->cpupool, &pool, error) ||
	    (has_share(config) && cpupool_check_shares(start->host, &pool, error)))
		return -1;
	if (!pool.has_cpus)
		return error_unavailable(
			error, "CPU pool %s has no CPUs (add one with \"xl cpupool-cpu-add\")",
			config->cpupool);
	start->plan.cpupool = pool.id;
	return 0;
}

/* Xen forgets on the way which nodes the domain was placed on. */
static int move(struct start *start, struct chaos_error *error)
{
	const struct shell *shell = start->shell;
	uint32_t domid = shell->record.facts.domid;
	struct numa_survey survey;
	struct config_cpus home;

	if (cpupool_admit(start->host, start->plan.cpupool, domid))
		return error_errno(error, "cannot move the domain to its CPU pool");
	if (!shell->nodes)
		return 0;
	if (numa_topology(start->host, &survey.topology, error))
		return -1;
	home = numa_cpus(&survey, shell->nodes);
	return affinity_prefer(start->host, domid, shell->flavour.vcpus, &home, error);
}

int schedule_apply(struct start *start, struct chaos_error *error)
{
	const struct share share = share_of(start->config);
	uint32_t domid = start->shell->record.facts.domid;
	struct cpupool pool;

	if ((start->shell->cpupool != start->plan.cpupool && move(start, error)) ||
	    affinity_pin(start->host, start->config, domid, error))
		return -1;
	if (!has_share(start->config))
		return 0;
	if (cpupool_get(start->host, start->plan.cpupool, &pool, error))
		return -1;
	if (share_write(start->host, &pool, domid, &share))
		return error_errno(error, "Xen refuses a weight of %u with a cap of %u",
				   share.weight, share.cap);
	return 0;
}

int schedule_read(struct chaos_host *host, const struct domain_info *info, struct cpupool *pool,
		  struct share *share, struct chaos_error *error)
{
	if (cpupool_get(host, info->cpupool, pool, error))
		return -1;
	if (share_read(host, pool, info->id, share))
		return error_errno(error, "cannot read its weight and cap");
	return 0;
}

/* These two return whether the config has changed. */

static bool recall_cpupool(struct chaos_host *host, struct chaos_config *config, uint32_t id)
{
	bool is_number = cpupool_is_number(config->cpupool);
	struct cpupool_name name;

	if (is_number && strtoul(config->cpupool, NULL, 10) == id)
		return false;
	name = cpupool_name(host, id);
	/* A name outlasts a time without xenstored, as a number means another pool on another host.
	 */
	if (!strcmp(name.text, config->cpupool) || (!is_number && cpupool_is_number(name.text)))
		return false;
	snprintf(config->cpupool, sizeof(config->cpupool), "%s", id ? name.text : "");
	return true;
}

static bool recall_share(struct chaos_config *config, struct share actual)
{
	const struct share written = share_of(config);

	actual.weight = actual.weight ?: CONFIG_WEIGHT_DEFAULT;
	if (actual.weight != written.weight)
		config->cpu_weight = actual.weight;
	if (actual.cap != written.cap)
		config->cap = (struct config_optional){ actual.cap, true };
	return actual.weight != written.weight || actual.cap != written.cap;
}

static int recall(struct chaos_host *host, struct record *record, struct chaos_config *config,
		  uint32_t chosen, struct chaos_error *error)
{
	struct domain_info info;
	int found = domain_find_alive(host, &record->facts, &info), changes;
	struct cpupool pool;
	struct share share;

	if (found <= 0)
		return found ? error_errno(error, "cannot ask Xen about the guest") : 0;
	if (schedule_read(host, &info, &pool, &share, error))
		return -1;
	changes = affinity_recall(host, config, info.id, chosen, error);
	if (changes < 0)
		return -1;
	changes += recall_cpupool(host, config, pool.id);
	changes += recall_share(config, share);
	return changes ? record_set_config(record, config, error) : 0;
}

struct chaos_config *schedule_recall(struct chaos_host *host, struct record *record,
				     uint32_t chosen, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = record_config(record, error);

	return config && !recall(host, record, config, chosen, error) ? take_pointer(config) : NULL;
}
