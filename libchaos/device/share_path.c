// SPDX-License-Identifier: BSD-2-Clause
/* Following a config's paths one name at a time, to see whether its guest has a say in them. */
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/share.h"

#define LINKS_MAX 40

struct walk {
	struct stat writable[CONFIG_SHARES_MAX];
	const char *tags[CONFIG_SHARES_MAX];
	uint32_t count;
	bool is_from_peer;

	int fd;
	unsigned int links;
	unsigned int depth; /* in a writable share, whose top is 1 */
	const char *tag; /* of that share */
	const char *passed; /* the tag of one in which a name was looked up, or NULL */
	bool is_refused;
	char rest[2 * PATH_MAX];
};

/* A guest that may write all of "/" has the host already. */
static void find_writable(struct walk *walk, const struct chaos_config *config)
{
	for (uint32_t i = 0; i < config->share_count; i++)
		if (config->shares[i].writable &&
		    !stat(config->shares[i].path, &walk->writable[walk->count]))
			walk->tags[walk->count++] = config->shares[i].tag;
}

static int move_to(struct walk *walk, int fd)
{
	close_fd(&walk->fd);
	walk->fd = fd;
	return fd < 0 ? -1 : 0;
}

/* Put a path before what is left. */
static int prepend(struct walk *walk, const char *path)
{
	size_t length = strlen(path), left = strlen(walk->rest);

	errno = ENAMETOOLONG;
	if (length + left + 2 > sizeof(walk->rest))
		return -1;
	memmove(walk->rest + length + 1, walk->rest, left + 1);
	*(char *)mempcpy(walk->rest, path, length) = '/';
	return *path == '/' ? move_to(walk, open("/", O_PATH | O_CLOEXEC)) : 0;
}

static int follow_link(struct walk *walk, int link)
{
	char target[PATH_MAX] = "";

	walk->is_refused = walk->depth || walk->is_from_peer;
	errno = ELOOP;
	if (walk->is_refused || ++walk->links > LINKS_MAX ||
	    readlinkat(link, "", target, sizeof(target) - 1) < 0)
		return -1;
	return prepend(walk, target);
}

static void note_depth(struct walk *walk, const struct stat *status, bool is_up)
{
	if (walk->depth)
		walk->depth += is_up ? -1 : 1;
	for (uint32_t i = 0; !walk->depth && i < walk->count; i++) {
		if (status->st_dev == walk->writable[i].st_dev &&
		    status->st_ino == walk->writable[i].st_ino) {
			walk->depth = 1;
			walk->tag = walk->tags[i];
		}
	}
}

static int step(struct walk *walk, const char *name)
{
	cleanup_close int next = openat(walk->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	bool is_up = !strcmp(name, "..");
	struct stat status;

	if (walk->depth && !is_up)
		walk->passed = walk->tag;
	/* The guest may move a directory while this is in it. */
	walk->is_refused = is_up && (walk->is_from_peer || walk->depth > 1);
	if (walk->is_refused || next < 0 || fstat(next, &status))
		return -1;
	if (S_ISLNK(status.st_mode))
		return follow_link(walk, next);
	note_depth(walk, &status, is_up);
	return move_to(walk, take_fd(&next));
}

static int follow_rest(struct walk *walk)
{
	while (*walk->rest) {
		size_t length = strcspn(walk->rest, "/");
		char name[NAME_MAX + 1] = "";

		errno = ENAMETOOLONG;
		if (length > NAME_MAX)
			return -1;
		memcpy(name, walk->rest, length);
		memmove(walk->rest, walk->rest + length + 1, strlen(walk->rest + length));
		if (length && strcmp(name, ".") != 0 && step(walk, name))
			return -1;
	}
	return 0;
}

/* Returns a descriptor. As config_make_absolute() does, it takes a leading ".." by its text. */
static int follow(struct walk *walk, const char *path)
{
	char folder[PATH_MAX] = "/";

	walk->fd = -1;
	walk->links = walk->depth = 0;
	walk->passed = NULL;
	walk->is_refused = false;
	*walk->rest = '\0';
	if (*path != '/' && !getcwd(folder, sizeof(folder)))
		return -1;
	for (; !strncmp(path, "./", 2) || !strncmp(path, "../", 3); path = strchr(path, '/') + 1)
		if (path[1] == '.' && *folder)
			*strrchr(folder, '/') = '\0';
	if (prepend(walk, path) || prepend(walk, *folder ? folder : "/") || follow_rest(walk))
		close_fd(&walk->fd);
	return walk->fd;
}

int share_open(const struct chaos_config *config, const char *path, bool is_from_peer,
	       struct chaos_error *error)
{
	struct walk walk = { .is_from_peer = is_from_peer };
	int fd;

	find_writable(&walk, config);
	fd = follow(&walk, path);
	if (fd >= 0)
		return fd;
	if (!walk.is_refused)
		return error_errno(error, "cannot open shared directory \"%.400s\"", path);
	return error_invalid(
		error, "shared directory \"%.400s\" is reached by a link or \"..\" that %s", path,
		is_from_peer ? "another host may have chosen" :
			       formatted("the guest can change in share \"%s\"", walk.tag));
}

struct search {
	const struct chaos_config *config;
	struct walk walk;
	struct chaos_error *error;
};

/* A volume with a path is opened as an item of "p9". */
static bool is_a_shares(const struct chaos_config *config, char **path)
{
	for (uint32_t i = 0; i < config->share_count; i++)
		if (path == &config->shares[i].path)
			return true;
	for (uint32_t i = 0; i < config->container.volumes.count; i++)
		if (path == &config->container.volumes.items[i])
			return true;
	return false;
}

static int check_other(const char *role, char **path, void *context)
{
	struct search *search = context;
	int fd;

	if (is_a_shares(search->config, path))
		return 0;
	fd = follow(&search->walk, *path);
	close_fd(&fd);
	if (!search->walk.passed)
		return 0;
	return error_invalid(
		search->error,
		"%s, \"%.400s\", is in share \"%s\", where the guest could replace it by a link to "
		"any file of this host (move it, or give the share access=ro)",
		role, *path, search->walk.passed);
}

int shares_check_others(struct chaos_config *config, struct chaos_error *error)
{
	struct search search = { config, .error = error };

	find_writable(&search.walk, config);
	return search.walk.count ? config_visit_paths(config, check_other, &search) : 0;
}
