// SPDX-License-Identifier: GPL-2.0-only
/*
 * A back end's control page and event channel. This is the only file that
 * touches the page, and it reads only the guest's half, once for each event.
 */
#include "backend.h"

#include <linux/slab.h>
#include <xen/events.h>
#include <xen/grant_table.h>
#include <xen/page.h>

#include "hypercall.h"

static int open_channel(struct noxs_backend *backend, irq_handler_t handler)
{
	struct evtchn_alloc_unbound unbound = {
		.dom = DOMID_SELF,
		.remote_dom = backend->name.domid,
	};
	int irq, err = HYPERVISOR_event_channel_op(EVTCHNOP_alloc_unbound, &unbound);

	if (err)
		return err;
	irq = bind_evtchn_to_irqhandler_lateeoi(unbound.port, handler, 0,
						dev_name(&backend->xenbus.dev), backend);
	if (irq < 0) {
		xen_evtchn_close(unbound.port);
		return irq;
	}
	backend->port = unbound.port;
	backend->irq = irq;
	return 0;
}

/* After a failure too, noxs_control_close() frees what was made. */
int noxs_control_open(struct noxs_backend *backend, irq_handler_t handler)
{
	void *page = (void *)get_zeroed_page(GFP_KERNEL);
	int grant, err;

	if (!page)
		return -ENOMEM;
	grant = gnttab_grant_foreign_access(backend->name.domid, virt_to_gfn(page), 0);
	if (grant < 0) {
		free_page((unsigned long)page);
		return grant;
	}
	backend->grant = grant;
	err = open_channel(backend, handler);

	mutex_lock(&backend->keys_lock);
	backend->page = page;
	mutex_unlock(&backend->keys_lock);
	return err;
}

void noxs_control_close(struct noxs_backend *backend)
{
	void *page;

	mutex_lock(&backend->keys_lock);
	page = backend->page;
	backend->page = NULL;
	mutex_unlock(&backend->keys_lock);

	if (backend->irq > 0)
		unbind_from_irqhandler(backend->irq, backend);
	if (page)
		noxs_grant_end(backend->grant, virt_to_page(page));
}

bool noxs_control_receive(struct noxs_backend *backend)
{
	/* If the guest is waiting for an answer, there may be no second event to try again on. */
	char *text = kmalloc(NOXS_FRONT_TEXT, GFP_KERNEL | __GFP_NOFAIL);
	struct noxs_keys copy = { .text = text, .capacity = NOXS_FRONT_TEXT };
	struct noxs_keys *front = &backend->front;
	bool changed;

	mutex_lock(&backend->keys_lock);
	changed = noxs_front_read(backend->page, &copy) == NOXS_READ_OK &&
		  (copy.length != front->length || memcmp(text, front->text, copy.length));
	if (changed) {
		/* Most guests write a few bytes, and there may be thousands of guests. */
		kfree(front->text);
		front->text = kmemdup(text, copy.length, GFP_KERNEL | __GFP_NOFAIL);
		front->length = copy.length;
	}
	mutex_unlock(&backend->keys_lock);
	kfree(text);
	return changed;
}

void noxs_control_publish(struct noxs_backend *backend)
{
	lockdep_assert_held(&backend->keys_lock);
	if (!backend->page)
		return;
	noxs_back_write(backend->page, &backend->back);
	notify_remote_via_evtchn(backend->port);
}

/* Make `merged` the old keys with the changes laid over them. */
static bool merge(struct noxs_keys *merged, const struct noxs_keys *old,
		  const struct noxs_keys *changes)
{
	const char *key, *value;
	u32 at = 0;

	memcpy(merged->text, old->text, old->length);
	merged->length = old->length;
	while (noxs_keys_next(changes, &at, &key, &value))
		if (!noxs_keys_set(merged, key, value))
			return false;
	return true;
}

static void replace(struct noxs_keys *keys, const struct noxs_keys *merged)
{
	memcpy(keys->text, merged->text, merged->length);
	keys->length = merged->length;
}

int noxs_control_write(struct noxs_backend *backend, const struct noxs_keys *back,
		       const struct noxs_keys *hidden)
{
	char *text = kmalloc(NOXS_BACK_TEXT + NOXS_PRIVATE_TEXT, GFP_KERNEL);
	struct noxs_keys new_back = { .text = text, .capacity = NOXS_BACK_TEXT };
	struct noxs_keys new_hidden = { .capacity = NOXS_PRIVATE_TEXT };
	int err = -ENOSPC;

	if (!text)
		return -ENOMEM;
	new_hidden.text = text + NOXS_BACK_TEXT;

	mutex_lock(&backend->keys_lock);
	if (merge(&new_back, &backend->back, back) &&
	    merge(&new_hidden, &backend->hidden, hidden)) {
		replace(&backend->back, &new_back);
		replace(&backend->hidden, &new_hidden);
		if (back->length)
			noxs_control_publish(backend);
		err = 0;
	}
	mutex_unlock(&backend->keys_lock);
	kfree(text);
	wake_up_all(&backend->keys_changed);
	return err;
}
