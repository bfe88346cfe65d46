// SPDX-License-Identifier: GPL-2.0-only
/*
 * The noxs bus, and the life of each back end on it.
 *
 * Drivers are called directly and not bound by the driver core, so that a
 * failed probe reaches the ioctl and sysfs cannot unbind one. The bus is there
 * for sysfs and uevents. Every removal goes through remove_work, whether the
 * toolstack, the driver or the domain's end asked for it.
 */
#include "backend.h"

#include <linux/hashtable.h>
#include <linux/kmod.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>
#include <xen/events.h>

#include "domain.h"
#include "hypercall.h"

#define HASH_ORDER 12
/* Far more than any handshake needs. Past it, the guest's next event has to wait. */
#define CHANGES_PER_SECOND 50
/* That wait is as long as this many changes may take. */
#define PAUSE_CHANGES 5

static const char *const type_names[] = {
	[NOXS_DEVICE_SYSCTL] = "sysctl",
	[NOXS_DEVICE_VIF] = "vif",
	[NOXS_DEVICE_VBD] = "vbd",
	[NOXS_DEVICE_CONDUIT] = "conduit",
};

/* Guards the drivers and the table. A back end stays in the table until it is wholly gone. */
static DEFINE_SPINLOCK(bus_lock);
static struct xenbus_driver *drivers[ARRAY_SIZE(type_names)];
static DEFINE_HASHTABLE(backends, HASH_ORDER);

/* Removals sleep, and must not use up the workers that connect new guests. */
static struct workqueue_struct *event_queue, *remove_queue;

/* The event channel code can hold a back end for a while after its removal. */
static atomic_t allocated;

static const struct bus_type noxs_bus = {
	.name = NOXS_BUS,
};

static bool matches(const struct noxs_backend *backend, const struct noxs_ioc_device *name)
{
	return backend->name.domid == name->domid &&
	       (!name->type || (backend->name.type == name->type && backend->name.id == name->id));
}

static struct noxs_backend *get_locked(const struct noxs_ioc_device *name, bool only_leaving)
{
	struct noxs_backend *backend;

	hash_for_each_possible(backends, backend, hashed, name->domid) {
		if (matches(backend, name) && (!only_leaving || atomic_read(&backend->leaving))) {
			get_device(&backend->xenbus.dev);
			return backend;
		}
	}
	return NULL;
}

struct noxs_backend *noxs_backend_find(const struct noxs_ioc_device *name)
{
	struct noxs_backend *backend;

	if (!name->type)
		return NULL;
	spin_lock(&bus_lock);
	backend = get_locked(name, false);
	spin_unlock(&bus_lock);
	return backend;
}

static int change_device_page(struct noxs_backend *backend, unsigned int op)
{
	struct noxs_op_device change = {
		.domid = backend->name.domid,
		.device = {
			.type = backend->name.type,
			.backend = 0,
			.id = backend->name.id,
			.grant = backend->grant,
			.port = backend->port,
		},
	};

	return noxs_hypercall(op, &change);
}

/* Events */

static irqreturn_t on_event(int irq, void *data)
{
	struct noxs_backend *backend = data;

	/* The channel stays masked until the work ends it: one event at a time. */
	queue_delayed_work(event_queue, &backend->event_work, READ_ONCE(backend->pause));
	return IRQ_HANDLED;
}

static void front_changed(struct noxs_backend *backend)
{
	struct xenbus_device *dev = &backend->xenbus;
	unsigned int state = xenbus_read_unsigned(dev->otherend, "state", XenbusStateInitialising);

	noxs_watches_mark(backend, NOXS_PATH_FRONT);
	if (state == backend->front_state || !backend->driver->otherend_changed)
		return;
	backend->front_state = state;
	backend->driver->otherend_changed(dev, state);
}

/* Returns whether the guest had written anything new. */
static bool run_driver(struct noxs_backend *backend)
{
	bool changed;

	mutex_lock(&backend->lock);
	changed = !atomic_read(&backend->leaving) && noxs_control_receive(backend);
	if (changed) {
		front_changed(backend);
		noxs_watches_run(backend);
	}
	mutex_unlock(&backend->lock);
	return changed;
}

/* The kernel puts a spurious event off by one tick at most, which is enough only for cheap ones. */
static void handle_event(struct work_struct *work)
{
	struct noxs_backend *backend = container_of(work, struct noxs_backend, event_work.work);
	unsigned int pause = DIV_ROUND_UP(PAUSE_CHANGES * HZ, backend->changes.burst);
	bool changed = run_driver(backend);

	if (changed)
		WRITE_ONCE(backend->pause, __ratelimit(&backend->changes) ? 0 : pause);
	xen_irq_lateeoi(backend->irq, changed ? 0 : XEN_EOI_FLAG_SPURIOUS);
}

void noxs_backend_catch_up(const struct noxs_ioc_device *name)
{
	struct noxs_backend *backend = noxs_backend_find(name);

	if (backend) {
		run_driver(backend);
		noxs_backend_put(backend);
	}
}

/* Removal */

/* Also undoes an add that got only part of the way. */
static void remove_backend(struct work_struct *work)
{
	struct noxs_backend *backend = container_of(work, struct noxs_backend, remove_work);
	struct xenbus_device *dev = &backend->xenbus;

	mutex_lock(&backend->lock);
	if (backend->listed)
		change_device_page(backend, NOXS_OP_REMOVE);
	if (backend->probed) {
		backend->driver->remove(dev);
		xenbus_switch_state(dev, XenbusStateClosed);
	}
	mutex_unlock(&backend->lock);
	wake_up_all(&backend->keys_changed);

	if (backend->irq > 0)
		disable_irq(backend->irq);
	disable_delayed_work_sync(&backend->event_work);
	noxs_control_close(backend);
	noxs_pages_release(backend);
	if (device_is_registered(&dev->dev))
		device_del(&dev->dev);

	spin_lock(&bus_lock);
	hash_del(&backend->hashed);
	spin_unlock(&bus_lock);
	module_put(backend->driver->driver.owner);
	complete_all(&backend->removed);
	noxs_backend_put(backend);
}

static void start_removal(struct noxs_backend *backend)
{
	if (!atomic_xchg(&backend->leaving, 1))
		queue_work(remove_queue, &backend->remove_work);
}

void noxs_device_unregister(struct device *dev)
{
	start_removal(to_backend(to_xenbus_device(dev)));
}
EXPORT_SYMBOL_GPL(noxs_device_unregister);

void noxs_backends_start_removal(const struct noxs_ioc_device *name)
{
	struct noxs_backend *backend;

	spin_lock(&bus_lock);
	hash_for_each_possible(backends, backend, hashed, name->domid) {
		if (matches(backend, name))
			start_removal(backend);
	}
	spin_unlock(&bus_lock);
}

int noxs_backends_wait_removal(const struct noxs_ioc_device *name)
{
	struct noxs_backend *backend;
	int err = 0;

	while (!err) {
		spin_lock(&bus_lock);
		backend = get_locked(name, true);
		spin_unlock(&bus_lock);
		if (!backend)
			break;
		err = wait_for_completion_killable(&backend->removed);
		noxs_backend_put(backend);
	}
	return err;
}

/* Adding */

static void release_backend(struct device *dev)
{
	struct noxs_backend *backend = to_backend(to_xenbus_device(dev));

	kfree(backend->front.text);
	kfree(backend);
	if (atomic_dec_and_test(&allocated))
		wake_up_var(&allocated);
}

static void init_xenbus_device(struct noxs_backend *backend)
{
	const struct noxs_ioc_device *name = &backend->name;
	struct xenbus_device *dev = &backend->xenbus;

	snprintf(backend->back_path, NOXS_PATH_SIZE, "%c/%u/%u/%u", NOXS_PATH_BACK, name->domid,
		 name->type, name->id);
	strscpy(backend->front_path, backend->back_path);
	backend->front_path[0] = NOXS_PATH_FRONT;

	dev->devicetype = type_names[name->type];
	dev->nodename = backend->back_path;
	dev->otherend = backend->front_path;
	dev->otherend_id = name->domid;
	dev->state = XenbusStateInitialising;
	dev->spurious_threshold = 1;

	device_initialize(&dev->dev);
	device_set_pm_not_required(&dev->dev);
	dev->dev.bus = &noxs_bus;
	dev->dev.release = release_backend;
	/* Only NOXS_IOC_PLUG sends one. The rest would wake user space for nothing. */
	dev_set_uevent_suppress(&dev->dev, true);
}

static struct noxs_backend *new_backend(const struct noxs_ioc_device *name)
{
	struct noxs_backend *backend = kzalloc(sizeof(*backend), GFP_KERNEL);

	if (!backend)
		return NULL;
	backend->name = *name;
	backend->front_state = XenbusStateInitialising;
	backend->back =
		(struct noxs_keys){ .text = backend->back_text, .capacity = NOXS_BACK_TEXT };
	backend->hidden.text = backend->hidden_text;
	backend->hidden.capacity = NOXS_PRIVATE_TEXT;
	ratelimit_state_init(&backend->changes, HZ, CHANGES_PER_SECOND);
	ratelimit_set_flags(&backend->changes,
			    RATELIMIT_MSG_ON_RELEASE); /* which is to say never */
	atomic_inc(&allocated);
	mutex_init(&backend->lock);
	mutex_init(&backend->keys_lock);
	INIT_LIST_HEAD(&backend->watches);
	INIT_LIST_HEAD(&backend->rings);
	init_waitqueue_head(&backend->keys_changed);
	INIT_DELAYED_WORK(&backend->event_work, handle_event);
	INIT_WORK(&backend->remove_work, remove_backend);
	init_completion(&backend->removed);
	init_xenbus_device(backend);
	return backend;
}

/* Enter the table, which takes a reference to the back end and one to its driver. */
static int enter_table(struct noxs_backend *backend)
{
	struct noxs_backend *twin;
	int err = 0;

	spin_lock(&bus_lock);
	backend->driver = drivers[backend->name.type];
	twin = get_locked(&backend->name, false);
	if (twin) {
		err = -EEXIST;
	} else if (!backend->driver || !try_module_get(backend->driver->driver.owner)) {
		err = -ENODEV;
	} else {
		get_device(&backend->xenbus.dev);
		hash_add(backends, &backend->hashed, backend->name.domid);
	}
	spin_unlock(&bus_lock);
	if (twin)
		noxs_backend_put(twin);
	return err;
}

static int start_backend(struct noxs_backend *backend, const struct noxs_keys *back,
			 const struct noxs_keys *hidden)
{
	struct xenbus_device *dev = &backend->xenbus;
	int err;

	err = dev_set_name(&dev->dev, "%s-%u-%u", dev->devicetype, backend->name.domid,
			   backend->name.id);
	if (err)
		return err;
	err = noxs_control_open(backend, on_event);
	if (err)
		return err;
	err = noxs_control_write(backend, back, hidden);
	if (err)
		return err;
	err = device_add(&dev->dev);
	if (err)
		return err;
	err = backend->driver->probe(dev, backend->driver->ids);
	if (err)
		return err;
	backend->probed = true;
	noxs_watches_run(backend);
	mutex_lock(&backend->keys_lock);
	noxs_control_publish(backend);
	mutex_unlock(&backend->keys_lock);

	/* Last, so that a domain that dies at any point either refuses this or sends a notice. */
	err = change_device_page(backend, NOXS_OP_ADD);
	backend->listed = !err;
	return err;
}

int noxs_backend_add(const struct noxs_ioc_device *name, const struct noxs_keys *back,
		     const struct noxs_keys *hidden)
{
	const struct noxs_ioc_device all = { .domid = name->domid };
	struct noxs_backend *backend;
	int err;

	if (name->type >= ARRAY_SIZE(type_names) || !type_names[name->type])
		return -EOPNOTSUPP;
	if (!READ_ONCE(drivers[name->type]))
		request_module("noxs:%s", type_names[name->type]);

	/* An earlier domain may have had this id. Be done with it first. */
	noxs_domains_take_notices();
	err = noxs_backends_wait_removal(&all);
	if (err)
		return err;

	backend = new_backend(name);
	if (!backend)
		return -ENOMEM;
	mutex_lock(&backend->lock);
	err = enter_table(backend);
	if (!err) {
		err = start_backend(backend, back, hidden);
		if (err)
			start_removal(backend);
	}
	mutex_unlock(&backend->lock);
	if (atomic_read(&backend->leaving))
		wait_for_completion(&backend->removed);
	noxs_backend_put(backend);
	return err;
}

/* Drivers */

int __xenbus_register_backend(struct xenbus_driver *driver, struct module *owner, const char *name)
{
	int err = -EINVAL;

	driver->driver.owner = owner;
	spin_lock(&bus_lock);
	for (int type = 0; type < ARRAY_SIZE(type_names); type++) {
		if (!type_names[type] || strcmp(type_names[type], driver->ids[0].devicetype))
			continue;
		err = drivers[type] ? -EBUSY : 0;
		if (!err)
			WRITE_ONCE(drivers[type], driver);
	}
	spin_unlock(&bus_lock);
	return err;
}
EXPORT_SYMBOL_GPL(__xenbus_register_backend);

/* Each back end holds its driver's module, so by now the driver has none. */
void xenbus_unregister_driver(struct xenbus_driver *driver)
{
	spin_lock(&bus_lock);
	for (int type = 0; type < ARRAY_SIZE(type_names); type++)
		if (drivers[type] == driver)
			WRITE_ONCE(drivers[type], NULL);
	spin_unlock(&bus_lock);
}
EXPORT_SYMBOL_GPL(xenbus_unregister_driver);

int noxs_bus_init(void)
{
	int err = -ENOMEM;

	event_queue = alloc_workqueue("noxs-event", WQ_UNBOUND, 0);
	if (!event_queue)
		return err;
	remove_queue = alloc_workqueue("noxs-remove", WQ_UNBOUND, 0);
	if (!remove_queue)
		goto destroy_event_queue;
	err = bus_register(&noxs_bus);
	if (err)
		goto destroy_remove_queue;
	return 0;

destroy_remove_queue:
	destroy_workqueue(remove_queue);
destroy_event_queue:
	destroy_workqueue(event_queue);
	return err;
}

void noxs_bus_exit(void)
{
	destroy_workqueue(remove_queue);
	destroy_workqueue(event_queue);
	wait_var_event(&allocated, !atomic_read(&allocated));
	bus_unregister(&noxs_bus);
}
