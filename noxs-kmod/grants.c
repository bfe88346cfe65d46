// SPDX-License-Identifier: GPL-2.0-only
/*
 * Grants that a guest still maps when their device goes. The kernel has a list for these too,
 * but frees only ten of them a second, and a guest that keeps rebooting leaves more than that.
 */
#include "backend.h"

#include <linux/slab.h>
#include <xen/grant_table.h>

struct lingerer {
	struct list_head list;
	grant_ref_t grant;
	struct page *page;
};

static DEFINE_MUTEX(lingerers_lock);
static LIST_HEAD(lingerers);
static unsigned int count;

static void retry(struct work_struct *work);
static DECLARE_DELAYED_WORK(retry_work, retry);

static void forget(struct lingerer *lingerer)
{
	list_del(&lingerer->list);
	kfree(lingerer);
	WRITE_ONCE(count, count - 1);
}

static void retry(struct work_struct *work)
{
	struct lingerer *lingerer, *next;

	mutex_lock(&lingerers_lock);
	list_for_each_entry_safe(lingerer, next, &lingerers, list) {
		if (gnttab_try_end_foreign_access(lingerer->grant)) {
			put_page(lingerer->page);
			forget(lingerer);
		}
	}
	if (count)
		schedule_delayed_work(&retry_work, HZ);
	mutex_unlock(&lingerers_lock);
}

void noxs_grant_end(grant_ref_t grant, struct page *page)
{
	struct lingerer *lingerer;

	if (gnttab_try_end_foreign_access(grant)) {
		put_page(page);
		return;
	}
	lingerer = kmalloc(sizeof(*lingerer), GFP_KERNEL | __GFP_NOFAIL);
	*lingerer = (struct lingerer){ .grant = grant, .page = page };
	mutex_lock(&lingerers_lock);
	list_add_tail(&lingerer->list, &lingerers);
	WRITE_ONCE(count, count + 1);
	schedule_delayed_work(&retry_work, HZ);
	mutex_unlock(&lingerers_lock);
}

unsigned int noxs_grants_lingering(void)
{
	return READ_ONCE(count);
}

void noxs_grants_exit(void)
{
	struct lingerer *lingerer, *next;

	disable_delayed_work_sync(&retry_work);
	list_for_each_entry_safe(lingerer, next, &lingerers, list) {
		gnttab_end_foreign_access(lingerer->grant, lingerer->page);
		forget(lingerer);
	}
}
