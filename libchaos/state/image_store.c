// SPDX-License-Identifier: BSD-2-Clause
#include "state/image_store.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
#define NAMES "names"
#define TO_IMAGE "../"
#define REMOVE_TRIES 3

struct name_path {
	char text[sizeof(IMAGE_FOLDER "/" NAMES "/") + IMAGE_NAME_SIZE];
};

static void replace_all(char *text, char old, char new)
{
	while ((text = strchr(text, old)))
		*text++ = new;
}

/* No name has a "+". */
static struct name_path path_of(const char *name)
{
	struct name_path path;

	snprintf(path.text, sizeof(path.text), IMAGE_FOLDER "/" NAMES "/%s", name);
	replace_all(path.text + strlen(IMAGE_FOLDER "/" NAMES "/"), '/', '+');
	return path;
}

static bool is_id(const char *text)
{
	return image_name_digits(text) == text && strlen(text) == IMAGE_ID_DIGITS;
}

static bool read_name(const char *name, char id[IMAGE_ID_SIZE])
{
	char target[sizeof(TO_IMAGE) + IMAGE_ID_SIZE] = "";

	if (readlink(path_of(name).text, target, sizeof(target) - 1) < 0)
		return false;
	errno = ENOENT;
	if (!is_id(target + strlen(TO_IMAGE)))
		return false;
	memcpy(id, target + strlen(TO_IMAGE), IMAGE_ID_SIZE);
	return true;
}

struct search {
	const char *digits;
	char *id;
	int count;
};

static void match_id(const char *name, void *context)
{
	struct search *search = context;

	if (is_id(name) && !strncmp(name, search->digits, strlen(search->digits))) {
		memcpy(search->id, name, IMAGE_ID_SIZE);
		search->count++;
	}
}

int image_store_find(const char *name, char id[IMAGE_ID_SIZE], struct chaos_error *error)
{
	struct search search = { .digits = image_name_digits(name), .id = id };
	char full[IMAGE_NAME_SIZE];

	if (!image_name_expand(name, full, search.digits ? NULL : error)) {
		if (read_name(full, id))
			return 0;
		if (errno != ENOENT)
			return error_errno(error, "cannot read " IMAGE_FOLDER);
	} else if (!search.digits) {
		return -1;
	}
	if (search.digits && folder_visit(AT_FDCWD, IMAGE_FOLDER, match_id, &search) &&
	    errno != ENOENT)
		return error_errno(error, "cannot read " IMAGE_FOLDER);
	if (search.count > 1)
		return error_invalid(error, "the ids of %d images start with %s: give more digits",
				     search.count, search.digits);
	if (search.count)
		return 0;
	return error_set(
		error, CHAOS_ERROR_NOT_FOUND,
		"there is no image \"%s\" (get it with \"chaos image pull\" or \"chaos image import\")",
		name);
}

int image_store_open(const char *id, int lock)
{
	const struct short_text path = short_text(IMAGE_FOLDER "/%s", id);
	cleanup_close int folder = open(path.text, FOLDER_FLAGS);
	struct stat held, named;

	if (folder < 0 || TEMP_FAILURE_RETRY(flock(folder, lock)) || fstat(folder, &held) ||
	    stat(path.text, &named))
		return -1;
	errno = ENOENT;
	return held.st_ino == named.st_ino ? take_fd(&folder) : -1;
}

int image_store_check_format(int folder, const char *id, struct chaos_error *error)
{
	cleanup_close int fd = openat(folder, IMAGE_FORMAT, O_RDONLY | O_CLOEXEC);
	unsigned long version = 0;
	char text[64] = "";

	if (fd < 0 ? errno != ENOENT : read(fd, text, sizeof(text) - 1) < 0)
		return error_errno(error, "cannot read image %.12s", id);
	if (!strncmp(text, IMAGE_MAGIC, strlen(IMAGE_MAGIC)))
		version = strtoul(text + strlen(IMAGE_MAGIC), NULL, 10);
	if (!version)
		return error_invalid(error, "image %.12s is damaged: remove it, and get it again",
				     id);
	if (version > IMAGE_VERSION)
		return error_unsupported(
			error,
			"image %.12s has format %lu, and this release of chaos reads only format %d",
			id, version, IMAGE_VERSION);
	return 0;
}

int image_store_hold(const char *id, struct chaos_error *error)
{
	cleanup_close int folder = -1;

	if (!is_id(id))
		return error_invalid(error, "\"%.200s\" is not an image's id", id);
	folder = image_store_open(id, LOCK_SH);
	if (folder < 0 && errno == ENOENT)
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "image %.12s has been removed", id);
	if (folder < 0)
		return error_errno(error, "cannot open image %.12s", id);
	return image_store_check_format(folder, id, error) ? -1 : take_fd(&folder);
}

struct listing {
	struct vector *links;
	bool has_failed;
};

static void list_image(const char *name, void *context)
{
	struct listing *listing = context;
	struct image_link link = { 0 };

	if (!is_id(name))
		return;
	memcpy(link.id, name, IMAGE_ID_SIZE);
	listing->has_failed |= vector_add(listing->links, &link, sizeof(link)) != 0;
}

static void list_name(const char *file, void *context)
{
	struct listing *listing = context;
	char name[IMAGE_NAME_SIZE];
	struct image_link link;

	snprintf(name, sizeof(name), "%s", file);
	replace_all(name, '+', '/');
	if (!image_name_expand(name, link.name, NULL) && !strcmp(name, link.name) &&
	    read_name(name, link.id))
		listing->has_failed |= vector_add(listing->links, &link, sizeof(link)) != 0;
}

static int by_id_and_name(const void *left, const void *right)
{
	const struct image_link *a = left, *b = right;

	return strcmp(a->id, b->id) ?: strcmp(a->name, b->name);
}

int image_store_list(struct vector *links, struct chaos_error *error)
{
	struct listing listing = { .links = links };

	if (folder_visit(AT_FDCWD, IMAGE_FOLDER, list_image, &listing) ||
	    (folder_visit(AT_FDCWD, IMAGE_FOLDER "/" NAMES, list_name, &listing) &&
	     errno != ENOENT))
		return error_errno(error, "cannot list " IMAGE_FOLDER);
	if (listing.has_failed)
		return error_no_memory(error);
	if (links->count)
		qsort(links->items, links->count, sizeof(struct image_link), by_id_and_name);
	return 0;
}

/* A draft holds only what chaos and skopeo put there, which is two levels deep. */
static void remove_entry(const char *name, void *context)
{
	int parent = *(int *)context;
	cleanup_close int folder = -1;

	if (!unlinkat(parent, name, 0) || errno != EISDIR)
		return;
	folder = openat(parent, name, FOLDER_FLAGS);
	/* A tool that was just killed may still finish making a file. */
	for (int i = 0; i < REMOVE_TRIES; i++) {
		folder_visit(folder, ".", remove_entry, &folder);
		if (!unlinkat(parent, name, AT_REMOVEDIR))
			return;
	}
}

static void remove_if_abandoned(const char *name, void *context)
{
	cleanup_close int folder = -1;

	if (strncmp(name, INTERIM_PREFIX, strlen(INTERIM_PREFIX)) != 0)
		return;
	folder = openat(*(int *)context, name, FOLDER_FLAGS);
	if (folder < 0 ? errno == ENOTDIR : !flock(folder, LOCK_EX | LOCK_NB))
		remove_entry(name, context);
}

int image_store_lock(struct chaos_error *error)
{
	cleanup_close int store = folders_open_state(IMAGE_FOLDER, error);

	if (store < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(flock(store, LOCK_EX)))
		return error_errno(error, "cannot lock " IMAGE_FOLDER);
	folder_visit(store, ".", remove_if_abandoned, &store);
	return take_fd(&store);
}

static int sync_entry(int folder, const char *name)
{
	cleanup_close int fd = openat(folder, name, O_RDONLY | O_CLOEXEC);

	return fd < 0 || (fsync(fd) && errno != EINVAL) ? -1 : 0;
}

int image_store_name(int store, const char *name, const char *id, struct chaos_error *error)
{
	char interim[INTERIM_SIZE] = "";

	/* The image must be there before its name is, also after a power cut. */
	if ((!mkdirat(store, NAMES, 0700) || errno == EEXIST) && !sync_entry(store, ".") &&
	    !folders_interim_name(interim) &&
	    !symlinkat(formatted(TO_IMAGE "%s", id), store, interim) &&
	    !renameat(store, interim, AT_FDCWD, path_of(name).text) && !sync_entry(store, NAMES))
		return 0;
	error_errno(error, "cannot name an image \"%s\"", image_name_shorten(name));
	unlinkat(store, interim, 0);
	return -1;
}

int image_store_unname(int store, const char *name, struct chaos_error *error)
{
	if (unlink(path_of(name).text) || sync_entry(store, NAMES))
		return error_errno(error, "cannot remove \"%s\"", image_name_shorten(name));
	return 0;
}

int image_store_remove(int store, const char *id, struct chaos_error *error)
{
	char interim[INTERIM_SIZE];

	if (folders_interim_name(interim) || renameat(store, id, store, interim))
		return error_errno(error, "cannot remove " IMAGE_FOLDER "/%s", id);
	remove_entry(interim, &store);
	return 0;
}

int image_draft_open(struct image_draft *draft, struct chaos_error *error)
{
	/* The lock keeps a sweep from a draft that is made and not yet held. */
	cleanup_lock int store = image_store_lock(error);

	*draft = (struct image_draft){ .folder = -1 };
	if (store < 0)
		return -1;
	if (!folders_interim_name(draft->interim) && !mkdirat(store, draft->interim, 0700))
		draft->folder = openat(store, draft->interim, FOLDER_FLAGS);
	if (draft->folder < 0 || flock(draft->folder, LOCK_SH))
		return error_errno(error, "cannot make a folder in " IMAGE_FOLDER);
	return 0;
}

int image_draft_finish(const struct image_draft *draft, struct chaos_error *error)
{
	static const char files[][16] = { IMAGE_ROOT, IMAGE_SETTINGS, IMAGE_CONFIG, IMAGE_FORMAT };
	const struct short_text format = short_text(IMAGE_MAGIC "%d\n", IMAGE_VERSION);
	cleanup_close int fd =
		openat(draft->folder, IMAGE_FORMAT, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0400);
	bool failed = fd < 0 || write_fully(fd, format.text, strlen(format.text));

	for (size_t i = 0; !failed && i < COUNT_OF(files); i++)
		failed = fchmodat(draft->folder, files[i], 0400, 0) ||
			 sync_entry(draft->folder, files[i]);
	if (failed || sync_entry(draft->folder, "."))
		return error_errno(error, "cannot write to " IMAGE_FOLDER);
	return 0;
}

int image_draft_commit(struct image_draft *draft, int store, const char *id,
		       struct chaos_error *error)
{
	cleanup_close int stored = -1;

	if (!renameat(store, draft->interim, store, id)) {
		draft->interim[0] = '\0';
		return 0;
	}
	if (errno != ENOTEMPTY && errno != EEXIST)
		return error_errno(error, "cannot write to " IMAGE_FOLDER);
	stored = image_store_hold(id, error);
	return stored < 0 ? -1 : 0;
}

void image_draft_close(struct image_draft *draft)
{
	if (draft->interim[0])
		remove_entry(formatted(IMAGE_FOLDER "/%s", draft->interim), &(int){ AT_FDCWD });
	draft->interim[0] = '\0';
	unlock_folder(&draft->folder);
}
