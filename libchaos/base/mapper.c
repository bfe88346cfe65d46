// SPDX-License-Identifier: BSD-2-Clause
#include "base/mapper.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/sysmacros.h>

#include "base/cleanup.h"
#include "base/error.h"

#define SECTOR_SIZE 512
#define FIRST_LIST_SIZE 16384
/* libdevmapper's flags that keep every udev rule from a device, whose content is a guest's. */
#define NO_UDEV_RULES (0x6fU << 16)

struct request {
	struct dm_ioctl head;
	union {
		struct {
			struct dm_target_spec spec;
			char text[512];
		} target;
		struct {
			uint64_t sector;
			char text[64];
		} message;
		char new_name[DM_NAME_LEN];
	};
};

static int call(int control, unsigned long what, const char *name, struct request *request)
{
	struct dm_ioctl *head = &request->head;

	head->version[0] = DM_VERSION_MAJOR;
	head->data_size = head->data_size ?: sizeof(*request);
	head->data_start = sizeof(*head);
	head->event_nr = NO_UDEV_RULES;
	snprintf(head->name, sizeof(head->name), "%s", name);
	return ioctl(control, what, request);
}

int mapper_open(struct chaos_error *error)
{
	int control = open(MAPPER_CONTROL, O_RDWR | O_CLOEXEC);

	if (control < 0)
		return error_errno(error,
				   "cannot open " MAPPER_CONTROL " (is the dm-mod module loaded?)");
	return control;
}

int mapper_remove_at_last_close(int control, const char *name)
{
	return call(control, DM_DEV_REMOVE, name,
		    &(struct request){ .head.flags = DM_DEFERRED_REMOVE });
}

int mapper_cancel_removal(int control, const char *name)
{
	return mapper_send(control, name, "@cancel_deferred_remove");
}

int mapper_rename(int control, const char *name, const char *new_name)
{
	struct request request = { 0 };

	snprintf(request.new_name, sizeof(request.new_name), "%s", new_name);
	return call(control, DM_DEV_RENAME, name, &request);
}

int mapper_load(int control, const char *name, const struct mapper_target *target)
{
	struct request load = { .head.target_count = 1,
				.head.flags = target->is_read_only ? DM_READONLY_FLAG : 0,
				.target.spec.length = target->size / SECTOR_SIZE };
	struct request resume = { .head.flags = DM_SKIP_LOCKFS_FLAG | DM_NOFLUSH_FLAG };

	snprintf(load.target.spec.target_type, DM_MAX_TYPE_NAME, "%s", target->type);
	memcpy(load.target.text, target->text, sizeof(target->text));
	return call(control, DM_TABLE_LOAD, name, &load) ?:
		       call(control, DM_DEV_SUSPEND, name, &resume);
}

/* No name is used twice, so if it is still there after the open, that was of this device. */
int mapper_hold(int control, const char *name)
{
	struct request status = { 0 };
	cleanup_close int device = -1;
	char path[32];

	if (call(control, DM_DEV_STATUS, name, &status))
		return -1;
	snprintf(path, sizeof(path), "/dev/dm-%u", minor(status.head.dev));
	device = open(path, O_RDONLY | O_CLOEXEC);
	if (device < 0 || call(control, DM_DEV_STATUS, name, &(struct request){ 0 }))
		return -1;
	return take_fd(&device);
}

int mapper_create(int control, const char *name, const struct mapper_target *target)
{
	cleanup_close int device = -1;
	int cause;

	if (call(control, DM_DEV_CREATE, name, &(struct request){ 0 }))
		return -1;
	device = mapper_load(control, name, target) ?: mapper_hold(control, name);
	if (device >= 0 && !mapper_remove_at_last_close(control, name))
		return take_fd(&device);
	cause = errno;
	close_fd(&device);
	mapper_remove_at_last_close(control, name);
	errno = cause;
	return -1;
}

static int read_target(int control, const char *name, uint32_t flags, struct mapper_target *target)
{
	struct request request = { .head.flags = flags };

	if (call(control, DM_TABLE_STATUS, name, &request))
		return -1;
	target->size = request.target.spec.length * SECTOR_SIZE;
	snprintf(target->text, sizeof(target->text), "%.159s", request.target.text);
	return 0;
}

int mapper_read_table(int control, const char *name, struct mapper_target *target)
{
	return read_target(control, name, DM_STATUS_TABLE_FLAG, target);
}

int mapper_read_status(int control, const char *name, struct mapper_target *target)
{
	return read_target(control, name, DM_NOFLUSH_FLAG, target);
}

int mapper_send(int control, const char *name, const char *message)
{
	struct request request = { 0 };

	snprintf(request.message.text, sizeof(request.message.text), "%s", message);
	return call(control, DM_TARGET_MSG, name, &request);
}

static struct request *read_list(int control)
{
	for (size_t size = FIRST_LIST_SIZE;; size *= 4) {
		cleanup_free struct request *list = allocate(size, NULL);

		if (!list)
			return NULL;
		list->head.data_size = size;
		if (call(control, DM_LIST_DEVICES, "", list))
			return NULL;
		if (!(list->head.flags & DM_BUFFER_FULL_FLAG))
			return take_pointer(list);
	}
}

int mapper_list(int control, void (*function)(const char *name, bool has_had_event, void *context),
		void *context)
{
	cleanup_free struct request *list =
		call(control, DM_DEV_ARM_POLL, "", &(struct request){ 0 }) ? NULL :
									     read_list(control);
	const char *entry;

	if (!list)
		return -1;
	entry = (const char *)list + list->head.data_start;
	for (const struct dm_name_list *device = (const void *)entry; device->dev;
	     device = (const void *)(entry += device->next)) {
		/* Its count of events follows its name. */
		size_t end = offsetof(struct dm_name_list, name) + strlen(device->name) + 1;

		function(device->name, *(const uint32_t *)(entry + roundup(end, 8)), context);
		if (!device->next)
			break;
	}
	return 0;
}
