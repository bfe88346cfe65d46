// SPDX-License-Identifier: GPL-2.0-only
/* Pages to map grants at, set aside while a shell waits, so that connecting its guest is quick. */
#include "backend.h"

#include <linux/module.h>
#include <linux/slab.h>
#include <xen/grant_table.h>

bool noxs_pages_are_reserved(struct xenbus_device *dev)
{
	return to_backend(dev)->spare_pages;
}
EXPORT_SYMBOL_GPL(noxs_pages_are_reserved);

void noxs_pages_reserve(struct xenbus_device *dev, unsigned int count, struct page **pages)
{
	struct noxs_backend *backend = to_backend(dev);

	lockdep_assert_held(&backend->lock);
	backend->spare_pages = pages;
	backend->spare_count = count;
}
EXPORT_SYMBOL_GPL(noxs_pages_reserve);

int noxs_pages_take(struct xenbus_device *dev, unsigned int count, struct page **pages)
{
	struct noxs_backend *backend = to_backend(dev);

	lockdep_assert_held(&backend->lock);
	if (count > backend->spare_count)
		return gnttab_alloc_pages(count, pages);
	backend->spare_count -= count;
	memcpy(pages, backend->spare_pages + backend->spare_count, count * sizeof(*pages));
	return 0;
}
EXPORT_SYMBOL_GPL(noxs_pages_take);

void noxs_pages_release(struct noxs_backend *backend)
{
	if (backend->spare_count)
		gnttab_free_pages(backend->spare_count, backend->spare_pages);
	kfree(backend->spare_pages);
}
