// SPDX-License-Identifier: BSD-2-Clause
/*
 * configMaps, secrets and the resolver's files are copied into the guest's memory. The originals
 * are looked at now and then, since Linux gives root only 128 inotify descriptors.
 */
#include <sys/stat.h>

#include "calls.h"
#include "volumes.h"

#define LOOK_S 2
#define COPY_MAX (2 * MIB)
#define ENTRY_BYTES 128 /* what counts for an entry beside its content */
#define DEPTH_MAX 32
/* The kubelet fills a new directory, and then points this link at it. */
#define CURRENT "..data"

struct copy {
	struct copy *next;
	uint32_t number;
	char *path;
	struct short_text stamp; /* of what the guest has, or empty if that may be out of date */
	struct short_text
		digest; /* of that, so that a container's own changes are not undone for nothing */
};

struct walk {
	struct json_object *entries;
	const char *top, *folder;
	size_t *room;
	int depth, cause;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct copy *followed;

/* NULL with errno. */
static struct json_object *describe(const char *path, const struct stat *status, size_t *room)
{
	cleanup_free char *bytes = NULL;
	char target[PATH_MAX] = "";
	size_t size = 0;

	bytes = S_ISREG(status->st_mode) ? file_read(AT_FDCWD, path, *room, &size) : NULL;
	if (S_ISREG(status->st_mode) && !bytes)
		return NULL;
	if (S_ISLNK(status->st_mode) && readlink(path, target, sizeof(target) - 1) < 0)
		return NULL;
	errno = EFBIG;
	if (size + ENTRY_BYTES > *room)
		return NULL;
	*room -= size + ENTRY_BYTES;
	return OBJECT(NUMBER("mode", status->st_mode), NUMBER("uid", status->st_uid),
		      NUMBER("gid", status->st_gid),
		      BYTES("bytes", bytes ?: target, bytes ? size : strlen(target)));
}

static void add_entry(const char *name, void *context)
{
	struct walk *walk = context, inner = *walk;
	cleanup_free char *key = text_new("%s%s", walk->folder, name),
			  *folder = text_new("%s/", key);
	cleanup_free char *path = text_new("%s/%s", walk->top, key);
	struct json_object *entry;
	struct stat status;

	errno = ELOOP;
	entry = walk->cause || walk->depth > DEPTH_MAX || lstat(path, &status) ?
			NULL :
			describe(path, &status, walk->room);
	if (!entry) {
		walk->cause = walk->cause ?: errno;
		return;
	}
	object_set(walk->entries, (struct member){ key, entry });
	inner.folder = folder;
	inner.depth++;
	if (S_ISDIR(status.st_mode))
		walk->cause = folder_visit(AT_FDCWD, path, add_entry, &inner) ? errno : inner.cause;
}

static void add_unless_versioned(const char *name, void *walk)
{
	if (!starts_with(name, ".."))
		add_entry(name, walk);
}

/* The link is read first, as only the directory that it names is whole. It is made after that. */
static int add_entries(struct walk *walk)
{
	cleanup_free char *link = text_new("%s/" CURRENT, walk->top);
	char version[NAME_MAX + 1] = "";

	if (readlink(link, version, sizeof(version) - 1) < 0)
		return folder_visit(AT_FDCWD, walk->top, add_entry, walk);
	add_entry(version, walk);
	object_set(walk->entries, (struct member){ CURRENT, OBJECT(NUMBER("mode", S_IFLNK),
								   TEXT("bytes", version)) });
	return folder_visit(AT_FDCWD, walk->top, add_unless_versioned, walk);
}

static int send_if_changed(struct copy *copy, struct json_object *request,
			   struct chaos_error *error)
{
	const struct short_text digest = digest_text(json_text(request));

	if (!strcmp(digest.text, copy->digest.text))
		json_object_put(request);
	else if (guest_tell("copy", copy->number, request, error))
		return -1;
	copy->digest = digest;
	return 0;
}

static int send_copy(struct copy *copy, const struct stat *status, struct chaos_error *error)
{
	cleanup_json struct json_object *entries = need(json_object_new_object());
	size_t room = COPY_MAX;
	cleanup_json struct json_object *top = describe(copy->path, status, &room);
	struct walk walk = { entries, copy->path, "", &room, 0, 0 };

	if (top && (!S_ISDIR(status->st_mode) || !add_entries(&walk)) && !walk.cause)
		return send_if_changed(copy, OBJECT(SHARED("top", top), SHARED("entries", entries)),
				       error);
	errno = walk.cause ?: errno;
	if (errno == EFBIG)
		return error_invalid(error, "%.300s is over the limit of %llu MiB", copy->path,
				     COPY_MAX / MIB);
	return error_errno(error, "cannot read %.300s", copy->path);
}

/* A second change within one tick of the clock leaves the same time. */
static int refresh(struct copy *copy, struct chaos_error *error)
{
	bool is_settled;
	struct short_text stamp;
	struct stat status;

	if (stat(copy->path, &status))
		return error_errno(error, "cannot read %.300s", copy->path);
	stamp = short_text("%ju %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_ctim.tv_sec,
			   status.st_ctim.tv_nsec);
	if (!strcmp(stamp.text, copy->stamp.text))
		return 0;
	is_settled = labs(time(NULL) - status.st_ctim.tv_sec) > 1;
	if (send_copy(copy, &status, error))
		return -1;
	copy->stamp = is_settled ? stamp : (struct short_text){ "" };
	return 0;
}

static struct copy *first_followed(void)
{
	guard(&lock);
	return followed;
}

/* The kubelet may remove files while they are read, and removes all once the pod has ended. */
static void *follow(void *context UNUSED)
{
	struct chaos_error error = { .code = CHAOS_ERROR_SYSTEM };

	while (error.code != CHAOS_ERROR_ENDED) {
		sleep(LOOK_S);
		for (struct copy *copy = first_followed(); copy; copy = copy->next)
			if (refresh(copy, &error) && error.code != CHAOS_ERROR_NOT_FOUND &&
			    error.code != CHAOS_ERROR_ENDED)
				log_line(LOG_ERR, "%s", error.message);
	}
	return NULL;
}

int copy_start(uint32_t number, const char *path, struct chaos_error *error)
{
	struct copy first = { .number = number, .path = (char *)path }, *copy;

	if (refresh(&first, error))
		return -1;
	copy = need(allocate(sizeof(*copy), NULL));
	guard(&lock);
	*copy = (struct copy){ followed, number, text_new("%s", path), first.stamp, first.digest };
	if (!followed)
		thread_detach(follow, NULL);
	followed = copy;
	return 0;
}
