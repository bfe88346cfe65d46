// SPDX-License-Identifier: BSD-2-Clause
#include "state/layer_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cleanup.h"

#define NOTE "guest"
#define NEXT_NOTE "guest.new"

static struct short_text folder_of(const char *token)
{
	return short_text(LAYER_FOLDER "/%s", token);
}

static int open_folder(const char *token)
{
	return open(folder_of(token).text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

struct short_text layer_folder_file(const char *token, uint32_t disk, const char *part)
{
	return short_text(LAYER_FOLDER "/%s/%u.%s", token, disk, part);
}

int layer_folder_make(struct record *record)
{
	cleanup_close int parent = -1;

	if (record->facts.has_layer_folder)
		return 0;
	record->facts.has_layer_folder = true;
	parent = folders_open_state(LAYER_FOLDER, NULL);
	return parent < 0 || record_save(record, NULL) ? -1 :
							 mkdirat(parent, record->facts.token, 0700);
}

static int sync_file(int folder, const char *name)
{
	cleanup_close int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? -1 : fsync(fd);
}

struct syncing {
	int folder, cause;
};

static void sync_part(const char *name, void *context)
{
	struct syncing *syncing = context;

	/* A symbolic link may lead nowhere. */
	if (sync_file(syncing->folder, name) && errno != ENOENT)
		syncing->cause = errno;
}

static int sync_parts(int folder)
{
	struct syncing syncing = { folder, 0 };

	if (folder_visit(folder, ".", sync_part, &syncing))
		return -1;
	errno = syncing.cause;
	return syncing.cause ? -1 : 0;
}

int layer_folder_note(const struct record *record)
{
	cleanup_record struct record copy = { .fd = -1, .is_locked = true, .facts = record->facts };
	cleanup_free char *config = NULL;
	cleanup_close int folder = -1;

	if (!record->facts.has_layer_folder)
		return 0;
	config = record_read_config(record);
	folder = config ? open_folder(record->facts.token) : -1;
	if (folder >= 0)
		copy.fd = openat(folder, NEXT_NOTE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	copy.facts.config_offset = 0;
	if (copy.fd < 0 || record_save(&copy, config) || sync_parts(folder) ||
	    renameat(folder, NEXT_NOTE, folder, NOTE))
		return -1;
	return fsync(folder) ?: sync_file(folder, "..");
}

int layer_folder_read(struct record *copy, const char *token)
{
	*copy = (struct record){ .fd = open(formatted(LAYER_FOLDER "/%s/" NOTE, token),
					    O_RDONLY | O_CLOEXEC) };
	return copy->fd < 0 ? -1 : record_load(copy);
}

static void remove_file(const char *name, void *folder)
{
	unlinkat(*(int *)folder, name, 0);
}

/* The note goes first and for good, so that a guest which has been destroyed never comes back. */
int layer_folder_remove(const char *token)
{
	cleanup_close int folder = open_folder(token);

	if (folder < 0)
		return errno == ENOENT ? 0 : -1;
	if (unlinkat(folder, NOTE, 0) ? errno != ENOENT : fsync(folder))
		return -1;
	folder_visit(folder, ".", remove_file, &folder);
	return rmdir(folder_of(token).text);
}
