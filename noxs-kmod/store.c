// SPDX-License-Identifier: GPL-2.0-only
/*
 * xenbus's reads and writes, on a back end's keys.
 *
 * A driver sees the hidden and the back keys as one directory. What it writes
 * goes to the guest, and it cannot write the front end's directory.
 */
#include "backend.h"

#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/slab.h>

#define VALUE_SIZE 128

/* sscanf() would be a large part of connecting a vif. */
static bool take_number(const char **path, u32 *number)
{
	if (**path != '/' || !isdigit((*path)[1]))
		return false;
	for (*number = 0, ++*path; isdigit(**path); ++*path)
		*number = *number * 10 + (**path - '0');
	return true;
}

struct noxs_backend *noxs_store_resolve(const char *path, const char **key)
{
	u32 domid, type, id;

	if (!*path++ || !take_number(&path, &domid) || !take_number(&path, &type) ||
	    !take_number(&path, &id))
		return NULL;
	*key = path + (*path == '/');
	return noxs_backend_find(&(struct noxs_ioc_device){ domid, type, id });
}

/* Resolve `dir`, and give the key of `node` below it. The keys come back locked. */
static struct noxs_backend *open_key(const char *dir, const char *node, char *key)
{
	const char *below;
	struct noxs_backend *backend = noxs_store_resolve(dir, &below);

	if (!backend)
		return NULL;
	/* One byte more than a key may have, so that a cut one matches nothing. */
	if (*below)
		snprintf(key, NOXS_KEY_MAX + 2, "%s%s%s", below, *node ? "/" : "", node);
	else
		strscpy(key, node, NOXS_KEY_MAX + 2);
	mutex_lock(&backend->keys_lock);
	return backend;
}

static void close_key(struct noxs_backend *backend)
{
	mutex_unlock(&backend->keys_lock);
	noxs_backend_put(backend);
}

/* A driver allows all guests the same number of queues. The toolstack may allow one fewer. */
static const char *within_limit(struct noxs_backend *backend, const char *key, const char *value)
{
	const char *limit = noxs_keys_get(&backend->hidden, "max-queues");
	unsigned int most, count;

	if ((strcmp(key, "multi-queue-max-queues") && strcmp(key, "multi-queue-num-queues")) ||
	    !limit || kstrtouint(limit, 10, &most))
		return value;
	return kstrtouint(value, 10, &count) || count > most ? limit : value;
}

/* Where XenStore's toolstack would have seeded the front end's directory, ours hides a default. */
static const char *front_value(struct noxs_backend *backend, const char *key)
{
	char fallback[sizeof(NOXS_FRONT_DEFAULT) + NOXS_KEY_MAX + 1] = NOXS_FRONT_DEFAULT;
	const char *value = noxs_keys_get(&backend->front, key);

	if (value)
		return within_limit(backend, key, value);
	strscpy(fallback + strlen(NOXS_FRONT_DEFAULT), key, NOXS_KEY_MAX + 2);
	return noxs_keys_get(&backend->hidden, fallback);
}

void *xenbus_read(struct xenbus_transaction t, const char *dir, const char *node, unsigned int *len)
{
	char key[NOXS_KEY_MAX + 2];
	struct noxs_backend *backend = open_key(dir, node, key);
	const char *value;
	char *copy;

	if (!backend)
		return ERR_PTR(-ENOENT);
	if (dir[0] == NOXS_PATH_FRONT)
		value = front_value(backend, key);
	else
		value = noxs_keys_get(&backend->hidden, key) ?: noxs_keys_get(&backend->back, key);
	copy = value ? kstrdup(value, GFP_KERNEL) ?: ERR_PTR(-ENOMEM) : ERR_PTR(-ENOENT);
	close_key(backend);
	if (len && !IS_ERR(copy))
		*len = strlen(copy);
	return copy;
}
EXPORT_SYMBOL_GPL(xenbus_read);

int xenbus_scanf(struct xenbus_transaction t, const char *dir, const char *node, const char *fmt,
		 ...)
{
	char *value = xenbus_read(t, dir, node, NULL);
	va_list arguments;
	int count;

	if (IS_ERR(value))
		return PTR_ERR(value);
	va_start(arguments, fmt);
	count = vsscanf(value, fmt, arguments);
	va_end(arguments);
	kfree(value);
	return count ?: -ERANGE;
}
EXPORT_SYMBOL_GPL(xenbus_scanf);

unsigned int xenbus_read_unsigned(const char *dir, const char *node, unsigned int fallback)
{
	unsigned int value;

	return xenbus_scanf(XBT_NIL, dir, node, "%u", &value) == 1 ? value : fallback;
}
EXPORT_SYMBOL_GPL(xenbus_read_unsigned);

/* The arguments are triples of a node, a format (NULL for a copy) and a result. */
int xenbus_gather(struct xenbus_transaction t, const char *dir, ...)
{
	va_list arguments;
	const char *node;
	int err = 0;

	va_start(arguments, dir);
	while (!err && (node = va_arg(arguments, const char *))) {
		const char *format = va_arg(arguments, const char *);
		void *result = va_arg(arguments, void *);
		char *value = xenbus_read(t, dir, node, NULL);

		if (IS_ERR(value)) {
			err = PTR_ERR(value);
		} else if (format) {
			err = sscanf(value, format, result) ? 0 : -EINVAL;
			kfree(value);
		} else {
			*(char **)result = value;
		}
	}
	va_end(arguments);
	return err;
}
EXPORT_SYMBOL_GPL(xenbus_gather);

/* A NULL value removes the key. */
static int change_key(const char *dir, const char *node, const char *value)
{
	char key[NOXS_KEY_MAX + 2];
	struct noxs_backend *backend;
	int err = 0;

	if (dir[0] != NOXS_PATH_BACK)
		return -EACCES;
	backend = open_key(dir, node, key);
	if (!backend)
		return -ENOENT;
	if (!value) {
		noxs_keys_remove(&backend->hidden, key);
		noxs_keys_remove(&backend->back, key);
	} else if (!noxs_keys_set(&backend->back, key, within_limit(backend, key, value))) {
		err = -ENOSPC;
	}
	/* Until the device is listed nobody looks, and adding it publishes once. */
	if (!err && backend->listed)
		noxs_control_publish(backend);
	close_key(backend);
	return err;
}

int xenbus_printf(struct xenbus_transaction t, const char *dir, const char *node, const char *fmt,
		  ...)
{
	char value[VALUE_SIZE];
	va_list arguments;
	int length;

	va_start(arguments, fmt);
	length = vsnprintf(value, sizeof(value), fmt, arguments);
	va_end(arguments);
	return length < sizeof(value) ? change_key(dir, node, value) : -E2BIG;
}
EXPORT_SYMBOL_GPL(xenbus_printf);

int xenbus_rm(struct xenbus_transaction t, const char *dir, const char *node)
{
	return change_key(dir, node, NULL);
}
EXPORT_SYMBOL_GPL(xenbus_rm);

/* Only the driver writes these keys, and a front end waits for `state` before it reads them. */
int xenbus_transaction_start(struct xenbus_transaction *t)
{
	*t = XBT_NIL;
	return 0;
}
EXPORT_SYMBOL_GPL(xenbus_transaction_start);

int xenbus_transaction_end(struct xenbus_transaction t, int abort)
{
	return 0;
}
EXPORT_SYMBOL_GPL(xenbus_transaction_end);

int xenbus_switch_state(struct xenbus_device *dev, enum xenbus_state state)
{
	int err;

	if (state == dev->state)
		return 0;
	err = xenbus_printf(XBT_NIL, dev->nodename, "state", "%d", state);
	if (!err)
		dev->state = state;
	return err;
}
EXPORT_SYMBOL_GPL(xenbus_switch_state);

/* A guest may close and reopen a device for as long as the toolstack keeps it. */
int xenbus_dev_is_online(struct xenbus_device *dev)
{
	return !atomic_read(&to_backend(dev)->leaving);
}
EXPORT_SYMBOL_GPL(xenbus_dev_is_online);

/* A guest can cause these at will, hence the rate limit. */
static void report(struct xenbus_device *dev, int err, const char *format, va_list *arguments)
{
	struct va_format message = { .fmt = format, .va = arguments };

	dev_err_ratelimited(&dev->dev, "%pV (error %d)\n", &message, err);
}

void xenbus_dev_error(struct xenbus_device *dev, int err, const char *fmt, ...)
{
	va_list arguments;

	va_start(arguments, fmt);
	report(dev, err, fmt, &arguments);
	va_end(arguments);
}
EXPORT_SYMBOL_GPL(xenbus_dev_error);

void xenbus_dev_fatal(struct xenbus_device *dev, int err, const char *fmt, ...)
{
	va_list arguments;

	va_start(arguments, fmt);
	report(dev, err, fmt, &arguments);
	va_end(arguments);
	xenbus_switch_state(dev, XenbusStateClosing);
}
EXPORT_SYMBOL_GPL(xenbus_dev_fatal);
