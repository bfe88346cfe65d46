// SPDX-License-Identifier: BSD-2-Clause
/*
 * xendevd: hotplug without scripts. It takes the kernel's uevents directly, so
 * it needs no udevd, and it never forks. A uevent is only a hint to look: what
 * to do is in the device's keys, so after a lost one it looks at every device.
 */
#include <errno.h>
#include <libudev.h>
#include <netlink/socket.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "hotplug.h"
#include "service.h"
#include "state/folders.h"

#define UEVENT_BUFFER_BYTES (8 * MIB)

static void scan(struct udev *udev, struct nl_sock *netlink)
{
	struct udev_enumerate *devices = udev_enumerate_new(udev);
	struct udev_list_entry *entry;

	if (!devices || udev_enumerate_add_match_subsystem(devices, NOXS_BUS) < 0 ||
	    udev_enumerate_scan_devices(devices) < 0) {
		service_log("cannot list the devices of the %s bus", NOXS_BUS);
	} else {
		udev_list_entry_foreach(entry, udev_enumerate_get_list_entry(devices))
			hotplug_handle(netlink, basename(udev_list_entry_get_name(entry)));
	}
	udev_enumerate_unref(devices);
}

static struct udev_monitor *open_monitor(struct udev *udev, struct chaos_error *error)
{
	struct udev_monitor *monitor = udev ? udev_monitor_new_from_netlink(udev, "kernel") : NULL;

	if (monitor &&
	    udev_monitor_filter_add_match_subsystem_devtype(monitor, NOXS_BUS, NULL) >= 0 &&
	    udev_monitor_enable_receiving(monitor) >= 0) {
		udev_monitor_set_receive_buffer_size(monitor, UEVENT_BUFFER_BYTES);
		return monitor;
	}
	error_errno(error, "cannot listen for uevents");
	udev_monitor_unref(monitor);
	return NULL;
}

static void serve(struct service *service, struct udev_monitor *monitor, struct nl_sock *netlink)
{
	struct pollfd sources[] = { { .fd = service->signals, .events = POLLIN },
				    { .fd = udev_monitor_get_fd(monitor), .events = POLLIN } };

	while (TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), -1)) > 0 &&
	       !sources[0].revents) {
		struct udev_device *device = udev_monitor_receive_device(monitor);

		if (device) {
			hotplug_handle(netlink, udev_device_get_sysname(device));
			udev_device_unref(device);
		} else if (errno == ENOBUFS) {
			service_log("uevents were lost; looking at every device");
			scan(udev_monitor_get_udev(monitor), netlink);
		}
	}
}

int main(int argc, char **argv)
{
	struct udev_monitor *monitor;
	struct chaos_error error;
	struct service service;
	struct nl_sock *netlink;
	struct udev *udev;
	int run;

	service_start(&service, argc, argv,
		      "Connects the vifs of guests to their bridges, and disks to their files.");
	signal(SIGIO, SIG_IGN); /* which breaking a lease would send */
	udev = udev_new();
	run = folders_open_run(RUN_FOLDER, &error);
	if (run < 0 || daemon_claim(run, "xendevd", &error) < 0)
		service_fail(&error);
	netlink = link_connect(&error);
	monitor = netlink ? open_monitor(udev, &error) : NULL;
	if (!monitor)
		service_fail(&error);

	scan(udev, netlink);
	service_ready(&service);
	serve(&service, monitor, netlink);

	udev_monitor_unref(monitor);
	nl_socket_free(netlink);
	udev_unref(udev);
	return EXIT_SUCCESS;
}
