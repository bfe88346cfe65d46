// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a vif's queue needs and is slow to get: two threads, its memory, and pages to map grants at.
 * One of each is kept ready, and replaced once vifs have stopped coming. A vif that finds none
 * makes its own.
 */
#include "netback_glue.h"

#include <linux/kthread.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#undef pr_fmt
#include "xen-netback/common.h"

#define LULL_MS 20
/* One queue, with its two rings. */
#define RESERVED_PAGES (MAX_PENDING_REQS + 2)

/* The thread frees this. */
struct spare_thread {
	struct task_struct *task;
	struct completion started;
	int (*run)(void *data);
	void *data;
};

/* Only replace() fills these in, and whoever takes one leaves NULL. */
static struct spare_thread *threads[2];
static struct xenvif_queue *queue;
static struct page **pages;

static int await_use(void *context)
{
	struct spare_thread *spare = context;
	int (*run)(void *data);
	bool must_stop;
	void *data;

	complete(&spare->started);
	for (;;) {
		set_current_state(TASK_IDLE);
		must_stop = kthread_should_stop();
		run = smp_load_acquire(&spare->run);
		if (run || must_stop)
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	data = spare->data;
	kfree(spare);
	return run ? run(data) : 0;
}

static struct spare_thread *new_thread(void)
{
	struct spare_thread *spare = kzalloc(sizeof(*spare), GFP_KERNEL);

	if (!spare)
		return NULL;
	init_completion(&spare->started);
	/* It keeps this name, as a module cannot change the one that ps shows. */
	spare->task = kthread_run(await_use, spare, "noxs-vif");
	if (IS_ERR(spare->task)) {
		kfree(spare);
		return NULL;
	}
	/* One that is stopped before it starts would free nothing. */
	wait_for_completion(&spare->started);
	return spare;
}

static struct page **new_pages(void)
{
	struct page **array = kmalloc_array(RESERVED_PAGES, sizeof(*array), GFP_KERNEL);

	if (array && !gnttab_alloc_pages(RESERVED_PAGES, array))
		return array;
	kfree(array);
	return NULL;
}

static void replace(struct work_struct *work)
{
	for (int i = 0; i < ARRAY_SIZE(threads); i++)
		if (!READ_ONCE(threads[i]))
			smp_store_release(&threads[i], new_thread());
	if (!READ_ONCE(queue))
		smp_store_release(&queue, vzalloc(sizeof(*queue)));
	if (!READ_ONCE(pages))
		smp_store_release(&pages, new_pages());
}
static DECLARE_DELAYED_WORK(replace_work, replace);

static void replace_later(void)
{
	mod_delayed_work(system_unbound_wq, &replace_work, msecs_to_jiffies(LULL_MS));
}

struct task_struct *noxs_netback_thread(int (*run)(void *data), void *data, const char *format, ...)
{
	struct spare_thread *spare = xchg(&threads[0], NULL) ?: xchg(&threads[1], NULL);
	struct task_struct *task;
	va_list arguments;
	char name[64];

	if (!spare) {
		va_start(arguments, format);
		vsnprintf(name, sizeof(name), format, arguments);
		va_end(arguments);
		return kthread_run(run, data, "%s", name);
	}
	task = spare->task;
	spare->data = data;
	smp_store_release(&spare->run, run);
	wake_up_process(task);
	return task;
}

/* The threads are taken just after this. */
void *noxs_netback_queues(unsigned long size)
{
	replace_later();
	return (size == sizeof(*queue) ? xchg(&queue, NULL) : NULL) ?: vzalloc(size);
}

void noxs_netback_reserve_pages(struct xenbus_device *dev)
{
	struct page **array;

	if (noxs_pages_are_reserved(dev))
		return;
	replace_later();
	array = xchg(&pages, NULL) ?: new_pages();
	if (array)
		noxs_pages_reserve(dev, RESERVED_PAGES, array);
}

/* Each vif holds the module, so there is none left. */
void noxs_netback_unregister(struct xenbus_driver *driver)
{
	xenbus_unregister_driver(driver);
	cancel_delayed_work_sync(&replace_work);
	for (int i = 0; i < ARRAY_SIZE(threads); i++)
		if (threads[i])
			kthread_stop(threads[i]->task);
	vfree(queue);
	if (pages)
		gnttab_free_pages(RESERVED_PAGES, pages);
	kfree(pages);
}
