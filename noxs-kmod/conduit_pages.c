// SPDX-License-Identifier: GPL-2.0-only
/* The pages of a conduit, and each end's grants for them. */
#include "conduit.h"

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <xen/grant_table.h>
#include <xen/page.h>

#define PAGES_MAX NOXS_VCHAN_PAGES_OF(NOXS_VCHAN_ORDER_MAX)
#define GRANTS_PER_FRAME 512
/* Conduits leave half of Dom0's grants to the devices, and take at most this part of its memory. */
#define MEMORY_SHARE 16

struct conduit_pages {
	void *address;
	unsigned int order;
	unsigned int users;
	unsigned int cost;
};

/* A page counts twice if both ends are guests, as each needs a grant for it. */
static unsigned long held;

static unsigned int count_of(const struct conduit_pages *pages)
{
	return NOXS_VCHAN_PAGES_OF(pages->order);
}

/* In this part of what conduits may have. */
static bool has_room(unsigned int wanted, unsigned int part)
{
	unsigned long most = min(gnttab_max_grant_frames() * GRANTS_PER_FRAME / 2UL,
				 totalram_pages() / MEMORY_SHARE);

	/* A guest that has ended keeps its pages for as long as it is preserved. */
	return held + noxs_grants_lingering() + wanted <= most / part;
}

/* Large rings only make a stream faster, so they never take the room of others. */
static struct conduit_pages *new_pages(const struct conduit_end *acceptor)
{
	unsigned int order = acceptor->name->order;
	unsigned int grants = acceptor->domid && acceptor->peer_domid ? 2 : 1;
	struct conduit_pages *pages;

	if (!has_room(grants * NOXS_VCHAN_PAGES_OF(order), 2))
		order = NOXS_VCHAN_ORDER;
	if (!has_room(grants * NOXS_VCHAN_PAGES_OF(order), 1))
		return NULL;
	pages = kzalloc(sizeof(*pages), GFP_KERNEL);
	if (!pages)
		return NULL;
	pages->order = order;
	pages->address = vzalloc(count_of(pages) * PAGE_SIZE);
	if (!pages->address) {
		kfree(pages);
		return NULL;
	}
	noxs_vchan_init(pages->address, order);
	pages->cost = grants * count_of(pages);
	held += pages->cost;
	return pages;
}

static void put_pages(struct conduit_end *end)
{
	struct conduit_pages *pages = end->pages;

	end->pages = NULL;
	end->first_grant = 0;
	if (!pages || --pages->users)
		return;
	held -= pages->cost;
	vfree(pages->address);
	kfree(pages);
}

static struct page *page_of(const struct conduit_end *end, unsigned int index)
{
	return vmalloc_to_page(end->pages->address + index * PAGE_SIZE);
}

int conduit_pages_attach(struct conduit_end *end, struct conduit_pages *pages)
{
	lockdep_assert_held(&conduit_lock);
	end->pages = pages ?: new_pages(end);
	if (!end->pages)
		return -ENOMEM;
	end->pages->users++;
	if (!end->domid)
		return 0;
	if (gnttab_alloc_grant_reference_seq(count_of(end->pages), &end->first_grant)) {
		put_pages(end);
		return -ENOSPC;
	}
	for (unsigned int i = 0; i < count_of(end->pages); i++) {
		gnttab_grant_foreign_access_ref(end->first_grant + i, end->domid,
						xen_page_to_gfn(page_of(end, i)), 0);
		__set_bit(i, end->granted);
	}
	return 0;
}

unsigned int conduit_pages_order(const struct conduit_end *end)
{
	return end->pages ? end->pages->order : NOXS_VCHAN_ORDER;
}

struct noxs_vchan *conduit_pages_address(const struct conduit_end *end)
{
	return end->pages->address;
}

bool conduit_pages_detach(struct conduit_end *end)
{
	unsigned int i;

	for_each_set_bit(i, end->granted, PAGES_MAX) {
		if (gnttab_try_end_foreign_access(end->first_grant + i))
			__clear_bit(i, end->granted);
	}
	if (!bitmap_empty(end->granted, PAGES_MAX))
		return false;
	put_pages(end);
	return true;
}

void conduit_pages_abandon(struct conduit_end *end)
{
	unsigned int i;

	for_each_set_bit(i, end->granted, PAGES_MAX) {
		get_page(page_of(end, i));
		noxs_grant_end(end->first_grant + i, page_of(end, i));
	}
	bitmap_zero(end->granted, PAGES_MAX);
	put_pages(end);
}
