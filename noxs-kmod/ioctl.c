// SPDX-License-Identifier: GPL-2.0-only
/* /dev/xen/noxs. docs/internals/noxs.md says what each ioctl does. */
#include "backend.h"

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "conduit.h"
#include "domain.h"

union argument {
	struct noxs_ioc_device device; /* which keys and plug also start with */
	struct noxs_ioc_keys keys;
	struct noxs_ioc_plug plug;
	struct noxs_ioc_wait wait;
	struct noxs_ioc_conduit conduit;
};

static bool is_guest(domid_t domid)
{
	return domid && domid < DOMID_FIRST_RESERVED;
}

/* The caller frees keys->text, after a failure too. */
static int keys_from_user(struct noxs_keys *keys, const struct noxs_ioc_text *text, u32 limit)
{
	char *copy;

	if (text->zero)
		return -EINVAL;
	if (text->length > limit)
		return -E2BIG;
	copy = memdup_user(u64_to_user_ptr(text->address), text->length);
	if (IS_ERR(copy))
		return PTR_ERR(copy);
	keys->text = copy;
	keys->length = text->length;
	return noxs_text_is_valid(copy, text->length) ? 0 : -EINVAL;
}

static int keys_to_user(struct noxs_ioc_text *text, const struct noxs_keys *keys)
{
	if (!text->address)
		return 0;
	if (text->length < keys->length)
		return -ERANGE;
	text->length = keys->length;
	return copy_to_user(u64_to_user_ptr(text->address), keys->text, keys->length) ? -EFAULT : 0;
}

static bool is_meant(struct noxs_backend *backend, const struct noxs_keys *hidden)
{
	const char *wanted = noxs_keys_get(hidden, NOXS_HOTPLUG_SERIAL), *serial;
	bool meant;

	if (!wanted)
		return true;
	mutex_lock(&backend->keys_lock);
	serial = noxs_keys_get(&backend->hidden, NOXS_HOTPLUG_SERIAL);
	meant = serial && !strcmp(serial, wanted);
	mutex_unlock(&backend->keys_lock);
	return meant;
}

static int write_keys(const struct noxs_ioc_device *name, const struct noxs_keys *back,
		      const struct noxs_keys *hidden)
{
	struct noxs_backend *backend = noxs_backend_find(name);
	int err;

	if (!backend)
		return -ENOENT;
	if (name->type == NOXS_DEVICE_SYSCTL && noxs_keys_get(back, NOXS_SYSCTL_SHUTDOWN_ID))
		noxs_domain_forget_suspend(name->domid);
	mutex_lock(&backend->lock);
	if (atomic_read(&backend->leaving) || !is_meant(backend, hidden))
		err = -ENOENT;
	else
		err = noxs_control_write(backend, back, hidden);
	if (!err) {
		noxs_watches_mark(backend, NOXS_PATH_BACK);
		noxs_watches_run(backend);
	}
	mutex_unlock(&backend->lock);
	noxs_backend_put(backend);
	return err;
}

static long add_or_write(unsigned int command, const struct noxs_ioc_keys *request)
{
	struct noxs_keys back = {}, hidden = {};
	int err = request->front.length || request->front.zero ? -EINVAL : 0;

	if (!err)
		err = keys_from_user(&back, &request->back, NOXS_BACK_TEXT);
	if (!err)
		err = keys_from_user(&hidden, &request->hidden, NOXS_PRIVATE_TEXT);
	if (!err && command == NOXS_IOC_ADD)
		err = noxs_backend_add(&request->device, &back, &hidden);
	else if (!err)
		err = write_keys(&request->device, &back, &hidden);
	kfree(hidden.text);
	kfree(back.text);
	return err;
}

static long read_keys(struct noxs_ioc_keys *request, void __user *reply)
{
	struct noxs_backend *backend;
	int err;

	if (request->back.zero || request->hidden.zero || request->front.zero)
		return -EINVAL;
	backend = noxs_backend_find(&request->device);
	if (!backend)
		return -ENOENT;
	mutex_lock(&backend->keys_lock);
	err = keys_to_user(&request->back, &backend->back);
	if (!err)
		err = keys_to_user(&request->hidden, &backend->hidden);
	if (!err)
		err = keys_to_user(&request->front, &backend->front);
	mutex_unlock(&backend->keys_lock);
	noxs_backend_put(backend);
	if (!err && copy_to_user(reply, request, sizeof(*request)))
		err = -EFAULT;
	return err;
}

static bool plug_is_pending(struct noxs_backend *backend)
{
	const char *status;
	bool pending;

	mutex_lock(&backend->keys_lock);
	status = noxs_keys_get(&backend->hidden, NOXS_HOTPLUG_STATUS);
	pending = status && !strcmp(status, NOXS_HOTPLUG_PENDING);
	mutex_unlock(&backend->keys_lock);
	return pending;
}

static int announce(struct noxs_backend *backend)
{
	struct device *dev = &backend->xenbus.dev;
	int err = -ENOENT;

	mutex_lock(&backend->lock);
	if (!atomic_read(&backend->leaving)) {
		mutex_lock(&backend->keys_lock);
		err = 0;
		if (!noxs_keys_set(&backend->hidden, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_PENDING))
			err = -ENOSPC;
		mutex_unlock(&backend->keys_lock);
	}
	if (!err) {
		dev_set_uevent_suppress(dev, false);
		err = kobject_uevent(&dev->kobj, KOBJ_CHANGE);
		dev_set_uevent_suppress(dev, true);
	}
	mutex_unlock(&backend->lock);
	return err;
}

static int wait_for_plug(struct noxs_backend *backend, long timeout)
{
	DEFINE_WAIT_FUNC(wait, woken_wake_function);
	int err = 0;

	/* The condition takes a mutex, which wait_event() does not allow. */
	add_wait_queue(&backend->keys_changed, &wait);
	while (!err && plug_is_pending(backend) && !atomic_read(&backend->leaving)) {
		if (fatal_signal_pending(current))
			err = -EINTR;
		else if (!timeout)
			err = -ETIMEDOUT;
		else
			timeout = wait_woken(&wait, TASK_KILLABLE, timeout);
	}
	remove_wait_queue(&backend->keys_changed, &wait);
	return atomic_read(&backend->leaving) ? -ENOENT : err;
}

static long plug(const struct noxs_ioc_plug *request)
{
	struct noxs_backend *backend;
	int err;

	if (request->zero)
		return -EINVAL;
	backend = noxs_backend_find(&request->device);
	if (!backend)
		return -ENOENT;
	err = announce(backend);
	if (!err)
		err = wait_for_plug(backend, msecs_to_jiffies(request->timeout_ms));
	noxs_backend_put(backend);
	return err;
}

static long listen(struct file *file, u8 extra)
{
	struct noxs_listener *listener = noxs_listener_new(extra);

	if (!listener)
		return -ENOMEM;
	if (cmpxchg(&file->private_data, NULL, listener))
		noxs_listener_free(listener);
	return 0;
}

static long open_conduit(unsigned int command, const struct noxs_ioc_conduit *request)
{
	bool is_private = *request->name == NOXS_CONDUIT_PRIVATE;

	if (!conduit_name_is_valid(request->name) ||
	    (is_private ? !is_guest(request->domid) : request->domid || request->order) ||
	    (request->order && request->order < NOXS_VCHAN_ORDER) ||
	    request->order > NOXS_VCHAN_ORDER_MAX)
		return -EINVAL;
	if (command == NOXS_IOC_STAND_IN)
		return conduit_stand_in(request);
	return conduit_connect(request, request->timeout_ms < 0 ?
						MAX_SCHEDULE_TIMEOUT :
						msecs_to_jiffies(request->timeout_ms));
}

static long noxs_ioctl(struct file *file, unsigned int command, unsigned long address)
{
	void __user *user = (void __user *)address;
	union argument argument = {};

	if (command == NOXS_IOC_LISTEN)
		return address & ~NOXS_STATUS_READY ? -EINVAL : listen(file, address);
	if (_IOC_TYPE(command) != _IOC_TYPE(NOXS_IOC_ADD) || _IOC_SIZE(command) > sizeof(argument))
		return -ENOTTY;
	if (copy_from_user(&argument, user, _IOC_SIZE(command)))
		return -EFAULT;
	if (command == NOXS_IOC_CONNECT || command == NOXS_IOC_STAND_IN)
		return open_conduit(command, &argument.conduit);
	/* Every other argument starts with the domain's id. */
	if (!is_guest(argument.device.domid))
		return -EINVAL;

	switch (command) {
	case NOXS_IOC_ADD:
	case NOXS_IOC_WRITE:
		return add_or_write(command, &argument.keys);
	case NOXS_IOC_READ:
		return read_keys(&argument.keys, user);
	case NOXS_IOC_REMOVE:
		noxs_backends_start_removal(&argument.device);
		return noxs_backends_wait_removal(&argument.device);
	case NOXS_IOC_PLUG:
		return plug(&argument.plug);
	case NOXS_IOC_WAIT:
		/* A negative time comes out of the conversion as for ever. */
		return noxs_domain_wait(argument.wait.domid, argument.wait.mask,
					msecs_to_jiffies(argument.wait.timeout_ms));
	default:
		return -ENOTTY;
	}
}

static ssize_t noxs_read(struct file *file, char __user *buffer, size_t size, loff_t *offset)
{
	struct noxs_listener *listener = READ_ONCE(file->private_data);

	if (!listener)
		return -EINVAL;
	return noxs_listener_read(listener, buffer, size, !(file->f_flags & O_NONBLOCK));
}

static __poll_t noxs_poll(struct file *file, poll_table *table)
{
	struct noxs_listener *listener = READ_ONCE(file->private_data);

	return listener ? noxs_listener_poll(listener, file, table) : EPOLLERR;
}

static int noxs_open(struct inode *inode, struct file *file)
{
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	file->private_data = NULL;
	return stream_open(inode, file);
}

static int noxs_release(struct inode *inode, struct file *file)
{
	if (file->private_data)
		noxs_listener_free(file->private_data);
	return 0;
}

static const struct file_operations noxs_operations = {
	.owner = THIS_MODULE,
	.open = noxs_open,
	.release = noxs_release,
	.read = noxs_read,
	.poll = noxs_poll,
	.unlocked_ioctl = noxs_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

struct miscdevice noxs_miscdevice = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "xen/noxs",
	.fops = &noxs_operations,
	.mode = 0600,
};
