// SPDX-License-Identifier: BSD-2-Clause
/* What no two guests can have at once, as their configs tell it. */
#include <string.h>

#include "device/device.h"

struct claim {
	struct claim *next;
	char key[CLAIM_KEY_SIZE];
	bool is_shared; /* with others that are */
	char owner[];
};

struct claimant {
	struct claims *claims;
	const struct claim *others; /* those that were there before */
	const char *owner;
	struct chaos_error *error;
};

int claim_key(const struct claimant *claimant, const char *key, const char *what, bool is_shared)
{
	size_t size = strlen(claimant->owner) + 1;
	struct claim *taken;

	for (const struct claim *other = claimant->others; other; other = other->next)
		if (!strcmp(other->key, key) && !(is_shared && other->is_shared))
			return error_exists(claimant->error, "%s is also used by %.400s", what,
					    other->owner);
	taken = calloc(1, sizeof(*taken) + size);
	if (!taken)
		return error_no_memory(claimant->error);
	snprintf(taken->key, sizeof(taken->key), "%s", key);
	memcpy(taken->owner, claimant->owner, size);
	taken->is_shared = is_shared;
	taken->next = claimant->claims->first;
	claimant->claims->first = taken;
	return 0;
}

int claim_named(const struct claimant *claimant, const char *format, ...)
{
	char key[CLAIM_KEY_SIZE];

	FORMAT_ARGUMENTS(key, format);
	return claim_key(claimant, key, key, false);
}

static int claim_all(const struct claimant *claimant, const struct chaos_config *config)
{
	const struct devices all = { .config = (struct chaos_config *)config,
				     .claimant = claimant };

	if ((config->name && claim_named(claimant, "the name \"%s\"", config->name)) ||
	    (config->uuid[0] && claim_named(claimant, "UUID %s", config->uuid)))
		return -1;
	for (const struct device_class *const *each = device_classes; *each; each++)
		for (uint32_t i = 0; (*each)->list_claims && i < (*each)->count(config); i++)
			if ((*each)->list_claims(&(struct device){ &all, i, NULL }))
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

	if (!claim_all(&claimant, config))
		return 0;
	release_until(claims, claimant.others);
	return -1;
}

void claims_release(struct claims *claims)
{
	release_until(claims, NULL);
}
