// SPDX-License-Identifier: GPL-2.0-only
/*
 * Xen's notice of a domain's end has one taker. This is it, and it passes the
 * news to the back ends and to any number of processes.
 */
#include "backend.h"

#include <linux/slab.h>
#include <linux/timer.h>
#include <linux/uaccess.h>
#include <xen/events.h>
#include <xen/interface/sched.h>

#include "domain.h"
#include "hypercall.h"

#define DOMAINS DOMID_FIRST_RESERVED
#define WAIT_QUEUES 64

/* One bit for each domain id, so a slow reader loses nothing and costs no more memory. */
struct noxs_listener {
	struct list_head list;
	wait_queue_head_t wait;
	struct timer_list later;
	u8 mask;
	DECLARE_BITMAP(ended, DOMAINS);
};

static DEFINE_SPINLOCK(status_lock);
static u8 status[DOMAINS];
static LIST_HEAD(listeners);
static wait_queue_head_t waiters[WAIT_QUEUES];

/* Held from taking a notice until it has had its effect. */
static DEFINE_MUTEX(notice_lock);
static int notice_irq;

static void change_status(domid_t domid, u8 clear, u8 set)
{
	struct noxs_listener *listener;

	spin_lock(&status_lock);
	WRITE_ONCE(status[domid], (status[domid] & ~clear) | set);
	list_for_each_entry(listener, &listeners, list) {
		if (!(set & listener->mask))
			continue;
		set_bit(domid, listener->ended);
		/* A guest that has just got ready serves its first client first. */
		if (set == NOXS_STATUS_READY)
			timer_reduce(&listener->later, jiffies + 1);
		else
			wake_up_interruptible(&listener->wait);
	}
	spin_unlock(&status_lock);
	wake_up_interruptible(&waiters[domid % WAIT_QUEUES]);
}

void noxs_domain_begin(domid_t domid)
{
	change_status(domid, U8_MAX, 0);
}

void noxs_domain_set_ready(domid_t domid)
{
	if (!(READ_ONCE(status[domid]) & NOXS_STATUS_READY))
		change_status(domid, 0, NOXS_STATUS_READY);
}

void noxs_domain_forget_suspend(domid_t domid)
{
	change_status(domid, NOXS_STATUS_SUSPENDED, 0);
}

static void domain_ended(const struct noxs_ended *ended)
{
	const struct noxs_ioc_device all = { .domid = ended->domid };

	if ((ended->how & ~NOXS_ENDED_DESTROYED) == (NOXS_ENDED_SHUTDOWN | SHUTDOWN_suspend)) {
		change_status(ended->domid, 0,
			      NOXS_STATUS_SUSPENDED | (ended->how & NOXS_ENDED_DESTROYED));
	} else if (ended->how & NOXS_ENDED_SHUTDOWN) {
		/* A guest that says "ready" and powers off must be seen to do so in that order. */
		noxs_backend_catch_up(&(struct noxs_ioc_device){ all.domid, NOXS_DEVICE_SYSCTL });
		/* Its peers must hear of its end even if the domain is preserved. */
		noxs_backends_start_removal(
			&(struct noxs_ioc_device){ all.domid, NOXS_DEVICE_CONDUIT });
		change_status(ended->domid, NOXS_ENDED_REASON_MASK, ended->how);
	} else {
		change_status(ended->domid, 0, ended->how);
	}
	if (ended->how & NOXS_ENDED_DESTROYED)
		noxs_backends_start_removal(&all);
}

void noxs_domains_take_notices(void)
{
	struct noxs_op_ended batch;

	mutex_lock(&notice_lock);
	while (!noxs_hypercall(NOXS_OP_TAKE_ENDED, &batch)) {
		for (u32 i = 0; i < batch.count; i++)
			domain_ended(&batch.domains[i]);
		if (batch.count < NOXS_ENDED_BATCH)
			break;
	}
	mutex_unlock(&notice_lock);
}

static void take_notices(struct work_struct *work)
{
	noxs_domains_take_notices();
}
static DECLARE_WORK(notice_work, take_notices);

static irqreturn_t on_notice(int irq, void *data)
{
	schedule_work(&notice_work);
	return IRQ_HANDLED;
}

long noxs_domain_wait(domid_t domid, unsigned int mask, long timeout)
{
	long left = wait_event_interruptible_timeout(waiters[domid % WAIT_QUEUES],
						     READ_ONCE(status[domid]) & mask, timeout);

	/* The caller works out what is left of its time, so the call must not restart. */
	return left < 0 ? -EINTR : READ_ONCE(status[domid]);
}

static void wake_listener(struct timer_list *timer)
{
	wake_up_interruptible(&container_of(timer, struct noxs_listener, later)->wait);
}

struct noxs_listener *noxs_listener_new(u8 extra)
{
	struct noxs_listener *listener = kvzalloc(sizeof(*listener), GFP_KERNEL_ACCOUNT);

	if (!listener)
		return NULL;
	listener->mask = NOXS_ENDED_SHUTDOWN | NOXS_ENDED_DESTROYED | NOXS_STATUS_SUSPENDED | extra;
	init_waitqueue_head(&listener->wait);
	timer_setup(&listener->later, wake_listener, 0);
	spin_lock(&status_lock);
	list_add(&listener->list, &listeners);
	spin_unlock(&status_lock);
	return listener;
}

void noxs_listener_free(struct noxs_listener *listener)
{
	spin_lock(&status_lock);
	list_del(&listener->list);
	spin_unlock(&status_lock);
	timer_shutdown_sync(&listener->later);
	kvfree(listener);
}

static bool has_news(const struct noxs_listener *listener)
{
	return !bitmap_empty(listener->ended, DOMAINS);
}

static ssize_t copy_news(struct noxs_listener *listener, char __user *buffer, size_t size)
{
	unsigned long domid;
	size_t used = 0;

	for_each_set_bit(domid, listener->ended, DOMAINS) {
		struct noxs_ended ended = { .domid = domid };

		if (size - used < sizeof(ended))
			break;
		if (!test_and_clear_bit(domid, listener->ended))
			continue;
		ended.how = READ_ONCE(status[domid]);
		if (copy_to_user(buffer + used, &ended, sizeof(ended))) {
			set_bit(domid, listener->ended);
			return used ? (ssize_t)used : -EFAULT;
		}
		used += sizeof(ended);
	}
	return used;
}

ssize_t noxs_listener_read(struct noxs_listener *listener, char __user *buffer, size_t size,
			   bool block)
{
	ssize_t used;

	if (size < sizeof(struct noxs_ended))
		return -EINVAL;
	while (!(used = copy_news(listener, buffer, size))) {
		if (!block)
			return -EAGAIN;
		if (wait_event_interruptible(listener->wait, has_news(listener)))
			return -ERESTARTSYS;
	}
	return used;
}

__poll_t noxs_listener_poll(struct noxs_listener *listener, struct file *file, poll_table *table)
{
	poll_wait(file, &listener->wait, table);
	return has_news(listener) ? EPOLLIN | EPOLLRDNORM : 0;
}

int noxs_domains_init(void)
{
	for (int i = 0; i < WAIT_QUEUES; i++)
		init_waitqueue_head(&waiters[i]);
	notice_irq = bind_virq_to_irqhandler(NOXS_VIRQ_ENDED, 0, on_notice, 0, "noxs-ended", NULL);
	return min(notice_irq, 0);
}

void noxs_domains_exit(void)
{
	unbind_from_irqhandler(notice_irq, NULL);
	cancel_work_sync(&notice_work);
}
