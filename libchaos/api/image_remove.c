// SPDX-License-Identifier: BSD-2-Clause
/* Removing a container image, with the guests that were baked to run it. */
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "api/image.h"
#include "state/baked_store.h"

#define IN_USE " is in use by "
/* A listing or a start holds an image for a moment. */
#define HOLD_PATIENCE_MS 200

struct removal {
	struct chaos_host *host;
	const char *id;
	const char *shown; /* as the user knows it */
	int result;
	struct chaos_error *error;
};

static void remove_baked(const char *name, void *context)
{
	struct removal *removal = context;
	const struct short_text prefix = short_text("run-%.16s-", removal->id);
	struct chaos_error cause;
	const char *user;

	if (removal->result || strncmp(name, prefix.text, strlen(prefix.text)) != 0 ||
	    !chaos_baked_remove(removal->host, name, &cause) || cause.code == CHAOS_ERROR_NOT_FOUND)
		return;
	user = strstr(cause.message, IN_USE);
	if (user)
		error_exists(removal->error, "image \"%s\"%s", removal->shown, user);
	else
		error_set(removal->error, cause.code, "cannot remove image \"%s\": %s",
			  removal->shown, cause.message);
	removal->result = -1;
}

/* `name` is the image's last, or empty if it has none. */
static int remove_image(struct removal *removal, int store, const char *name, int patience_ms)
{
	struct patience patience = { .limit_ms = patience_ms };
	struct chaos_error *error = removal->error;
	cleanup_close int folder = image_store_open(removal->id, LOCK_EX | LOCK_NB);

	for (; folder < 0; folder = image_store_open(removal->id, LOCK_EX | LOCK_NB)) {
		if (errno == ENOENT && *name)
			return image_store_unname(store, name, error);
		if (errno != EWOULDBLOCK)
			return error_errno(error, "cannot open image \"%s\"", removal->shown);
		if (!patience_ms || patience_nap(&patience))
			return error_exists(error,
					    "image \"%s\"" IN_USE "a command that is under way",
					    removal->shown);
	}
	if (folder_visit(AT_FDCWD, BAKED_FOLDER, remove_baked, removal) && errno != ENOENT)
		return error_errno(error, "cannot list " BAKED_FOLDER);
	if (removal->result || (*name && image_store_unname(store, name, error)))
		return -1;
	return image_store_remove(store, removal->id, error);
}

/* A later release may keep its names in another way. */
static bool is_of_later_format(const char *id)
{
	struct chaos_error cause;
	cleanup_close int folder = image_store_hold(id, &cause);

	return folder < 0 && cause.code == CHAOS_ERROR_UNSUPPORTED;
}

void image_sweep(struct chaos_host *host, int store)
{
	cleanup_vector struct vector links = { 0 };

	if (image_store_list(&links, NULL))
		return;
	for (const struct image_link *link = links.items; link && *link->id; link++) {
		struct removal removal = { .host = host, .id = link->id, .shown = link->id };

		if (!*link->name && strcmp(link[1].id, link->id) != 0 &&
		    !is_of_later_format(link->id))
			remove_image(&removal, store, "", 0);
	}
}

static int remove_named(struct chaos_host *host, int store, const char *name,
			struct chaos_error *error)
{
	char id[IMAGE_ID_SIZE], full[IMAGE_NAME_SIZE];
	struct removal removal = { .host = host, .id = id, .shown = name, .error = error };
	cleanup_vector struct vector links = { 0 };
	bool is_by_name = false;
	const char *last = "";
	int names = 0;

	if (image_store_find(name, id, error))
		return error && error->code == CHAOS_ERROR_NOT_FOUND ?
			       error_set(error, CHAOS_ERROR_NOT_FOUND,
					 "there is no image \"%s\" (see \"chaos image list\")",
					 name) :
			       -1;
	if (image_store_list(&links, error))
		return -1;
	if (image_name_expand(name, full, NULL))
		full[0] = '\0';
	for (const struct image_link *link = links.items; link && *link->id; link++) {
		if (!*link->name || strcmp(link->id, id) != 0)
			continue;
		is_by_name |= !strcmp(link->name, full);
		last = link->name;
		names++;
	}
	if (names < 2)
		return remove_image(&removal, store, last, HOLD_PATIENCE_MS);
	if (is_by_name)
		return image_store_unname(store, full, error);
	return error_exists(error, "image %.12s has %d names, such as \"%s\": remove it by those",
			    id, names, image_name_shorten(last));
}

int chaos_image_remove(struct chaos_host *host, const char *name, struct chaos_error *error)
{
	cleanup_lock int store = image_store_lock(error);
	int result;

	if (store < 0)
		return -1;
	result = remove_named(host, store, name, error);
	image_sweep(host, store);
	return result;
}
