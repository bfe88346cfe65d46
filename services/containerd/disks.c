// SPDX-License-Identifier: BSD-2-Clause
#include "disks.h"

#include <libgen.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "base/ext4.h"
#include "vm.h"

#define DEVICES "/dev/"
#define LEAST_MIB (64 * 1024UL)
#define LETTERS 26
/* The image chaos-pod and its layer come before. */
#define FIRST_INDEX 2

static uint64_t size_mib(void)
{
	cleanup_config struct chaos_config *config = chaos_guest_config(vm_guest(), NULL);

	return MAX(LEAST_MIB, config ? chaos_config_get_number(config, "layer_size", 0) : 0);
}

/* The journal counts as the pod's use. */
int disk_make(const char *path, bool has_journal, struct chaos_error *error)
{
	const char *const options[EXT4_OPTIONS] = { has_journal ? "-Jsize=4" : "-O^has_journal",
						    "-O^orphan_file" };
	cleanup_free char *folder = text_new("%s", path);
	cleanup_close int file = -1;

	if (!access(path, F_OK))
		return 0;
	file = open(dirname(folder), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (file < 0 || ftruncate(file, size_mib() * MIB))
		return error_errno(error, "cannot make %.300s", path);
	if (ext4_format(file, options, error))
		return -1;
	if (link_open_file(file, AT_FDCWD, path))
		return error_errno(error, "cannot make %.300s", path);
	return 0;
}

/* xvdz is followed by xvdaa. */
static struct short_text device_of(unsigned int index)
{
	const struct short_text head =
		index < LETTERS ? short_text(DEVICES "xvd") : device_of(index / LETTERS - 1);

	return short_text("%s%c", head.text, 'a' + index % LETTERS);
}

/* No name comes twice, so the guest never opens one that is going. */
int disk_attach(const char *path, bool is_writable, struct short_text *device,
		struct chaos_error *error)
{
	static atomic_uint next = FIRST_INDEX;
	const struct short_text name = device_of(next++);
	cleanup_free char *spec =
		text_new("vdev=%s,access=%s,target=%s", name.text + strlen(DEVICES),
			 is_writable ? "rw" : "ro", path);

	if (chaos_device_attach(vm_guest(), CHAOS_DEVICE_DISK, spec, error) < 0)
		return -1;
	*device = name;
	return 0;
}

void disk_detach(const struct short_text *device)
{
	const char *name = device->text + strlen(DEVICES);

	if (chaos_device_detach(vm_guest(), CHAOS_DEVICE_DISK, name, 0, NULL))
		chaos_device_detach(vm_guest(), CHAOS_DEVICE_DISK, name, CHAOS_DETACH_FORCE, NULL);
}
