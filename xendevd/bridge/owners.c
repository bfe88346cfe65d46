// SPDX-License-Identifier: BSD-2-Clause
#include "bridge.h"

#define ELEMENTS_MAX 6

static const struct kind {
	int family;
	size_t size; /* with its padding */
	const char *taken, *own;
} kinds[] = {
	{ AF_PACKET, 8, "taken_macs", "own_macs" },
	{ AF_INET, 4, "taken", "own" },
	{ AF_INET6, 16, "taken6", "own6" },
};

struct elements {
	uint8_t on_bridge[IFNAMSIZ + sizeof(struct in6_addr)];
	uint8_t on_port[sizeof(int) + sizeof(struct in6_addr)];
	uint8_t solicited[sizeof(int) + 8];
	struct nft_element each[ELEMENTS_MAX];
	size_t count;
	size_t taken; /* how many come first, and say that the address is taken */
};

static struct vector owners;

static void put(struct elements *elements, const char *set, const void *key, size_t size)
{
	elements->each[elements->count++] = (struct nft_element){ NFPROTO_BRIDGE, set, key, size };
}

static void describe(struct elements *elements, const struct owner *owner)
{
	static const uint8_t solicited_node[] = { 0x33, 0x33, 0xff };
	const struct kind *kind = kinds;

	while (kind->family != owner->address.family)
		kind++;
	memcpy(mempcpy(elements->on_bridge, owner->bridge, IFNAMSIZ), owner->address.bytes,
	       kind->size);
	memcpy(mempcpy(elements->on_port, &owner->port, sizeof(int)), owner->address.bytes,
	       kind->size);
	elements->count = 0;
	put(elements, kind->taken, elements->on_bridge, IFNAMSIZ + kind->size);
	if (kind->family == AF_INET) {
		elements->each[1] = elements->each[0];
		elements->each[elements->count++].family = NFPROTO_ARP;
	}
	elements->taken = elements->count;
	put(elements, kind->own, elements->on_port, sizeof(int) + kind->size);
	if (!owner->is_stated)
		return;
	if (kind->family == AF_PACKET) {
		memcpy(elements->solicited, elements->on_port, sizeof(elements->solicited));
		memcpy(elements->solicited + sizeof(int), solicited_node, sizeof(solicited_node));
		put(elements, kind->own, elements->solicited, sizeof(elements->solicited));
		return;
	}
	put(elements, "known", elements->on_port, sizeof(int));
	if (owner->is_closed)
		put(elements, "closed", elements->on_port, sizeof(int));
}

static bool are_same(const struct owner *a, const struct owner *b)
{
	return a->port == b->port && a->is_stated == b->is_stated && a->is_closed == b->is_closed &&
	       a->address.family == b->address.family &&
	       !memcmp(a->address.bytes, b->address.bytes, sizeof(a->address.bytes)) &&
	       !strcmp(a->source, b->source) && !strcmp(a->bridge, b->bridge);
}

static bool is_among(const struct vector *all, const struct owner *owner)
{
	for (size_t i = 0; all && i < all->count; i++)
		if (are_same((const struct owner *)all->items + i, owner))
			return true;
	return false;
}

/* The next from `each` on that has the same address on the same bridge, or on the same port. */
static const struct owner *find_like(const struct owner *each, const struct owner *owner,
				     bool by_port)
{
	for (; each && each->source[0]; each++)
		if (!memcmp(&each->address, &owner->address, sizeof(owner->address)) &&
		    (by_port ? each->port == owner->port : !strcmp(each->bridge, owner->bridge)))
			return each;
	return NULL;
}

static void complain(const struct owner *owner, const char *what)
{
	/* The table has been removed, and will be made again. */
	if (errno != ENOENT)
		service_log("bridge %s: cannot %s %s: %m", owner->bridge, what,
			    owner->port ? owner->source : "an address of Domain-0");
}

bool owners_add(const struct owner *owner)
{
	struct elements elements;

	for (const struct owner *other = find_like(owners.items, owner, false); other;
	     other = find_like(other + 1, owner, false)) {
		if (other->port == owner->port)
			return false;
		if (!other->port) {
			service_log("%s is Domain-0's own, so its guest cannot use it",
				    owner->source);
			return false;
		}
	}
	describe(&elements, owner);
	if (vector_add(&owners, owner, sizeof(*owner)) ||
	    nft_add_elements(elements.each, elements.count)) {
		complain(owner, "protect");
		return false;
	}
	return true;
}

/* Two vifs of one guest may share an address, and so may two of Dom0's bridges. */
static void remove_elements(const struct owner *owner)
{
	struct elements elements;
	size_t first;

	describe(&elements, owner);
	if (owner->is_stated && owner->address.family == AF_PACKET)
		put(&elements, "opened", elements.on_port, sizeof(int));
	/* Or a guest that takes the address over in silence would not be asked for it. */
	if (owner->address.family == AF_INET6) {
		put(&elements, "heard6", elements.on_bridge, sizeof(elements.on_bridge));
	} else if (owner->address.family == AF_INET) {
		memcpy(elements.on_bridge + IFNAMSIZ + sizeof(in_addr_t), owner->address.bytes,
		       sizeof(in_addr_t));
		put(&elements, "heard", elements.on_bridge, IFNAMSIZ + 2 * sizeof(in_addr_t));
	}
	first = find_like(owners.items, owner, false) ? elements.taken : 0;
	if (find_like(owners.items, owner, true))
		elements.count = elements.taken;
	if (first < elements.count &&
	    nft_remove_elements(elements.each + first, elements.count - first))
		complain(owner, "give up");
}

void owners_remove(const char *source, const struct vector *kept)
{
	struct owner *all = owners.items;

	for (size_t i = owners.count; i--;) {
		struct owner gone;

		if (strcmp(all[i].source, source) != 0 || is_among(kept, &all[i]))
			continue;
		gone = all[i];
		all[i] = all[--owners.count];
		memset(&all[owners.count], 0, sizeof(*all));
		remove_elements(&gone);
		if (!gone.port)
			dom0_release(&gone);
	}
}

void owners_forget(void)
{
	vector_free(&owners);
	owners = (struct vector){ 0 };
}

static bool has(const char *set, const void *key, size_t size)
{
	return nft_has_element(&(struct nft_element){ NFPROTO_BRIDGE, set, key, size });
}

bool port_was_opened(int port)
{
	return has("opened", &port, sizeof(port));
}

bool owner_was_contested(const struct owner *owner)
{
	struct elements elements;

	describe(&elements, owner);
	if (has("contested", elements.on_bridge, IFNAMSIZ + sizeof(in_addr_t)))
		return true;
	memcpy(elements.on_bridge + IFNAMSIZ + sizeof(in_addr_t), owner->address.bytes,
	       sizeof(in_addr_t));
	return has("heard", elements.on_bridge, IFNAMSIZ + 2 * sizeof(in_addr_t)) &&
	       !has("used", elements.on_port, sizeof(int) + sizeof(in_addr_t));
}
