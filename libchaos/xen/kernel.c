// SPDX-License-Identifier: BSD-2-Clause
#include "xen/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "state/baked_store.h"
#include "base/error.h"
#include "base/system.h"
#include "xen/domain.h"
#include "xen/loader.h"

/* Of the images that nothing holds, this many are kept. */
#define IDLE_IMAGES_MAX 16
#define IDLE_BYTES_MAX (128 * MIB)

/* One of an image's two files, as messages name it. */
struct source {
	const char *role;
	const char *path;
	int fd;
	uint64_t limit_mib;
};

static int open_file(int *fd, const char *role, const char *path, struct chaos_error *error)
{
	/* O_NONBLOCK, or a FIFO would hang here instead of being refused. */
	*fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1;
	if (path && *fd < 0)
		return error_errno(error, "cannot open %s \"%.400s\"", role, path);
	return 0;
}

int image_files_open(struct image_files *files, const struct chaos_config *config,
		     struct chaos_error *error)
{
	files->kernel = config->baked ? shelf_hold(config->baked, error) : -1;
	files->ramdisk = -1;
	if (config->baked) {
		if (files->kernel >= 0 &&
		    !open_file(&files->ramdisk, "userdata", config->userdata, error))
			return 0;
	} else if (!open_file(&files->kernel, "kernel", config->kernel, error) &&
		   !open_file(&files->ramdisk, "ramdisk", config->ramdisk, error)) {
		return 0;
	}
	image_files_close(files);
	return -1;
}

void image_files_close(struct image_files *files)
{
	close_fd(&files->kernel);
	close_fd(&files->ramdisk);
}

static struct file_identity identity_of(const struct stat *status)
{
	return (struct file_identity){ status->st_dev, status->st_ino, status->st_size,
				       status->st_mtim, status->st_ctim };
}

static int identify(struct file_identity *identity, const struct source *source,
		    struct chaos_error *error)
{
	struct stat status;

	memset(identity, 0, sizeof(*identity));
	if (!source->path)
		return 0;
	if (fstat(source->fd, &status))
		return error_errno(error, "cannot read %s \"%.400s\"", source->role, source->path);
	if (!S_ISREG(status.st_mode) || !status.st_size)
		return error_set(error, CHAOS_ERROR_INVALID, "%s \"%.400s\" is %s", source->role,
				 source->path, S_ISREG(status.st_mode) ? "empty" : "not a file");
	if ((uint64_t)status.st_size > source->limit_mib * MIB)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "%s \"%.400s\" is larger than the limit of %lu MiB", source->role,
				 source->path, source->limit_mib);
	*identity = identity_of(&status);
	return 0;
}

static bool same_file(const struct file_identity *a, const struct file_identity *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* A file that has only been removed, or had another put in its place, still has its bytes. */
static bool is_unchanged(int fd, const struct file_identity *before)
{
	struct file_identity now;
	struct stat status;

	if (fstat(fd, &status))
		return false;
	now = identity_of(&status);
	if (!status.st_nlink)
		now.changed = before->changed;
	return same_file(&now, before);
}

bool image_is_stale(const struct image *image)
{
	return image->ramdisk >= 0 && !is_unchanged(image->ramdisk, &image->ramdisk_identity);
}

int image_read_ramdisk(const struct image *image, void *buffer, struct chaos_error *error)
{
	ssize_t size = read_fully(image->ramdisk, buffer, image->ramdisk_identity.size, 0);

	if (size < 0)
		return error_errno(error, "cannot read the ramdisk");
	if (size != image->ramdisk_identity.size || image_is_stale(image))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "the ramdisk changed while it was being read");
	return 0;
}

static int load_kernel(struct chaos_host *host, struct image *image, const struct source *source,
		       struct chaos_error *error)
{
	int result;

	/* libxenguest would blame the kernel. */
	if (domain_check_type(host, image->type, error))
		return -1;
	result = snapshot_of_file(&image->kernel, source->fd, image->kernel_identity.size);
	if (result && errno != ENODATA)
		return error_errno(error, "cannot read kernel \"%.400s\"", source->path);
	if (result || !is_unchanged(source->fd, &image->kernel_identity))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "kernel \"%.400s\" changed while it was being read", source->path);
	pthread_mutex_lock(&host->unpack_lock);
	result = loader_examine(host, image, source->path, error);
	pthread_mutex_unlock(&host->unpack_lock);
	return result;
}

/* These three need the lock. */

static void forget(struct chaos_host *host, struct image *image)
{
	TAILQ_REMOVE(&host->images, image, link);
	snapshot_free(&image->kernel);
	close_fd(&image->ramdisk);
	free(image);
}

static struct image *find(struct chaos_host *host, const struct image *wanted)
{
	struct image *image;

	TAILQ_FOREACH(image, &host->images, link) {
		if (image->type == wanted->type &&
		    same_file(&image->kernel_identity, &wanted->kernel_identity) &&
		    same_file(&image->ramdisk_identity, &wanted->ramdisk_identity))
			break;
	}
	return image;
}

/* It drops the lock meanwhile. Others who want this image wait, and read nothing themselves. */
static struct image *load(struct chaos_host *host, const struct image *wanted,
			  const struct source *kernel, struct chaos_error *error)
{
	struct image *image = malloc(sizeof(*image));
	int result;

	if (!image) {
		error_no_memory(error);
		return NULL;
	}
	*image = *wanted;
	image->is_loading = true;
	TAILQ_INSERT_HEAD(&host->images, image, link);
	pthread_mutex_unlock(&host->images_lock);
	result = load_kernel(host, image, kernel, error);
	pthread_mutex_lock(&host->images_lock);
	image->is_loading = false;
	pthread_cond_broadcast(&host->image_loaded);
	if (!result)
		return image;
	forget(host, image);
	return NULL;
}

static struct image *hold(struct chaos_host *host, const struct image *wanted,
			  const struct source *kernel, const struct source *ramdisk,
			  struct chaos_error *error)
{
	struct image *image;

	pthread_mutex_lock(&host->images_lock);
	while ((image = find(host, wanted)) && image->is_loading)
		pthread_cond_wait(&host->image_loaded, &host->images_lock);
	if (!image)
		image = load(host, wanted, kernel, error);
	if (image && ramdisk->path && image->ramdisk < 0) {
		image->ramdisk = fcntl(ramdisk->fd, F_DUPFD_CLOEXEC, 0);
		if (image->ramdisk < 0) {
			error_errno(error, "cannot read ramdisk \"%.400s\"", ramdisk->path);
			image = NULL;
		}
	}
	if (image) {
		TAILQ_REMOVE(&host->images, image, link);
		TAILQ_INSERT_HEAD(&host->images, image, link);
		image->holders++;
	}
	pthread_mutex_unlock(&host->images_lock);
	return image;
}

static int check_fit(const struct image *image, const struct chaos_config *config,
		     struct chaos_error *error)
{
	uint64_t end = image->kernel_end + image->ramdisk_identity.size;

	if (end < config->memory_mib * MIB)
		return 0;
	return error_set(error, CHAOS_ERROR_INVALID,
			 "%u MiB of memory is too little: loading the kernel%s takes %llu MiB",
			 config->memory_mib, config->ramdisk ? " and the ramdisk" : "",
			 end / MIB + 1);
}

struct image *image_get(struct chaos_host *host, const struct image_files *files,
			const struct chaos_config *config, struct chaos_error *error)
{
	const struct source kernel = { "kernel", config->kernel, files->kernel,
				       IMAGE_KERNEL_MAX_MIB };
	const struct source ramdisk = { "ramdisk", config->ramdisk, files->ramdisk,
					IMAGE_RAMDISK_MAX_MIB };
	struct image wanted = { .type = config->type, .ramdisk = -1 }, *image;

	/* The first check_fit() spares reading the kernel if the ramdisk could never fit. */
	if (identify(&wanted.kernel_identity, &kernel, error) ||
	    identify(&wanted.ramdisk_identity, &ramdisk, error) ||
	    check_fit(&wanted, config, error))
		return NULL;
	image = hold(host, &wanted, &kernel, &ramdisk, error);
	if (image && check_fit(image, config, error)) {
		image_release(host, image);
		return NULL;
	}
	return image;
}

struct image *image_hold(struct chaos_host *host, struct image *image)
{
	if (!image)
		return NULL;
	pthread_mutex_lock(&host->images_lock);
	image->holders++;
	pthread_mutex_unlock(&host->images_lock);
	return image;
}

/* Keep the latest idle images that fit the limits. */
static void trim(struct chaos_host *host, unsigned int count)
{
	uint64_t room = IDLE_BYTES_MAX;

	for (struct image *image = TAILQ_FIRST(&host->images), *next; image; image = next) {
		next = TAILQ_NEXT(image, link);
		if (image->holders || image->is_loading)
			continue;
		if (count && image->kernel.size <= room) {
			count--;
			room -= image->kernel.size;
		} else {
			forget(host, image);
		}
	}
}

void image_release(struct chaos_host *host, struct image *image)
{
	if (!image)
		return;
	pthread_mutex_lock(&host->images_lock);
	if (!--image->holders) {
		close_fd(&image->ramdisk);
		trim(host, IDLE_IMAGES_MAX);
	}
	pthread_mutex_unlock(&host->images_lock);
}

void image_forget_all(struct chaos_host *host)
{
	trim(host, 0);
}
