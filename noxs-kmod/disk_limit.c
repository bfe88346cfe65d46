// SPDX-License-Identifier: GPL-2.0-only
/*
 * dm-chaos-limit: a device-mapper target that passes only so many requests and bytes a second. Its
 * table is "DEVICE IOPS BPS", where 0 is no limit. It needs neither noxs nor Xen.
 *
 * cgroups cannot do this for a guest. blkback starts new threads whenever the guest reconnects,
 * they start in the root cgroup, and that has no limits.
 */
#include <linux/bio.h>
#include <linux/device-mapper.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

/* How much of its rates an idle disk saves up. */
#define BURST_NS (100 * NSEC_PER_MSEC)
/* How often the queue is searched for requests that nobody waits for. */
#define SEARCH_JIFFIES msecs_to_jiffies(20)

struct rate {
	u32 per_second;
	ktime_t paid_until; /* all that has passed is within the rate from then on */
};

struct limit {
	struct dm_dev *dev;
	struct delayed_work work;
	unsigned long next_search;
	spinlock_t lock; /* the rest */
	struct rate requests, bytes;
	struct bio_list waiting;
};

static struct workqueue_struct *queue;

static void charge(struct rate *rate, u32 amount, ktime_t now)
{
	if (rate->per_second)
		rate->paid_until = max(rate->paid_until, now - BURST_NS) +
				   div_u64((u64)amount * NSEC_PER_SEC, rate->per_second);
}

static ktime_t next_turn(const struct limit *limit)
{
	return max(limit->requests.paid_until, limit->bytes.paid_until);
}

/* A request pays after it has passed, so that a large one does not wait on an idle disk. */
static bool admit(struct limit *limit, struct bio *bio)
{
	ktime_t now = ktime_get();

	if (next_turn(limit) > now)
		return false;
	charge(&limit->requests, 1, now);
	charge(&limit->bytes, bio_has_data(bio) ? bio->bi_iter.bi_size : 0, now);
	return true;
}

/* Of a request that waits: the kernel thread that sent it, or NULL. */
static struct task_struct **sender_of(struct bio *bio)
{
	return dm_per_bio_data(bio, sizeof(struct task_struct *));
}

/*
 * blkback stops its threads when the guest disconnects or ends. Their requests could then hold
 * the disk for hours, and one that a thread waits for would hold xenwatch. So they fail.
 */
static bool is_abandoned(struct bio *bio)
{
	struct task_struct *sender = *sender_of(bio);

	/* kthread_stop() shows as a signal. */
	return sender && (signal_pending(sender) || (READ_ONCE(sender->flags) & PF_EXITING));
}

static void take_abandoned(struct limit *limit, struct bio_list *abandoned)
{
	struct bio *bio, *next = bio_list_get(&limit->waiting);

	while ((bio = next)) {
		next = bio->bi_next;
		bio_list_add(is_abandoned(bio) ? abandoned : &limit->waiting, bio);
	}
	limit->next_search = jiffies + SEARCH_JIFFIES;
}

static void finish_all(struct bio_list *list, void (*finish)(struct bio *bio))
{
	struct bio *bio;

	while ((bio = bio_list_pop(list))) {
		if (*sender_of(bio))
			put_task_struct(*sender_of(bio));
		finish(bio);
	}
}

static void come_back(struct limit *limit)
{
	s64 wait_ns = max_t(s64, next_turn(limit) - ktime_get(), 0);

	queue_delayed_work(queue, &limit->work, min(nsecs_to_jiffies(wait_ns) + 1, SEARCH_JIFFIES));
}

static void serve_waiting(struct work_struct *work)
{
	struct limit *limit = container_of(work, struct limit, work.work);
	struct bio_list due = BIO_EMPTY_LIST, abandoned = BIO_EMPTY_LIST;

	spin_lock(&limit->lock);
	if (!time_in_range_open(jiffies, limit->next_search - SEARCH_JIFFIES, limit->next_search))
		take_abandoned(limit, &abandoned);
	while (!bio_list_empty(&limit->waiting) && admit(limit, bio_list_peek(&limit->waiting)))
		bio_list_add(&due, bio_list_pop(&limit->waiting));
	if (!bio_list_empty(&limit->waiting))
		come_back(limit);
	spin_unlock(&limit->lock);
	finish_all(&abandoned, bio_io_error);
	finish_all(&due, submit_bio_noacct);
}

static int limit_map(struct dm_target *target, struct bio *bio)
{
	bool is_kthread = (current->flags & (PF_KTHREAD | PF_WQ_WORKER)) == PF_KTHREAD;
	struct limit *limit = target->private;
	bool must_wait;

	bio_set_dev(bio, limit->dev->bdev);
	bio->bi_iter.bi_sector = dm_target_offset(target, bio->bi_iter.bi_sector);

	spin_lock(&limit->lock);
	must_wait = !bio_list_empty(&limit->waiting) || !admit(limit, bio);
	if (must_wait) {
		*sender_of(bio) = is_kthread ? get_task_struct(current) : NULL;
		bio_list_add(&limit->waiting, bio);
		come_back(limit);
	}
	spin_unlock(&limit->lock);
	return must_wait ? DM_MAPIO_SUBMITTED : DM_MAPIO_REMAPPED;
}

static int limit_create(struct dm_target *target, unsigned int count, char **words)
{
	struct limit *limit __free(kfree) = kzalloc(sizeof(*limit), GFP_KERNEL);
	int err;

	if (!limit)
		return -ENOMEM;
	if (count != 3 || kstrtou32(words[1], 10, &limit->requests.per_second) ||
	    kstrtou32(words[2], 10, &limit->bytes.per_second)) {
		target->error = "The table must be DEVICE IOPS BPS";
		return -EINVAL;
	}
	err = dm_get_device(target, words[0], dm_table_get_mode(target->table), &limit->dev);
	if (err) {
		target->error = "Cannot open the device";
		return err;
	}
	spin_lock_init(&limit->lock);
	INIT_DELAYED_WORK(&limit->work, serve_waiting);
	target->per_io_data_size = sizeof(struct task_struct *);
	target->num_flush_bios = 1;
	target->num_discard_bios = 1;
	target->num_secure_erase_bios = 1;
	target->private = no_free_ptr(limit);
	return 0;
}

static void limit_destroy(struct dm_target *target)
{
	struct limit *limit = target->private;

	cancel_delayed_work_sync(&limit->work);
	dm_put_device(target, limit->dev);
	kfree(limit);
}

static void limit_status(struct dm_target *target, status_type_t type, unsigned int flags,
			 char *text, unsigned int size)
{
	const struct limit *limit = target->private;

	*text = '\0';
	if (type == STATUSTYPE_TABLE)
		snprintf(text, size, "%s %u %u", limit->dev->name, limit->requests.per_second,
			 limit->bytes.per_second);
}

static int limit_iterate(struct dm_target *target, iterate_devices_callout_fn visit, void *data)
{
	const struct limit *limit = target->private;

	return visit(target, limit->dev, 0, target->len, data);
}

static struct target_type limit_target = {
	.name = "chaos-limit",
	.version = { 1, 0, 0 },
	.module = THIS_MODULE,
	.ctr = limit_create,
	.dtr = limit_destroy,
	.map = limit_map,
	.status = limit_status,
	.iterate_devices = limit_iterate,
};

static int __init limit_init(void)
{
	int err;

	queue = alloc_workqueue("dm-chaos-limit", WQ_MEM_RECLAIM | WQ_UNBOUND, 0);
	if (!queue)
		return -ENOMEM;
	err = dm_register_target(&limit_target);
	if (err)
		destroy_workqueue(queue);
	return err;
}

static void __exit limit_exit(void)
{
	dm_unregister_target(&limit_target);
	destroy_workqueue(queue);
}

module_init(limit_init);
module_exit(limit_exit);
MODULE_DESCRIPTION("Limits on the requests and bytes a second of a Xen guest's disk");
MODULE_LICENSE("GPL");
