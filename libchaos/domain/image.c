// SPDX-License-Identifier: BSD-2-Clause
#include "domain/image.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "baked/shelf.h"
#include "base/error.h"
#include "base/system.h"
#include "domain/loader.h"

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
	*identity = (struct file_identity){ status.st_dev, status.st_ino, status.st_size,
					    status.st_mtim, status.st_ctim };
	return 0;
}

static bool same_file(const struct file_identity *a, const struct file_identity *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* A copy and not a mapping, which would fault if the file were cut short later. */
static int read_part(struct image_part *part, const struct source *source,
		     struct chaos_error *error)
{
	struct file_identity after;
	ssize_t size;

	if (!source->path)
		return 0;
	part->size = part->identity.size;
	part->bytes = malloc(part->size);
	if (!part->bytes)
		return error_no_memory(error);
	size = read_fully(source->fd, part->bytes, part->size, 0);
	if (size < 0)
		return error_errno(error, "cannot read %s \"%.400s\"", source->role, source->path);
	if (identify(&after, source, error))
		return -1;
	if ((size_t)size != part->size || !same_file(&after, &part->identity))
		return error_set(error, CHAOS_ERROR_INVALID,
				 "%s \"%.400s\" changed while it was being read", source->role,
				 source->path);
	return 0;
}

static void free_image(struct image *image)
{
	free(image->kernel.bytes);
	free(image->ramdisk.bytes);
	free(image);
}

/* Hold the cached twin of `wanted`. If there is none, `fresh` becomes it, unless that is NULL. */
static struct image *hold_cached(struct chaos_host *host, const struct image *wanted,
				 struct image *fresh)
{
	struct image *image;

	pthread_mutex_lock(&host->images_lock);
	TAILQ_FOREACH(image, &host->images, link) {
		if (image->type == wanted->type &&
		    same_file(&image->kernel.identity, &wanted->kernel.identity) &&
		    same_file(&image->ramdisk.identity, &wanted->ramdisk.identity))
			break;
	}
	if (image)
		TAILQ_REMOVE(&host->images, image, link);
	else
		image = fresh;
	if (image) {
		TAILQ_INSERT_HEAD(&host->images, image, link);
		image->holders++;
	}
	pthread_mutex_unlock(&host->images_lock);
	return image;
}

static struct image *load(struct chaos_host *host, const struct image *wanted,
			  const struct source *kernel, const struct source *ramdisk,
			  struct chaos_error *error)
{
	struct image *fresh = malloc(sizeof(*fresh)), *image = NULL;

	if (!fresh) {
		error_no_memory(error);
		return NULL;
	}
	*fresh = *wanted;
	if (!read_part(&fresh->kernel, kernel, error) &&
	    !loader_examine(host, fresh, kernel->path, error) &&
	    !read_part(&fresh->ramdisk, ramdisk, error))
		image = hold_cached(host, wanted, fresh);
	if (image != fresh)
		free_image(fresh);
	return image;
}

static int check_fit(const struct image *image, const struct chaos_config *config,
		     struct chaos_error *error)
{
	uint64_t end = image->kernel_end + image->ramdisk.identity.size;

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
	struct image wanted = { .type = config->type }, *image;

	/* The first check_fit() spares reading a ramdisk that could never fit. */
	if (identify(&wanted.kernel.identity, &kernel, error) ||
	    identify(&wanted.ramdisk.identity, &ramdisk, error) ||
	    check_fit(&wanted, config, error))
		return NULL;
	image = hold_cached(host, &wanted, NULL);
	if (!image)
		image = load(host, &wanted, &kernel, &ramdisk, error);
	if (image && check_fit(image, config, error)) {
		image_release(host, image);
		return NULL;
	}
	return image;
}

struct image *image_hold(struct chaos_host *host, struct image *image)
{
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
		uint64_t size = image->kernel.size + image->ramdisk.size;

		next = TAILQ_NEXT(image, link);
		if (image->holders)
			continue;
		if (count && size <= room) {
			count--;
			room -= size;
		} else {
			TAILQ_REMOVE(&host->images, image, link);
			free_image(image);
		}
	}
}

void image_release(struct chaos_host *host, struct image *image)
{
	if (!image)
		return;
	pthread_mutex_lock(&host->images_lock);
	if (!--image->holders)
		trim(host, IDLE_IMAGES_MAX);
	pthread_mutex_unlock(&host->images_lock);
}

void image_forget_all(struct chaos_host *host)
{
	trim(host, 0);
}
