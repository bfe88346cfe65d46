// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mapping a guest's ring. The kernel's own mapper reports a bad grant to the
 * real XenStore, and would sleep for ever if no xenstored answers.
 */
#include "backend.h"

#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/wait_bit.h>
#include <asm/xen/hypercall.h>
#include <xen/grant_table.h>
#include <xen/xen.h>

struct ring {
	struct list_head list;
	void *address;
	unsigned int count;
	struct page *pages[XENBUS_MAX_RING_GRANTS];
	grant_handle_t handles[XENBUS_MAX_RING_GRANTS];
};

/* Xen puts the grant at a virtual address for a PV Dom0, and behind a page for a PVH one. */
static phys_addr_t host_address(const struct ring *ring, unsigned int i)
{
	if (xen_pv_domain())
		return (unsigned long)ring->address + i * PAGE_SIZE;
	return (unsigned long)page_address(ring->pages[i]);
}

static int free_ring(struct xenbus_device *dev, struct ring *ring, unsigned int mapped)
{
	int err = 0;

	for (unsigned int i = 0; i < mapped; i++) {
		struct gnttab_unmap_grant_ref unmap;

		gnttab_set_unmap_op(&unmap, host_address(ring, i), GNTMAP_host_map,
				    ring->handles[i]);
		if (HYPERVISOR_grant_table_op(GNTTABOP_unmap_grant_ref, &unmap, 1) || unmap.status)
			err = -EIO;
	}
	if (err) {
		/* The guest's memory may still be there, so nothing else may use the place. */
		xenbus_dev_error(dev, err, "leaking a ring that could not be unmapped");
	} else {
		vunmap(ring->address);
		gnttab_free_pages(ring->count, ring->pages);
	}
	kfree(ring);
	return err;
}

int xenbus_map_ring_valloc(struct xenbus_device *dev, grant_ref_t *grants, unsigned int count,
			   void **address)
{
	struct noxs_backend *backend = to_backend(dev);
	struct ring *ring;

	*address = NULL;
	if (!count || count > XENBUS_MAX_RING_GRANTS)
		return -EINVAL;
	ring = kzalloc(sizeof(*ring), GFP_KERNEL);
	if (!ring || noxs_pages_take(dev, count, ring->pages)) {
		kfree(ring);
		return -ENOMEM;
	}
	ring->count = count;
	ring->address = vmap(ring->pages, count, VM_MAP, PAGE_KERNEL);
	if (!ring->address) {
		free_ring(dev, ring, 0);
		return -ENOMEM;
	}

	for (unsigned int i = 0; i < count; i++) {
		struct gnttab_map_grant_ref map;

		gnttab_set_map_op(&map, host_address(ring, i), GNTMAP_host_map, grants[i],
				  dev->otherend_id);
		gnttab_batch_map(&map, 1);
		if (map.status != GNTST_okay) {
			xenbus_dev_fatal(dev, map.status, "mapping grant %u", grants[i]);
			free_ring(dev, ring, i);
			return -ENOENT;
		}
		ring->handles[i] = map.handle;
	}

	mutex_lock(&backend->keys_lock);
	list_add(&ring->list, &backend->rings);
	mutex_unlock(&backend->keys_lock);
	*address = ring->address;
	return 0;
}
EXPORT_SYMBOL_GPL(xenbus_map_ring_valloc);

int xenbus_unmap_ring_vfree(struct xenbus_device *dev, void *address)
{
	struct noxs_backend *backend = to_backend(dev);
	struct ring *ring;
	int err = -ENOENT;

	mutex_lock(&backend->keys_lock);
	list_for_each_entry(ring, &backend->rings, list) {
		if (ring->address == address) {
			list_del(&ring->list);
			err = free_ring(dev, ring, ring->count);
			break;
		}
	}
	mutex_unlock(&backend->keys_lock);
	smp_mb(); /* wake_up_var() looks for sleepers without a lock */
	wake_up_var(&backend->rings);
	return err;
}
EXPORT_SYMBOL_GPL(xenbus_unmap_ring_vfree);

void noxs_rings_wait_unmapped(struct xenbus_device *dev)
{
	struct list_head *rings = &to_backend(dev)->rings;

	wait_var_event(rings, list_empty(rings));
}
EXPORT_SYMBOL_GPL(noxs_rings_wait_unmapped);
