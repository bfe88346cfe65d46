// SPDX-License-Identifier: BSD-2-Clause
/* Which kind of volume a bind mount gets. The kubelet's are known by where it keeps them. */
#include <fnmatch.h>
#include <sys/stat.h>

#include "vm.h"
#include "volumes.h"

#define PLUGIN "volumes/kubernetes.io~"
#define EMPTY_DIR PLUGIN "empty-dir"
#define COPIED PLUGIN "@(configmap|secret|projected|downward-api)"
#define PARTS "volume-subpaths"
#define ID_DIGITS 64

struct bind {
	const struct spec *spec;
	struct own_mounts *own;
	struct json_object *mount;
	const char *source, *destination;
	const char
		*within; /* the source's part below the kubelet's directory for this pod, or "" */
};

static int point_at(const struct bind *bind, const char *path)
{
	object_set(bind->mount, (struct member)TEXT("source", path));
	return 0;
}

static int point_at_volume(const struct bind *bind, int number, const char *inner)
{
	return number < 0 ? -1 : point_at(bind, formatted(POD_VOLUME "%s", number, inner));
}

static int point_at_part(const struct bind *bind, uint32_t volume, const char *path)
{
	size_t index = json_object_array_length(bind->own->parts);

	json_object_array_add(bind->own->parts,
			      OBJECT(NUMBER("volume", volume), TEXT("path", path)));
	return point_at(bind, formatted(POD_PART, bind->own->number, index));
}

static int provide_share(const struct bind *bind, struct chaos_error *error)
{
	struct stat status;
	bool is_file = !stat(bind->source, &status) && S_ISREG(status.st_mode);

	return point_at_volume(bind,
			       volume_of_share(bind->source, mount_is_writable(bind->mount), error),
			       is_file ? "/file" : "");
}

static int provide_scratch(const struct bind *bind, struct chaos_error *error)
{
	return point_at_volume(bind, volume_of_scratch(bind->source, error), "");
}

static int provide_copy(const struct bind *bind, struct chaos_error *error)
{
	return point_at_volume(bind, volume_of_copy(bind->source, error), "");
}

static int provide_report(const struct bind *bind, struct chaos_error *error UNUSED)
{
	free(bind->own->report);
	bind->own->report = text_new("%s", bind->source);
	return point_at(bind, formatted(POD_REPORT, bind->own->number));
}

struct search {
	struct stat wanted;
	const char *top, *folder;
	char **found;
};

/* Beside its disk, the host's side of an emptyDir has the directories that are for subPaths. */
static void look_for_part(const char *name, void *context)
{
	struct search search = *(struct search *)context;
	cleanup_free char *part = text_new("%s/%s", search.folder, name);
	cleanup_free char *path = text_new("%s/%s", search.top, part);
	struct stat status;

	search.folder = part;
	if (*search.found || lstat(path, &status))
		return;
	if (status.st_dev == search.wanted.st_dev && status.st_ino == search.wanted.st_ino)
		*search.found = take_pointer(part);
	else if (S_ISDIR(status.st_mode))
		folder_visit(AT_FDCWD, path, look_for_part, &search);
}

static int provide_scratch_part(const struct bind *bind, const char *whole,
				struct chaos_error *error)
{
	int of = volume_of_scratch(whole, error);
	cleanup_free char *part = NULL;
	struct search search = { .top = whole, .folder = ".", .found = &part };

	if (of < 0)
		return -1;
	if (!stat(bind->source, &search.wanted))
		look_for_part(".", &search);
	if (!part)
		return error_invalid(error, "cannot find the subPath within %.300s", whole);
	return point_at_part(bind, of, part);
}

/* The path of the volume that a subPath is part of, if it is of this plugin. Free it. */
static char *whole_of(const struct bind *bind, const char *plugin)
{
	const char *name = bind->within + strlen(PARTS "/");
	cleanup_free char *path =
		text_new("%.*s" PLUGIN "%s/%.*s", (int)(bind->within - bind->source), bind->source,
			 plugin, (int)strcspn(name, "/"), name);

	return access(path, F_OK) ? NULL : take_pointer(path);
}

/* The kubelet has mounted the subPath there, from the host's side of its volume. */
static int provide_part(const struct bind *bind, struct chaos_error *error)
{
	static const char *const copied[] = { "configmap", "secret", "projected", "downward-api" };
	cleanup_free char *whole = whole_of(bind, "empty-dir");

	if (whole)
		return provide_scratch_part(bind, whole, error);
	for (size_t i = 0; !whole && i < COUNT_OF(copied); i++)
		whole = whole_of(bind, copied[i]);
	return whole ? provide_copy(bind, error) : provide_share(bind, error);
}

static const struct {
	const char *pattern;
	int (*provide)(const struct bind *bind, struct chaos_error *error);
} kubelet_kinds[] = {
	{ EMPTY_DIR "/*", provide_scratch }, { COPIED "/*", provide_copy },
	{ PARTS "/*/*/*", provide_part },    { "containers/*/*", provide_report },
	{ "etc-hosts", provide_copy },
};

/* Whether it is in a directory that the runtime has made for this id, which no container can write.
 */
static bool is_kept_for(const struct bind *bind, const char *id, const char *pattern)
{
	return strlen(id) == ID_DIGITS && strspn(id, "0123456789abcdef") == ID_DIGITS &&
	       !fnmatch(formatted("*/%s/%s", id, pattern), bind->source, FNM_EXTMATCH);
}

static int provide(const struct bind *bind, struct chaos_error *error)
{
	const bool is_member = bind->spec->role == ROLE_MEMBER;
	const char *owner =
		is_member ? text_at(bind->spec->annotations, CRI "sandbox-id") : bind->own->id;

	for (size_t i = 0; i < COUNT_OF(kubelet_kinds); i++)
		if (!fnmatch(kubelet_kinds[i].pattern, bind->within, FNM_PATHNAME | FNM_EXTMATCH))
			return kubelet_kinds[i].provide(bind, error);
	if (is_kept_for(bind, owner, "@(hosts|hostname|resolv.conf)"))
		return provide_copy(bind, error);
	if (is_member && is_kept_for(bind, owner, "shm"))
		return provide_scratch(bind, error);
	/* An image's VOLUME has the image's files, stays writable, and goes with the container. */
	if (is_member && is_kept_for(bind, bind->own->id, "volumes/*"))
		return point_at_part(bind, 0, bind->destination);
	return provide_share(bind, error);
}

static const char *within_pod(const struct spec *spec, const char *source)
{
	const char *uid = text_at(spec->annotations, CRI "sandbox-uid");
	const struct short_text folder = short_text("/pods/%.100s/", uid);
	const char *found = *uid ? strstr(source, folder.text) : NULL;

	return found ? found + strlen(folder.text) : "";
}

/* The guest's init has written it. A mount of the spec's own comes later, and covers it. */
static void add_managed_resolver(const struct spec *spec)
{
	if (spec->role == ROLE_ALONE && *text_at(spec->annotations, NETWORK_ANNOTATION) &&
	    array_at(spec->json, "mounts"))
		json_object_array_insert_idx(
			array_at(spec->json, "mounts"), 0,
			json_tokener_parse(
				"{ 'destination': '/etc/resolv.conf', 'type': 'bind', "
				"'source': '/etc/resolv.conf', 'options': [ 'bind' ] }"));
}

int mounts_provide(const struct spec *spec, struct own_mounts *own, struct chaos_error *error)
{
	struct json_object *mount;

	own->parts = need(json_object_new_array());
	for_each_item(mount, array_at(spec->json, "mounts")) {
		const char *source = text_at(mount, "source"),
			   *destination = text_at(mount, "destination");
		const struct bind bind = { spec,   own,		mount,
					   source, destination, within_pod(spec, source) };

		if (mount_is_bind(mount) && provide(&bind, error))
			return error_prefix(error, "the mount at %.200s", destination);
	}
	add_managed_resolver(spec);
	return 0;
}
