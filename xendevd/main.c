// SPDX-License-Identifier: BSD-2-Clause
/*
 * xendevd: hotplug without scripts. It takes the kernel's uevents directly, so
 * it needs no udevd, and it never forks. A uevent is only a hint to look: what
 * to do is in the device's keys, so after a lost one it looks at every device.
 */
#include <libudev.h>

#include "disk.h"
#include "network.h"
#include "nft.h"
#include "state/folders.h"

#define UEVENT_BUFFER_BYTES (8 * MIB)

static struct udev_monitor *open_monitor(struct udev *udev, struct chaos_error *error)
{
	struct udev_monitor *monitor = udev ? udev_monitor_new_from_netlink(udev, "kernel") : NULL;

	if (monitor && udev_monitor_enable_receiving(monitor) >= 0) {
		udev_monitor_set_receive_buffer_size(monitor, UEVENT_BUFFER_BYTES);
		return monitor;
	}
	error_errno(error, "cannot listen for uevents");
	udev_monitor_unref(monitor);
	return NULL;
}

/* Nothing marks a bridge of Open vSwitch. */
static bool may_be_a_bridge(struct udev_device *device, const char *path)
{
	const char *type = udev_device_get_devtype(device);

	if (type && !strcmp(type, "bridge"))
		return true;
	return strstr(path, "/virtual/") && !access("/sys/class/net/ovs-system", F_OK);
}

/* A vif's port or proxy entry, or the claim on a guest's block device. */
static bool leaves_something_behind(const char *bus, const char *path)
{
	return (!strcmp(bus, "net") && strstr(path, "/vif-")) ||
	       ((!strcmp(bus, XEN_BACKEND_BUS) || limits_may_exist()) && strstr(path, "/vbd-"));
}

static void take_uevent(struct udev_device *device)
{
	const char *bus = udev_device_get_subsystem(device);
	const char *action = udev_device_get_action(device);
	const char *path = udev_device_get_devpath(device);

	if (!bus || !action || !path)
		return;
	if (!strcmp(bus, "net") && strstr(path, "/vif-"))
		neighbours_note_vifs(!strcmp(action, "add") - !strcmp(action, "remove"));
	/* At once, as the next plug may have the same address or port. */
	if (!strcmp(action, "remove") && !strcmp(bus, "net"))
		managed_leave((int)strtol(udev_device_get_property_value(device, "IFINDEX") ?: "",
					  NULL, 10),
			      NULL);
	/* netback says "online" once its interface is there. */
	if (!strcmp(action, "change") || !strcmp(action, "online"))
		queue_device(bus, basename(path));
	else if (!strcmp(action, "add") && !strcmp(bus, XEN_BACKEND_BUS))
		xl_disks_check(basename(path), NULL);
	else if (!strcmp(action, "remove") && leaves_something_behind(bus, path))
		queue_sweep();
	else if ((!strcmp(action, "add") || !strcmp(action, "move")) && !strcmp(bus, "net") &&
		 may_be_a_bridge(device, path))
		queue_rejoins(basename(path));
}

static void look_at_everything(void)
{
	managed_check_all();
	bridges_check_all();
	neighbours_count_vifs();
	queue_everything();
}

static int on_uevent(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		     void *monitor)
{
	struct udev_device *device = udev_monitor_receive_device(monitor);

	if (device) {
		take_uevent(device);
		udev_device_unref(device);
	} else if (errno == ENOBUFS) {
		service_log("uevents were lost; looking at every device");
		look_at_everything();
	}
	return 0;
}

static void reload(UNUSED void *context)
{
	log_line(LOG_INFO, "reloading: looking at every device");
	look_at_everything();
}

int main(int argc, char **argv)
{
	struct service service = { .reload = reload };
	struct udev *udev = udev_new();
	struct udev_monitor *monitor;
	struct chaos_error error;
	int run;

	service_start(&service, argc, argv,
		      "Connects the vifs of guests to their networks, and disks to their files.");
	run = folders_open_run(RUN_FOLDER, &error);
	if (run < 0 || daemon_claim(run, "xendevd", &error) < 0)
		service_fail(&error);
	containers_recover(run);
	layers_start();
	monitor = open_monitor(udev, &error);
	nft_watch_prepare(service.loop);
	if (!monitor || queues_start(&error) || managed_start(service.loop, &error) ||
	    bridges_start(run, &error) ||
	    !event_loop_watch(service.loop, udev_monitor_get_fd(monitor), on_uevent, monitor,
			      &error))
		service_fail(&error);

	look_at_everything();
	service_run(&service);
	queues_stop();
	udev_monitor_unref(monitor);
	udev_unref(udev);
	/* A thread may still be inside a library, whose destructors must then not run. */
	_exit(EXIT_SUCCESS);
}
