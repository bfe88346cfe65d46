// SPDX-License-Identifier: BSD-2-Clause
/* Keeping one guest, or many, from using up the sockets. */
#include <search.h>
#include <string.h>

#include "base/error.h"
#include "front.h"

#define SHARE 64
/* Once this many wait in all, a share is just what one look-up needs. */
#define CROWD 4096
#define SHARE_IN_A_CROWD 2

struct share {
	struct prefix address;
	unsigned int used;
};

static void *shares; /* a tree of those that are in use */
static unsigned int used_by_all;

static int compare(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct prefix));
}

static struct share *find(const struct prefix *address)
{
	struct share **found = tfind(address, &shares, compare);

	return found ? *found : NULL;
}

static struct share *add(const struct prefix *address)
{
	cleanup_free struct share *share = allocate(sizeof(*share), NULL);

	if (share)
		share->address = *address;
	return share && tsearch(share, &shares, compare) ? take_pointer(share) : NULL;
}

bool share_take(const struct prefix *address)
{
	struct share *share = find(address) ?: add(address);

	if (!share || share->used >= (used_by_all < CROWD ? SHARE : SHARE_IN_A_CROWD))
		return false;
	share->used++;
	used_by_all++;
	return true;
}

void share_give_back(const struct prefix *address)
{
	struct share *share = find(address);

	used_by_all--;
	if (!share || --share->used)
		return;
	tdelete(share, &shares, compare);
	free(share);
}
