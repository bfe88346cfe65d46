// SPDX-License-Identifier: BSD-2-Clause
/* Describing the container images. */
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "api/image.h"

#define VOLUME_KEY "volume="

struct chaos_image {
	char id[IMAGE_ID_SIZE];
	struct short_text file;
	struct vector names; /* of struct image_link */
	char *settings; /* with an empty record after the last */
	uint64_t bytes;
	uint64_t time_ns;
	struct chaos_error failure; /* its code is 0 if there is none */
};

DEFINE_CLEANUP(free_image_at, struct chaos_image, chaos_image_free)

static int read_files(struct chaos_image *image, int folder, struct chaos_error *error)
{
	cleanup_close int fd = -1;
	struct stat status;

	if (image_store_check_format(folder, image->id, error))
		return -1;
	if (!fstatat(folder, IMAGE_FORMAT, &status, 0))
		image->time_ns = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
	if (!fstatat(folder, IMAGE_ROOT, &status, 0)) {
		image->bytes = status.st_size;
		fd = openat(folder, IMAGE_SETTINGS, O_RDONLY | O_CLOEXEC);
	}
	if (fd < 0 || fstat(fd, &status))
		return error_errno(error, "cannot read image %.12s", image->id);
	if ((uint64_t)status.st_size > IMAGE_SETTINGS_MAX)
		return error_invalid(error, "image %.12s is damaged", image->id);
	image->settings = allocate(status.st_size + 2, error);
	if (!image->settings)
		return -1;
	if (read_fully(fd, image->settings, status.st_size, 0) < 0)
		return error_errno(error, "cannot read image %.12s", image->id);
	return 0;
}

/* Only a lack of memory fails. `link` is the first of a listing's links with that id. */
static struct chaos_image *describe(const char *id, const struct image_link *link,
				    struct chaos_error *error)
{
	cleanup(free_image_at) struct chaos_image *image = allocate(sizeof(*image), error);
	cleanup_close int folder = -1;

	if (!image)
		return NULL;
	memcpy(image->id, id, IMAGE_ID_SIZE);
	image->file = short_text(IMAGE_FOLDER "/%s/" IMAGE_ROOT, id);
	for (; link && !strcmp(link->id, id); link++) {
		if (*link->name && vector_add(&image->names, link, sizeof(*link))) {
			error_no_memory(error);
			return NULL;
		}
	}
	folder = image_store_open(id, LOCK_SH);
	if (folder < 0)
		error_errno(&image->failure, "cannot open image %.12s", id);
	else
		read_files(image, folder, &image->failure);
	return take_pointer(image);
}

struct chaos_image *chaos_image_find(struct chaos_host *host, const char *name,
				     struct chaos_error *error)
{
	cleanup(free_image_at) struct chaos_image *image = NULL;
	cleanup_vector struct vector links = { 0 };
	const struct image_link *link;
	char id[IMAGE_ID_SIZE];

	(void)host;
	if (image_store_find(name, id, error) || image_store_list(&links, error))
		return NULL;
	link = links.items;
	while (link && *link->id && strcmp(link->id, id) != 0)
		link++;
	image = describe(id, link, error);
	if (!image || !image->failure.code)
		return take_pointer(image);
	if (error)
		*error = image->failure;
	return NULL;
}

static int by_name(const void *left, const void *right)
{
	const struct chaos_image *const *a = left, *const *b = right;

	return strcmp(chaos_image_name(*a, 0) ?: "~", chaos_image_name(*b, 0) ?: "~") ?:
		       strcmp((*a)->id, (*b)->id);
}

struct chaos_image **chaos_image_list(struct chaos_host *host, struct chaos_error *error)
{
	cleanup_lock int store = image_store_lock(error);
	cleanup_vector struct vector links = { 0 };
	struct chaos_image **images;
	size_t count = 0;

	if (store < 0)
		return NULL;
	image_sweep(host, store);
	if (image_store_list(&links, error))
		return NULL;
	images = allocate((links.count + 1) * sizeof(void *), error);
	if (!images)
		return NULL;
	for (const struct image_link *link = links.items; link && *link->id; link++) {
		if (count && !strcmp(link->id, images[count - 1]->id))
			continue;
		images[count] = describe(link->id, link, error);
		if (!images[count++]) {
			chaos_image_list_free(images);
			return NULL;
		}
	}
	qsort(images, count, sizeof(void *), by_name);
	return images;
}

void chaos_image_free(struct chaos_image *image)
{
	if (!image)
		return;
	vector_free(&image->names);
	free(image->settings);
	free(image);
}

void chaos_image_list_free(struct chaos_image **images)
{
	for (size_t i = 0; images && images[i]; i++)
		chaos_image_free(images[i]);
	free(images);
}

const char *chaos_image_id(const struct chaos_image *image)
{
	return image->id;
}

const char *chaos_image_name(const struct chaos_image *image, uint32_t index)
{
	const struct image_link *names = image->names.items;

	return index < image->names.count ? image_name_shorten(names[index].name) : NULL;
}

const char *chaos_image_volume(const struct chaos_image *image, uint32_t index)
{
	for (const char *record = image->settings; record && *record; record += strlen(record) + 1)
		if (!strncmp(record, VOLUME_KEY, strlen(VOLUME_KEY)) && !index--)
			return record + strlen(VOLUME_KEY);
	return NULL;
}

const char *chaos_image_file(const struct chaos_image *image)
{
	return image->file.text;
}

uint64_t chaos_image_bytes(const struct chaos_image *image)
{
	return image->bytes;
}

uint64_t chaos_image_time_ns(const struct chaos_image *image)
{
	return image->time_ns;
}

const char *chaos_image_failure(const struct chaos_image *image)
{
	return image->failure.code ? image->failure.message : NULL;
}
