// SPDX-License-Identifier: BSD-2-Clause
/* Applying each layer to the tree, once all of it has matched its digests. */
#include <sys/sysmacros.h>

#include "oci.h"

#define WHITEOUT ".wh."
#define OPAQUE ".wh..wh..opq"
#define ID_MAX 0xfffffffeLL
#define MAJOR_MAX 0xfff
#define MINOR_MAX 0xfffff
/* Twice what ext4 holds. mkfs.erofs fails on a few times as much. */
#define XATTR_BYTES_MAX (8 * 1024UL)
#define XATTR_OVERHEAD 16

struct change {
	const char *path;
	const char *hard_link; /* what it links to, or NULL */
	struct inode *inode; /* NULL for a hard link */
	int depth;
};

static FILE *spool;
static uint64_t spooled;

static const char *inner_path(const char *name)
{
	char clean[PATH_MAX];

	if (!path_clean(name ?: "", clean))
		refuse("\"%.200s\" points outside the image", name);
	return keep_text(clean, strlen(clean));
}

/*
 * trusted.* is for the kernel that mounts the image, whose overlayfs would obey it. A label of
 * SELinux belongs to the host that built the image. Linux knows no other prefixes than these.
 */
static bool is_kept(const char *name)
{
	return (starts_with(name, "user.") && name[strlen("user.")]) ||
	       (starts_with(name, "security.") && name[strlen("security.")] &&
		strcmp(name, "security.selinux") != 0) ||
	       !strcmp(name, "system.posix_acl_access") ||
	       !strcmp(name, "system.posix_acl_default");
}

void inode_add_xattr(struct inode *inode, const char *path, const char *name, const void *value,
		     size_t size)
{
	size_t total = XATTR_OVERHEAD + strlen(name) + size;
	struct xattr *xattr;

	/* A pax record's key ends at the first "=". */
	if (!is_kept(name) || strchr(name, '='))
		return;
	for (xattr = inode->xattrs; xattr; xattr = xattr->next) {
		if (!strcmp(xattr->name, name))
			return;
		total += XATTR_OVERHEAD + strlen(xattr->name) + xattr->size;
	}
	if (total > XATTR_BYTES_MAX || strlen(name) > XATTR_NAME_MAX)
		refuse("the extended attributes of \"%.200s\" are too long", path);
	xattr = keep(sizeof(*xattr));
	*xattr = (struct xattr){ inode->xattrs, keep_text(name, strlen(name)),
				 keep_text(value, size), size };
	inode->xattrs = xattr;
}

static void read_xattrs(struct inode *inode, struct archive_entry *entry, const char *path)
{
	const void *value;
	const char *name;
	size_t size;

	archive_entry_xattr_reset(entry);
	while (archive_entry_xattr_next(entry, &name, &value, &size) == ARCHIVE_OK)
		inode_add_xattr(inode, path, name, value, size);
}

static void read_status(struct inode *inode, struct archive_entry *entry, const char *path)
{
	bool is_device = S_ISCHR(inode->mode) || S_ISBLK(inode->mode);
	uint64_t uid = archive_entry_uid(entry), gid = archive_entry_gid(entry);
	uint64_t major = is_device ? archive_entry_rdevmajor(entry) : 0;
	uint64_t minor = is_device ? archive_entry_rdevminor(entry) : 0;

	if (uid > ID_MAX || gid > ID_MAX || major > MAJOR_MAX || minor > MINOR_MAX)
		refuse("\"%.200s\" has an owner or a device number out of range", path);
	inode->uid = uid;
	inode->gid = gid;
	inode->device = makedev(major, minor);
	if (archive_entry_mtime(entry) >= 0)
		inode->mtime = (struct timespec){ archive_entry_mtime(entry),
						  archive_entry_mtime_nsec(entry) };
}

static struct inode *read_inode(struct layer_stream *stream, struct archive_entry *entry,
				const char *path)
{
	const char *target = archive_entry_symlink(entry) ?: "";
	struct inode *inode = keep(sizeof(*inode));

	inode->mode = archive_entry_mode(entry) & (S_IFMT | ALLPERMS);
	read_status(inode, entry, path);
	read_xattrs(inode, entry, path);
	inode->offset = spooled;
	switch (inode->mode & S_IFMT) {
	case S_IFREG:
		inode->size = stream_copy(stream, spool);
		spooled += inode->size;
		return inode;
	case S_IFLNK:
		if (!*target || strlen(target) > PATH_BYTES_MAX)
			refuse("%.200s: the link's target is empty or too long", path);
		inode->target = keep_text(target, strlen(target));
		inode->mode |= ACCESSPERMS;
		return inode;
	case S_IFDIR:
	case S_IFCHR:
	case S_IFBLK:
	case S_IFIFO:
		return inode;
	default:
		refuse("\"%.200s\" is of an unknown type", path);
	}
}

static void read_changes(struct layer_stream *stream, size_t number, struct vector *changes)
{
	struct archive_entry *entry;

	while ((entry = stream_next(stream))) {
		struct change change = { .path = inner_path(archive_entry_pathname(entry)) };

		if (changes->count == FILES_MAX)
			refuse("a layer has more than %d files", FILES_MAX);
		if (archive_entry_hardlink(entry))
			change.hard_link = inner_path(archive_entry_hardlink(entry));
		else
			change.inode = read_inode(stream, entry, change.path);
		if (change.inode)
			change.inode->layer = number;
		for (const char *at = change.path; *at; at++)
			change.depth += *at == '/';
		if (change.depth >= DEPTH_MAX)
			refuse("%.200s: more than %d folders deep", change.path, DEPTH_MAX);
		keep_item(changes, &change, sizeof(change));
	}
}

static void apply_whiteout(const char *path, const char *name)
{
	const char *hidden = name + strlen(WHITEOUT);
	bool is_opaque = !strcmp(name, OPAQUE);
	char target[PATH_MAX];
	struct node *node;

	if (!*hidden || !strcmp(hidden, ".") || !strcmp(hidden, ".."))
		refuse("\"%.200s\" is a whiteout of nothing", path);
	snprintf(target, sizeof(target), "%.*s%s", (int)(name - path), path,
		 is_opaque ? "" : hidden);
	node = is_opaque ? tree_get(target, true) : NULL;
	if (node)
		node->children = NULL;
	if (!is_opaque)
		tree_remove(target);
}

/* Take out of the lower layers what this hides. */
static void hide(const struct change *change)
{
	const char *name = basename(change->path);
	const struct node *node;

	if (starts_with(name, WHITEOUT)) {
		apply_whiteout(change->path, name);
	} else if (change->inode && S_ISDIR(change->inode->mode)) {
		node = tree_get(change->path, false);
		if (node && !S_ISDIR(node->inode->mode))
			tree_remove(change->path);
	}
}

static void add(const struct change *change)
{
	const struct node *other = change->hard_link ? tree_get(change->hard_link, false) : NULL;
	struct inode *inode = other ? other->inode : change->inode;

	if (!inode || (other && S_ISDIR(inode->mode)))
		refuse("\"%.200s\" is a hard link to \"%.200s\": no such file", change->path,
		       change->hard_link);
	/* This device is overlayfs's own form of a whiteout. */
	if (S_ISCHR(inode->mode) && !inode->device)
		tree_remove(change->path);
	else
		tree_put(change->path, inode);
}

/*
 * A whiteout hides nothing of its own layer, wherever in the layer it comes. From the top down, no
 * path is resolved through a link that the layer removes.
 */
static void apply(const struct change *changes, size_t count)
{
	for (int depth = 0; depth < DEPTH_MAX; depth++)
		for (size_t i = 0; i < count; i++)
			if (changes[i].depth == depth)
				hide(&changes[i]);
	for (size_t i = 0; i < count; i++)
		if (!starts_with(changes[i].path, WHITEOUT) &&
		    !strstr(changes[i].path, "/" WHITEOUT))
			add(&changes[i]);
}

/* This also finds a missing layer before the work begins. */
static uint64_t stored_size(const struct image *image)
{
	uint64_t size = 0;

	for (size_t i = 0; i < image->layer_count; i++) {
		struct blob blob = source_blob(image->layers[i].name);

		size += blob.size;
		close(blob.fd);
	}
	if (size > bytes_max)
		refuse("the layers take more than %llu MiB", bytes_max / MIB);
	return size;
}

FILE *layers_apply(const struct image *image)
{
	uint64_t done = 0;

	spool = scratch_open();
	report_stage(stored_size(image));
	for (size_t i = 0; i < image->layer_count; i++) {
		struct layer_stream *stream = stream_open(&image->layers[i], i + 1, done);
		cleanup_vector struct vector changes = { 0 };

		read_changes(stream, i + 1, &changes);
		done = stream_close(stream);
		apply(changes.items, changes.count);
	}
	file_flush(spool);
	return spool;
}
