// SPDX-License-Identifier: BSD-2-Clause
#include "volumes.h"

#include <linux/magic.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "calls.h"
#include "disks.h"
#include "vm.h"

/* Each side sees the other's writes at once, and a file can still be mapped. */
#define SHARE_OPTIONS "trans=xen,version=9p2000.L,access=client,cache=mmap,directio,msize=131072"
#define FLUSH_MS 5000

DEFINE_CLEANUP(free_image_at, struct chaos_image, chaos_image_free)

typedef int maker(uint32_t number, const char *source, struct chaos_error *error);

struct volume {
	struct volume *next;
	maker *make;
	char *source;
	uint32_t number;
};

static atomic_bool has_kept_disk;

static int provide(maker *make, const char *source, struct chaos_error *error)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct volume *volumes;
	struct volume *volume;
	uint32_t number;

	guard(&lock);
	for (volume = volumes; volume; volume = volume->next)
		if (volume->make == make && !strcmp(volume->source, source))
			return volume->number;
	number = calls_next_number();
	if (make(number, source, error))
		return -1;
	volume = need(allocate(sizeof(*volume), NULL));
	*volume = (struct volume){ volumes, make, text_new("%s", source), number };
	volumes = volume;
	return number;
}

static int mount_in_guest(uint32_t number, const char *source, const char *type, bool is_writable,
			  const char *options, struct chaos_error *error)
{
	return guest_tell("mount", number,
			  OBJECT(TEXT("source", source), TEXT("type", type),
				 FLAG("writable", is_writable), TEXT("options", options)),
			  error);
}

static int make_image(uint32_t number, const char *name, struct chaos_error *error)
{
	cleanup(free_image_at) struct chaos_image *image =
		chaos_image_find(vm_host(NULL), name, error);
	struct short_text device;

	if (!image || disk_attach(chaos_image_file(image), false, &device, error))
		return -1;
	return mount_in_guest(number, device.text, "erofs", false, "", error);
}

int volume_of_image(const char *name, struct chaos_error *error)
{
	return provide(make_image, name, error);
}

static int make_share(uint32_t number, const char *path, bool is_writable,
		      struct chaos_error *error)
{
	const struct short_text tag = short_text("volume.%u", number);

	return chaos_guest_add_directory(vm_guest(), tag.text, path, is_writable ? CHAOS_DIRECTORY_WRITABLE : 0, error) ?:
		       mount_in_guest(number, tag.text, "9p", is_writable, SHARE_OPTIONS, error);
}

static int make_writable_share(uint32_t number, const char *path, struct chaos_error *error)
{
	return make_share(number, path, true, error);
}

static int make_read_only_share(uint32_t number, const char *path, struct chaos_error *error)
{
	return make_share(number, path, false, error);
}

int volume_of_share(const char *path, bool is_writable, struct chaos_error *error)
{
	return provide(is_writable ? make_writable_share : make_read_only_share, path, error);
}

/* The pod's next guest finds it again. */
static int make_kept_disk(uint32_t number, const char *folder, const struct stat *status,
			  struct chaos_error *error)
{
	cleanup_free char *path = text_new(DISK_FILE, folder);
	struct short_text device;

	if (disk_make(path, true, error) || disk_attach(path, true, &device, error))
		return -1;
	has_kept_disk = true;
	return guest_tell("mount-kept", number,
			  OBJECT(TEXT("source", device.text), NUMBER("uid", status->st_uid),
				 NUMBER("gid", status->st_gid),
				 NUMBER("mode", status->st_mode & ALLPERMS)),
			  error);
}

void volumes_flush(void)
{
	if (has_kept_disk)
		json_object_put(guest_ask("flush", 0, NULL, FLUSH_MS, NULL));
}

static int make_scratch(uint32_t number, const char *path, struct chaos_error *error)
{
	cleanup_free char *above = text_new("%s/..", path);
	struct stat status, parent;
	struct statfs system;

	if (stat(path, &status) || stat(above, &parent) || statfs(path, &system))
		return error_errno(error, "cannot read %.300s", path);
	if (system.f_type != TMPFS_MAGIC || status.st_dev == parent.st_dev)
		return make_kept_disk(number, path, &status, error);
	return mount_in_guest(number, "tmpfs", "tmpfs", true,
			      formatted("size=%ju,nr_inodes=0,mode=%o,uid=%u,gid=%u",
					(uintmax_t)system.f_blocks * system.f_bsize,
					status.st_mode & ALLPERMS, status.st_uid, status.st_gid),
			      error);
}

int volume_of_scratch(const char *path, struct chaos_error *error)
{
	return provide(make_scratch, path, error);
}

int volume_of_copy(const char *path, struct chaos_error *error)
{
	return provide(copy_start, path, error);
}
