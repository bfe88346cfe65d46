// SPDX-License-Identifier: GPL-2.0-only
/* The conduit back end: what a guest may ask for, and what each of its slots asks. */
#include "conduit.h"

#include <linux/slab.h>

#define VALUE_SIZE 64
/* A connection takes an acceptor three changes, and its slot's renewal counts as a fourth. */
#define CHANGES_PER_SECOND 4000

struct slot {
	struct conduit_end end;
	struct noxs_backend *backend;
	char key[4];
	u32 serial; /* of the last request, or 0 */
};

struct party {
	struct conduit_name *names[NOXS_CONDUIT_LISTEN_MAX];
	struct list_head private_names;
	/* The hidden keys, as they were when the device was added. */
	char *may_listen, *may_connect;
	struct slot slots[NOXS_CONDUIT_SLOTS];
};

/* All slots' answers together fit the back half. */
static void tell_guest(struct conduit_end *end)
{
	struct slot *slot = container_of(end, struct slot, end);
	struct noxs_backend *backend = slot->backend;
	char value[VALUE_SIZE];
	int length = snprintf(value, sizeof(value), "%u,%u,%u,%u,%u", slot->serial, end->state,
			      end->first_grant, end->peer_domid, end->peer_port);

	if (conduit_pages_order(end) != NOXS_VCHAN_ORDER)
		snprintf(value + length, sizeof(value) - length, ",%u", conduit_pages_order(end));
	mutex_lock(&backend->keys_lock);
	noxs_keys_set(&backend->back, slot->key, value);
	noxs_control_publish(backend);
	mutex_unlock(&backend->keys_lock);
}

static bool is_listed(const char *list, const char *name)
{
	while (*list) {
		size_t length = strcspn(list, " ");

		if (!strncmp(list, name, length) && !name[length])
			return true;
		list = skip_spaces(list + length);
	}
	return false;
}

static struct conduit_name *get_name(struct party *party, const char *text)
{
	struct noxs_backend *scope = *text == NOXS_CONDUIT_PRIVATE ? party->slots->backend : NULL;
	struct conduit_name *name = conduit_name_get(text, scope);

	if (name && scope && list_empty(&name->sibling))
		list_add(&name->sibling, &party->private_names);
	return name;
}

/* The device's lock keeps its driver's data from going, and `conduit_lock` nests inside it. */
static struct conduit_name *private_name_for(const struct noxs_ioc_conduit *request)
{
	struct noxs_backend *backend =
		noxs_backend_find(&(struct noxs_ioc_device){ request->domid, NOXS_DEVICE_CONDUIT });
	struct conduit_name *name = ERR_PTR(-ENODEV);

	if (!backend)
		return name;
	mutex_lock(&backend->lock);
	if (backend->probed && !atomic_read(&backend->leaving)) {
		guard(mutex)(&conduit_lock);
		name = get_name(dev_get_drvdata(&backend->xenbus.dev), request->name);
		if (name)
			name->order = request->order ?: NOXS_VCHAN_ORDER;
	}
	mutex_unlock(&backend->lock);
	noxs_backend_put(backend);
	return name ?: ERR_PTR(-ENOMEM);
}

struct conduit_name *conduit_name_for(const struct noxs_ioc_conduit *request)
{
	if (request->domid)
		return private_name_for(request);
	guard(mutex)(&conduit_lock);
	return conduit_name_get(request->name, NULL) ?: ERR_PTR(-ENOMEM);
}

static bool may_ask(const struct party *party, const char *verb, const char *name)
{
	bool is_caller = !strcmp(verb, NOXS_CONDUIT_CONNECT);

	if ((!is_caller && strcmp(verb, NOXS_CONDUIT_ACCEPT)) || !conduit_name_is_valid(name))
		return false;
	return *name == NOXS_CONDUIT_PRIVATE ||
	       is_listed(is_caller ? party->may_connect : party->may_listen, name);
}

/* Returns why it cannot wait, or NOXS_CONDUIT_WAITING once it does. */
static enum noxs_conduit_state queue(struct party *party, struct conduit_end *end, const char *text,
				     bool is_caller)
{
	struct conduit_name *name = get_name(party, text);
	bool is_refused;

	if (!name)
		return NOXS_CONDUIT_BUSY;
	is_refused = is_caller && name->scope && !name->has_standin;
	if (!is_refused)
		conduit_wait_for_peer(end, name, is_caller);
	conduit_name_put(name);
	return is_refused ? NOXS_CONDUIT_REFUSED : NOXS_CONDUIT_WAITING;
}

static void begin(struct party *party, struct slot *slot, const char *verb, const char *name)
{
	struct conduit_end *end = &slot->end;
	enum noxs_conduit_state refusal;

	if (end->pages)
		refusal = NOXS_CONDUIT_BUSY;
	else if (!may_ask(party, verb, name))
		refusal = NOXS_CONDUIT_DENIED;
	else
		refusal = queue(party, end, name, !strcmp(verb, NOXS_CONDUIT_CONNECT));
	if (refusal == NOXS_CONDUIT_WAITING)
		return;
	end->state = refusal;
	tell_guest(end);
}

/* A value that makes no sense counts as none, and so closes the slot. */
static void read_slot(struct party *party, struct slot *slot)
{
	char value[VALUE_SIZE] = "", *argument = value, *number, *verb;
	struct noxs_backend *backend = slot->backend;
	u32 serial, port;

	mutex_lock(&backend->keys_lock);
	strscpy(value, noxs_keys_get(&backend->front, slot->key) ?: "");
	mutex_unlock(&backend->keys_lock);
	number = strsep(&argument, ",");
	verb = strsep(&argument, ",");
	if (!argument || kstrtou32(number, 10, &serial))
		serial = 0;

	if (serial != slot->serial) {
		conduit_hang_up(&slot->end);
		conduit_pages_detach(&slot->end);
		slot->serial = serial;
		if (serial) {
			__ratelimit(&backend->changes);
			begin(party, slot, verb, argument);
		}
	} else if (serial && !strcmp(verb, NOXS_CONDUIT_PORT) && !kstrtou32(argument, 10, &port)) {
		conduit_confirm(&slot->end, port);
	}
}

static void front_changed(struct xenbus_watch *watch, const char *path, const char *token)
{
	struct xenbus_device *dev = container_of(watch, struct xenbus_device, otherend_watch);
	struct party *party = dev_get_drvdata(&dev->dev);

	mutex_lock(&conduit_lock);
	for (int i = 0; i < NOXS_CONDUIT_SLOTS; i++)
		read_slot(party, &party->slots[i]);
	mutex_unlock(&conduit_lock);
}

/* A later device may have this one's address. */
static void orphan_private_names(struct party *party)
{
	struct conduit_name *name, *next;

	list_for_each_entry_safe(name, next, &party->private_names, sibling) {
		list_del_init(&name->sibling);
		hlist_del_init(&name->hashed);
		name->listener = NULL;
		name->users++;
		conduit_name_refuse(name);
		wake_up_interruptible(&name->standin_wait);
		conduit_name_put(name);
	}
}

static void free_party(struct party *party, struct noxs_backend *backend)
{
	mutex_lock(&conduit_lock);
	/* Those that wait go first, lest one be offered a caller that another gives back. */
	for (int i = 0; i < NOXS_CONDUIT_SLOTS; i++)
		if (!party->slots[i].end.peer)
			conduit_hang_up(&party->slots[i].end);
	for (int i = 0; i < NOXS_CONDUIT_SLOTS; i++) {
		conduit_hang_up(&party->slots[i].end);
		conduit_pages_abandon(&party->slots[i].end);
	}
	for (int i = 0; i < NOXS_CONDUIT_LISTEN_MAX && party->names[i]; i++) {
		if (party->names[i]->listener == backend) {
			party->names[i]->listener = NULL;
			conduit_name_settle(party->names[i]);
		}
		conduit_name_put(party->names[i]);
	}
	orphan_private_names(party);
	mutex_unlock(&conduit_lock);
	kfree(party->may_listen);
	kfree(party->may_connect);
	kfree(party);
}

static int claim_names(struct party *party, struct noxs_backend *backend)
{
	const char *list = party->may_listen;

	for (int i = 0; *list; i++) {
		size_t length = strcspn(list, " ");
		char text[NOXS_CONDUIT_NAME_SIZE + 1];
		struct conduit_name *name;

		strscpy(text, list, min(length + 1, sizeof(text)));
		if (i == NOXS_CONDUIT_LISTEN_MAX || !conduit_name_is_valid(text) ||
		    *text == NOXS_CONDUIT_PRIVATE)
			return -EINVAL;
		name = party->names[i] = conduit_name_get(text, NULL);
		if (!name)
			return -ENOMEM;
		/* One that is leaving has ended, and may be this guest's last run. */
		if (name->listener && !atomic_read(&name->listener->leaving))
			return -EADDRINUSE;
		name->listener = backend;
		list = skip_spaces(list + length);
	}
	return 0;
}

static char *copy_hidden(struct noxs_backend *backend, const char *key)
{
	char *copy;

	mutex_lock(&backend->keys_lock);
	copy = kstrdup(noxs_keys_get(&backend->hidden, key) ?: "", GFP_KERNEL);
	mutex_unlock(&backend->keys_lock);
	return copy;
}

static int conduit_probe(struct xenbus_device *dev, const struct xenbus_device_id *id)
{
	struct party *party = kzalloc(sizeof(*party), GFP_KERNEL);
	struct noxs_backend *backend = to_backend(dev);
	int err = -ENOMEM;

	if (!party)
		return err;
	for (int i = 0; i < NOXS_CONDUIT_SLOTS; i++) {
		struct slot *slot = &party->slots[i];

		slot->backend = backend;
		slot->end.domid = backend->name.domid;
		slot->end.tell = tell_guest;
		snprintf(slot->key, sizeof(slot->key), "%d", i);
	}
	INIT_LIST_HEAD(&party->private_names);
	backend->changes.burst = CHANGES_PER_SECOND;
	dev_set_drvdata(&dev->dev, party);
	party->may_listen = copy_hidden(backend, NOXS_CONDUIT_MAY_LISTEN);
	party->may_connect = copy_hidden(backend, NOXS_CONDUIT_MAY_CONNECT);
	if (party->may_listen && party->may_connect) {
		mutex_lock(&conduit_lock);
		err = claim_names(party, backend);
		mutex_unlock(&conduit_lock);
	}
	if (!err)
		err = xenbus_watch_pathfmt(dev, &dev->otherend_watch, NULL, front_changed, "%s/0",
					   dev->otherend);
	if (err)
		free_party(party, backend);
	return err;
}

static void conduit_remove(struct xenbus_device *dev)
{
	unregister_xenbus_watch(&dev->otherend_watch);
	kfree(dev->otherend_watch.node);
	free_party(dev_get_drvdata(&dev->dev), to_backend(dev));
}

static const struct xenbus_device_id conduit_ids[] = { { "conduit" }, { "" } };

struct xenbus_driver noxs_conduit_driver = {
	.ids = conduit_ids,
	.probe = conduit_probe,
	.remove = conduit_remove,
};
