// SPDX-License-Identifier: BSD-2-Clause
/* Listing and removing named volumes. */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/volumes.h"

struct chaos_volume {
	char name[CONFIG_VOLUME_NAME_MAX + 1];
	uint64_t bytes;
};

struct listing {
	struct vector volumes;
	bool has_failed;
};

static void add_volume(const char *file, void *context)
{
	size_t length = strlen(file) - strlen(VOLUME_SUFFIX);
	struct listing *listing = context;
	struct chaos_volume *volume;
	struct stat status;

	if (length > CONFIG_VOLUME_NAME_MAX || strcmp(file + length, VOLUME_SUFFIX) != 0 ||
	    stat(formatted(VOLUME_FOLDER "/%s", file), &status))
		return;
	volume = allocate(sizeof(*volume), NULL);
	if (!volume || vector_add(&listing->volumes, &volume, sizeof(void *))) {
		listing->has_failed = true;
		free(volume);
		return;
	}
	memcpy(volume->name, file, length);
	volume->bytes = status.st_blocks * 512ULL;
}

static int by_name(const void *left, const void *right)
{
	const struct chaos_volume *const *a = left, *const *b = right;

	return strcmp((*a)->name, (*b)->name);
}

struct chaos_volume **chaos_volume_list(struct chaos_host *host, struct chaos_error *error)
{
	struct listing listing = { 0 };

	(void)host;
	if ((folder_visit(AT_FDCWD, VOLUME_FOLDER, add_volume, &listing) && errno != ENOENT) ||
	    listing.has_failed) {
		error_errno(error, "cannot list " VOLUME_FOLDER);
		chaos_volume_list_free(listing.volumes.items);
		return NULL;
	}
	if (!listing.volumes.items)
		return allocate(sizeof(struct chaos_volume *), error);
	qsort(listing.volumes.items, listing.volumes.count, sizeof(struct chaos_volume *), by_name);
	return listing.volumes.items;
}

void chaos_volume_list_free(struct chaos_volume **volumes)
{
	for (size_t i = 0; volumes && volumes[i]; i++)
		free(volumes[i]);
	free(volumes);
}

const char *chaos_volume_name(const struct chaos_volume *volume)
{
	return volume->name;
}

uint64_t chaos_volume_bytes(const struct chaos_volume *volume)
{
	return volume->bytes;
}

/* A guest's loop device holds a flock on the file. */
int chaos_volume_remove(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	cleanup_close int file = -1;

	(void)host;
	if (config_check_volume_name(name, error))
		return -1;
	file = open(volume_file(name).text, O_RDONLY | O_CLOEXEC);
	if (file < 0 && errno == ENOENT)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "no volume is named \"%s\"", name);
	if (file >= 0 && flock(file, LOCK_EX | LOCK_NB))
		return error_exists(error, "volume \"%s\" is in use", name);
	if (file < 0 || unlink(volume_file(name).text))
		return error_errno(error, "cannot remove volume \"%s\"", name);
	return 0;
}
