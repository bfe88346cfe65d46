// SPDX-License-Identifier: GPL-2.0-only
/* The pages of a conduit, and each end's grants for them. */
#include "conduit.h"

#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <xen/grant_table.h>
#include <xen/page.h>

/* These take 18 MiB, and up to 9,216 of Dom0's 32,768 grants. */
#define CONDUITS_MAX 512

struct conduit_pages {
	void *address;
	unsigned int users;
};

static unsigned int count;

static struct conduit_pages *new_pages(void)
{
	/* A guest that has ended keeps its pages for as long as it is preserved. */
	unsigned int held = count + noxs_grants_lingering() / NOXS_VCHAN_PAGES;
	struct conduit_pages *pages;

	pages = held < CONDUITS_MAX ? kzalloc(sizeof(*pages), GFP_KERNEL) : NULL;
	if (!pages)
		return NULL;
	pages->address = vzalloc(NOXS_VCHAN_PAGES * PAGE_SIZE);
	if (!pages->address) {
		kfree(pages);
		return NULL;
	}
	noxs_vchan_init(pages->address);
	count++;
	return pages;
}

static void put_pages(struct conduit_end *end)
{
	struct conduit_pages *pages = end->pages;

	end->pages = NULL;
	end->first_grant = 0;
	if (!pages || --pages->users)
		return;
	vfree(pages->address);
	kfree(pages);
	count--;
}

static struct page *page_of(const struct conduit_end *end, unsigned int index)
{
	return vmalloc_to_page(end->pages->address + index * PAGE_SIZE);
}

int conduit_pages_attach(struct conduit_end *end, struct conduit_pages *pages)
{
	lockdep_assert_held(&conduit_lock);
	end->pages = pages ?: new_pages();
	if (!end->pages)
		return -ENOMEM;
	end->pages->users++;
	if (!end->domid)
		return 0;
	if (gnttab_alloc_grant_reference_seq(NOXS_VCHAN_PAGES, &end->first_grant)) {
		put_pages(end);
		return -ENOSPC;
	}
	for (unsigned int i = 0; i < NOXS_VCHAN_PAGES; i++) {
		gnttab_grant_foreign_access_ref(end->first_grant + i, end->domid,
						xen_page_to_gfn(page_of(end, i)), 0);
		__set_bit(i, &end->granted);
	}
	return 0;
}

struct noxs_vchan *conduit_pages_address(const struct conduit_end *end)
{
	return end->pages->address;
}

bool conduit_pages_detach(struct conduit_end *end)
{
	unsigned int i;

	for_each_set_bit(i, &end->granted, NOXS_VCHAN_PAGES) {
		if (gnttab_try_end_foreign_access(end->first_grant + i))
			__clear_bit(i, &end->granted);
	}
	if (end->granted)
		return false;
	put_pages(end);
	return true;
}

void conduit_pages_abandon(struct conduit_end *end)
{
	unsigned int i;

	for_each_set_bit(i, &end->granted, NOXS_VCHAN_PAGES) {
		get_page(page_of(end, i));
		noxs_grant_end(end->first_grant + i, page_of(end, i));
	}
	end->granted = 0;
	put_pages(end);
}
