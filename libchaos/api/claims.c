// SPDX-License-Identifier: BSD-2-Clause
#include "api/claims.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "state/copy_config.h"
#include "base/error.h"

#define KEY_SIZE (CONFIG_NAME_MAX + 32)

struct claim {
	struct claim *next;
	char key[KEY_SIZE];
	bool is_shared; /* with others that are */
	char owner[];
};

struct claimant {
	struct claims *claims;
	const struct claim *others; /* those that were there before */
	const char *owner;
	struct chaos_error *error;
};

/* `what` names it in a message, where the key would not. */
static int take(const struct claimant *claimant, const char *key, const char *what, bool is_shared)
{
	size_t size = strlen(claimant->owner) + 1;
	struct claim *claim;

	for (const struct claim *other = claimant->others; other; other = other->next)
		if (!strcmp(other->key, key) && !(is_shared && other->is_shared))
			return error_set(claimant->error, CHAOS_ERROR_EXISTS,
					 "%s is also used by %.400s", what, other->owner);
	claim = calloc(1, sizeof(*claim) + size);
	if (!claim)
		return error_no_memory(claimant->error);
	snprintf(claim->key, sizeof(claim->key), "%s", key);
	memcpy(claim->owner, claimant->owner, size);
	claim->is_shared = is_shared;
	claim->next = claimant->claims->first;
	claimant->claims->first = claim;
	return 0;
}

__attribute__((format(printf, 2, 3))) static int take_named(const struct claimant *claimant,
							    const char *format, ...)
{
	va_list arguments;
	char key[KEY_SIZE];

	va_start(arguments, format);
	vsnprintf(key, sizeof(key), format, arguments);
	va_end(arguments);
	return take(claimant, key, key, false);
}

static int take_vif(const struct claimant *claimant, const struct config_vif *vif)
{
	if (vif->vifname[0] && take_named(claimant, "vifname \"%s\"", vif->vifname))
		return -1;
	if (!vif->mac[0] || !vif->bridge[0])
		return 0;
	return take_named(claimant, "MAC address %s on %s", vif->mac, vif->bridge);
}

static int take_disk(const struct claimant *claimant, const struct config_disk *disk)
{
	char key[KEY_SIZE], what[420];
	struct stat status;

	if (stat(disk->target, &status))
		return 0;
	if (S_ISBLK(status.st_mode))
		snprintf(key, sizeof(key), "device %lu", status.st_rdev);
	else
		snprintf(key, sizeof(key), "file %lu %lu", status.st_dev, status.st_ino);
	snprintf(what, sizeof(what), "disk \"%.400s\"", disk->target);
	return take(claimant, key, what, !disk->writable);
}

static int take_all(const struct claimant *claimant, const struct chaos_config *config)
{
	if ((config->name && take_named(claimant, "the name \"%s\"", config->name)) ||
	    (config->uuid[0] && take_named(claimant, "UUID %s", config->uuid)))
		return -1;
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (take_vif(claimant, &config->vifs[i]))
			return -1;
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (!(config->baked && disk_is_baked(config, &config->disks[i])) &&
		    take_disk(claimant, &config->disks[i]))
			return -1;
	for (uint32_t i = 0; i < config->listens.count; i++)
		if (take_named(claimant, "conduit \"%s\"", config->listens.names[i]))
			return -1;
	return 0;
}

static void release_until(struct claims *claims, const struct claim *kept)
{
	while (claims->first != kept) {
		struct claim *claim = claims->first;

		claims->first = claim->next;
		free(claim);
	}
}

int claims_add(struct claims *claims, const struct chaos_config *config, const char *owner,
	       struct chaos_error *error)
{
	const struct claimant claimant = { claims, claims->first, owner, error };

	if (!take_all(&claimant, config))
		return 0;
	release_until(claims, claimant.others);
	return -1;
}

void claims_release(struct claims *claims)
{
	release_until(claims, NULL);
}
