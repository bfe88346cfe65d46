// SPDX-License-Identifier: BSD-2-Clause
#include "survey.h"

#include <sys/stat.h>
#include <unistd.h>

#include "device/disk.h"
#include "guest/phase.h"
#include "state/record_config.h"
#include "xen/domain.h"

struct tally {
	struct chaos_host *host;
	char lines[DOMAINS_MAX][CONFIG_NAME_MAX + 32];
	int count;
	int links, claims, shells;
	bool is_owned[DOMAINS_MAX];
};

static void count_one(const char *name UNUSED, void *count)
{
	++*(int *)count;
}

static int count_in(const struct chaos_host *host, const char *folder)
{
	int count = 0;

	require(!folder_visit(host->run, folder, count_one, &count));
	return count;
}

static int count_backends(const struct domain *domain)
{
	int count = 0;

	for (int i = 0; i < DEVICES_MAX; i++)
		count += domain->backends[i].exists;
	return count;
}

static void check_backend(struct noxs_ioc_device device, const char *identity)
{
	const struct backend *backend = backend_of(device);

	require(backend && backend->is_plugged && !strcmp(backend->identity, identity));
}

static void check_devices(uint32_t domid, const struct chaos_config *config)
{
	uint32_t count = config->vif_count + config->disk_count + !!config->listens.count;
	struct stat status;
	char identity[48];

	require(count_backends(&xen.domains[domid]) == (int)count);
	for (uint32_t i = 0; i < config->vif_count; i++) {
		const struct config_vif *vif = &config->vifs[i];

		require(*vif->mac);
		check_backend((struct noxs_ioc_device){ domid, NOXS_DEVICE_VIF, vif->devid },
			      vif->mac);
	}
	for (uint32_t i = 0; i < config->disk_count; i++) {
		require(!stat(config->disks[i].target, &status));
		snprintf(identity, sizeof(identity), DEVICE_IDENTITY_FORMAT, status.st_dev,
			 status.st_ino);
		check_backend(disk_address(domid, &config->disks[i]), identity);
	}
}

static uint32_t count_claims(const struct record *record, const struct chaos_config *config)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < config->vif_count; i++) {
		char path[64], holder[UUID_SIZE] = "";

		snprintf(path, sizeof(path), FOLDER_MACS "/%s-%s", config->vifs[i].mac,
			 config->vifs[i].bridge);
		count += readlinkat(record->run, path, holder, UUID_SIZE - 1) > 0 &&
			 !strcmp(holder, record->facts.token);
	}
	return count;
}

static void survey_shell(struct tally *tally, const struct record_facts *facts, char *line)
{
	const struct domain *domain = &xen.domains[facts->domid];

	require(domain->exists && domain->pages && domain->pauses == 1 && !domain->has_run);
	require(!strcmp(domain->uuid, facts->token) && !*facts->name);
	require(domain->store == facts->store);
	require(facts->shell == (domain->is_loaded ? CHAOS_SHELL_IMAGE : CHAOS_SHELL_FLAVOUR));
	if (domain->is_loaded)
		sprintf(line, "image shell +%d", count_backends(domain));
	else
		sprintf(line, "flavour shell");
	tally->shells++;
	tally->links += 2;
}

static void check_domain(const struct record *record, const struct chaos_config *config)
{
	const struct record_facts *facts = &record->facts;
	const struct domain *domain = &xen.domains[facts->domid];

	require(!strcmp(domain->uuid, facts->uuid) && domain->store == facts->store);
	require(facts->is_kept || !strcmp(domain->name, facts->name));
	require(domain->is_loaded && !strcmp(domain->cmdline, config->cmdline));
	require(domain->max_pages == config->memory_mib * PAGES_PER_MIB && domain->pauses <= 1);
	check_devices(facts->domid, config);
	require(count_claims(record, config) == config->vif_count);
}

static void survey_guest(struct tally *tally, const struct record *record, char *line)
{
	static const char *const origins[] = {
		[CHAOS_SHELL_FLAVOUR] = " from flavour", [CHAOS_SHELL_IMAGE] = " from image"
	};
	cleanup_config struct chaos_config *config = record_config(record, NULL);
	const struct record_facts *facts = &record->facts;
	bool is_restarting = record_has_link(record, FOLDER_RESTARTING, facts->token);
	enum chaos_phase phase = CHAOS_PHASE_RESTARTING;
	struct domain_info info;

	require(config && facts->started_ms);
	require(!strcmp(config->name, facts->name) && !strcmp(config->uuid, facts->uuid));
	require(record_has_link(record, FOLDER_NAMES, facts->name));
	require(record_has_link(record, FOLDER_UUIDS, facts->uuid));
	if (!is_restarting && xen.domains[facts->domid].was_taken) {
		phase = CHAOS_PHASE_ENDED;
	} else if (!is_restarting) {
		require(domain_find(tally->host, facts, &info) == 1);
		check_domain(record, config);
		phase = phase_now(record, &info);
	}
	sprintf(line, "%s %s%s", facts->name, phase_word(phase), origins[facts->shell] ?: "");
	tally->claims += count_claims(record, config);
	tally->links += 3 + is_restarting;
}

static char *new_line(struct tally *tally)
{
	require(tally->count < DOMAINS_MAX);
	return tally->lines[tally->count++];
}

/* That it can be locked shows that no descriptor has kept its lock or its lease. */
static void survey_record(const char *token, void *context)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct tally *tally = context;

	require(!record_open(&record, tally->host->run, FOLDER_DOMAINS, token, RECORD_TRY));
	require(!record_is_pending(&record));
	tally->is_owned[record.facts.domid] = true;
	if (record_has_link(&record, FOLDER_SHELLS, token))
		survey_shell(tally, &record.facts, new_line(tally));
	else
		survey_guest(tally, &record, new_line(tally));
}

static void survey_pool(const char *id UNUSED, void *tally)
{
	sprintf(new_line(tally), "pool");
}

static int by_text(const void *a, const void *b)
{
	return strcmp(a, b);
}

struct survey survey(struct chaos_host *host)
{
	static const char *const folders[] = { FOLDER_DOMAINS, FOLDER_NAMES,   FOLDER_UUIDS,
					       FOLDER_SHELLS,  FOLDER_PENDING, FOLDER_RESTARTING };
	struct tally tally = { .host = host };
	struct survey found = { .text = "" };
	int links = 0;

	require(!folder_visit(host->run, FOLDER_DOMAINS, survey_record, &tally));
	require(!folder_visit(host->run, FOLDER_POOLS, survey_pool, &tally));
	for (size_t i = 0; i < COUNT_OF(folders); i++)
		links += count_in(host, folders[i]);
	require(links == tally.links);
	for (int id = 0; id < DOMAINS_MAX; id++) {
		const struct domain *domain = &xen.domains[id];

		require(tally.is_owned[id] ||
			(!domain->exists && !domain->store && !count_backends(domain)));
	}

	qsort(tally.lines, tally.count, sizeof(*tally.lines), by_text);
	for (int i = 0; i < tally.count; i++) {
		strlcat(found.text, i ? ", " : "", sizeof(found.text));
		strlcat(found.text, tally.lines[i], sizeof(found.text));
	}
	found.shells = tally.shells;
	found.stale_claims = count_in(host, FOLDER_MACS) - tally.claims;
	return found;
}
