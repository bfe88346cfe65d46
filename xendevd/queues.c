// SPDX-License-Identifier: BSD-2-Clause
/* The threads that look at devices, and the one that removes what they leave behind. */
#include "network.h"
#include "workers.h"

#define STOP_WAIT_MS 1000
/* After a failed sweep: Open vSwitch may be stopped, or start later than we do. */
#define RETRY_FIRST_MS 250
#define RETRY_MOST_MS 16000

struct device_job {
	struct job job;
	struct workers *queues; /* its store's */
	struct hotplug_task task;
};

static const struct hotplug_store *const stores[] = { &store_noxs, &store_xenstore };
static struct workers queues[COUNT_OF(stores)][QUEUES], sweeper;
static atomic_int retry_ms;
static atomic_bool is_stopping;

static void submit(struct device_job *device)
{
	if (device->task.queue == QUEUE_NONE ||
	    workers_submit(&device->queues[device->task.queue], &device->job))
		free(device);
}

static void serve_device(struct job *job)
{
	struct device_job *device = JOB_OWNER(job, struct device_job);

	device->task.queue = is_stopping ? QUEUE_NONE : hotplug_serve(&device->task);
	submit(device);
}

static void sweep(struct job *job)
{
	if (is_stopping || !(vbd_sweep() | route_sweep() | ovs_sweep()))
		return;
	workers_submit_at(&sweeper, job, monotonic_ms() + retry_ms);
	if (retry_ms < RETRY_MOST_MS)
		retry_ms *= 2;
}

static int start_one(struct workers *queue, void (*run)(struct job *job), struct chaos_error *error)
{
	*queue = (struct workers){ .run = run, .least = 1, .most = 1 };
	return workers_start(queue, error);
}

int queues_start(struct chaos_error *error)
{
	for (size_t store = 0; store < COUNT_OF(stores); store++)
		for (enum queue queue = 0; queue < QUEUES; queue++)
			if (start_one(&queues[store][queue], serve_device, error))
				return -1;
	return start_one(&sweeper, sweep, error) ?: xl_disks_start(error);
}

static void queue_like(const char *sysname, void *model)
{
	struct device_job wanted = *(struct device_job *)model, *device;

	if (!hotplug_choose(&wanted.task, sysname))
		return;
	device = malloc(sizeof(*device));
	if (!device) {
		service_log("%s: out of memory", sysname);
		return;
	}
	*device = wanted;
	submit(device);
}

void queue_device(const char *bus, const char *sysname)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++)
		if (!strcmp(bus, stores[i]->bus))
			queue_like(sysname, &(struct device_job){ .queues = queues[i],
								  .task.store = stores[i] });
}

static void queue_each(struct hotplug_task task)
{
	for (size_t i = 0; i < COUNT_OF(stores); i++) {
		struct device_job model = { .queues = queues[i], .task = task };
		char folder[HOTPLUG_PATH_SIZE];

		model.task.store = stores[i];
		snprintf(folder, sizeof(folder), "/sys/bus/%s/devices", stores[i]->bus);
		if (folder_visit(AT_FDCWD, folder, queue_like, &model) && errno != ENOENT)
			service_log("cannot list %s: %m", folder);
	}
}

void queue_rejoins(const char *bridge)
{
	struct hotplug_task task = { .is_rejoin = true };

	snprintf(task.bridge, sizeof(task.bridge), "%s", bridge);
	queue_each(task);
}

void queue_sweep(void)
{
	static struct job job;

	retry_ms = RETRY_FIRST_MS;
	workers_submit(&sweeper, &job);
}

void queue_everything(void)
{
	queue_each((struct hotplug_task){ 0 });
	folder_visit(AT_FDCWD, "/sys/bus/" XEN_BACKEND_BUS "/devices", xl_disks_check, NULL);
	queue_rejoins("");
	queue_sweep();
}

void queues_stop(void)
{
	int64_t deadline_ms = monotonic_ms() + STOP_WAIT_MS;

	is_stopping = true;
	for (size_t store = 0; store < COUNT_OF(stores); store++)
		for (enum queue queue = 0; queue < QUEUES; queue++)
			workers_stop(&queues[store][queue], deadline_ms);
}
