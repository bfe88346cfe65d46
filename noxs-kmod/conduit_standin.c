// SPDX-License-Identifier: GPL-2.0-only
/* A process that stands in for a conduit's listener. It starts one, or takes the callers itself. */
#include "conduit.h"

#include <linux/anon_inodes.h>
#include <linux/module.h>
#include <linux/poll.h>

static long idle_ms(const struct conduit_name *name)
{
	return name->calls ?
		       0 :
		       min(jiffies64_to_msecs(get_jiffies_64() - name->last_call), (u64)INT_MAX);
}

static long standin_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct conduit_name *name = file->private_data;
	long result = 0;

	if (command == NOXS_IOC_ACCEPT)
		return conduit_accept(name);
	mutex_lock(&conduit_lock);
	if (command == NOXS_IOC_HOLD) {
		name->is_held = argument;
		conduit_name_settle(name);
	} else if (command == NOXS_IOC_REFUSE) {
		conduit_name_refuse(name);
	} else {
		result = command == NOXS_IOC_IDLE ? idle_ms(name) : -ENOTTY;
	}
	mutex_unlock(&conduit_lock);
	return result;
}

static __poll_t standin_poll(struct file *file, poll_table *table)
{
	struct conduit_name *name = file->private_data;
	bool is_called, is_orphan;

	poll_wait(file, &name->standin_wait, table);
	mutex_lock(&conduit_lock);
	is_called = !list_empty(&name->callers) && (name->is_held || !name->listener);
	is_orphan = name->scope && !name->listener;
	mutex_unlock(&conduit_lock);
	return (is_called ? EPOLLIN | EPOLLRDNORM : 0) | (is_orphan ? EPOLLHUP : 0);
}

static void step_down(struct conduit_name *name)
{
	mutex_lock(&conduit_lock);
	name->has_standin = false;
	name->is_held = false;
	if (name->scope)
		conduit_name_refuse(name);
	conduit_name_settle(name);
	conduit_name_put(name);
	mutex_unlock(&conduit_lock);
}

static int standin_release(struct inode *inode, struct file *file)
{
	step_down(file->private_data);
	return 0;
}

static const struct file_operations standin_operations = {
	.owner = THIS_MODULE,
	.release = standin_release,
	.poll = standin_poll,
	.unlocked_ioctl = standin_ioctl,
};

int conduit_stand_in(const struct noxs_ioc_conduit *request)
{
	struct conduit_name *name = conduit_name_for(request);
	int result = 0;

	if (IS_ERR(name))
		return PTR_ERR(name);
	mutex_lock(&conduit_lock);
	if (name->has_standin) {
		conduit_name_put(name);
		result = -EADDRINUSE;
	} else {
		name->has_standin = true;
		name->is_held = true;
	}
	mutex_unlock(&conduit_lock);
	if (result)
		return result;
	result = anon_inode_getfd("[conduit-standin]", &standin_operations, name,
				  O_RDWR | O_CLOEXEC);
	if (result < 0)
		step_down(name);
	return result;
}
