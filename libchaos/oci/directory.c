// SPDX-License-Identifier: BSD-2-Clause
/* A directory of the host's as an image. No link in it is followed, and no device is opened. */
#include <dirent.h>
#include <fcntl.h>
#include <search.h>
#include <sys/xattr.h>

#include "oci.h"

struct linked {
	dev_t device;
	ino_t number;
	struct inode *inode;
};

static FILE *spool;
static uint64_t spooled;
static EVP_MD_CTX *digest;
static void *linked_files;
static char path[PATH_MAX]; /* of the file that is being read, from the top */

__attribute__((noreturn)) static void cannot_read(void)
{
	die_errno("cannot read %.200s", *path ? path : "it");
}

static void digest_bytes(const void *bytes, uint64_t size)
{
	EVP_DigestUpdate(digest, &size, sizeof(size));
	EVP_DigestUpdate(digest, bytes, size);
}

static void read_xattrs(struct inode *inode, int pin)
{
	static char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
	const struct short_text place = short_text("/proc/self/fd/%d", pin);
	ssize_t length = listxattr(place.text, names, sizeof(names));

	if (length < 0 && errno != ENOTSUP)
		cannot_read();
	for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
		ssize_t size = getxattr(place.text, names + at, value, sizeof(value));

		if (size < 0)
			cannot_read();
		inode_add_xattr(inode, path, names + at, value, size);
	}
	for (const struct xattr *xattr = inode->xattrs; xattr; xattr = xattr->next) {
		digest_bytes(xattr->name, strlen(xattr->name));
		digest_bytes(xattr->value, xattr->size);
	}
}

static void read_content(struct inode *inode, int pin)
{
	static char buffer[CHUNK_SIZE];
	cleanup_close int fd = reopen(pin, O_RDONLY);
	ssize_t count = -1;

	while (fd >= 0 &&
	       (count = read_fully(fd, buffer, sizeof(buffer), (off_t)inode->size)) > 0) {
		inode->size += count;
		spooled += count;
		if (spooled > bytes_max)
			refuse("its files take more than %llu MiB", bytes_max / MIB);
		digest_bytes(buffer, count);
		file_write(spool, buffer, count);
		report_progress(spooled);
	}
	if (count < 0)
		cannot_read();
}

static void read_target(struct inode *inode, int pin)
{
	char target[PATH_MAX];
	ssize_t length = readlinkat(pin, "", target, sizeof(target));

	if (length < 0)
		cannot_read();
	if (length > PATH_BYTES_MAX)
		refuse("%.200s: the link's target is too long", path);
	inode->target = keep_text(target, length);
	digest_bytes(target, length);
}

static struct inode *read_inode(int pin, const struct stat *status)
{
	const uint64_t facts[] = {
		status->st_mode, status->st_uid,	 status->st_gid,
		status->st_rdev, status->st_mtim.tv_sec, status->st_mtim.tv_nsec
	};
	struct inode *inode = keep(sizeof(*inode));

	*inode = (struct inode){ .mode = status->st_mode,
				 .uid = status->st_uid,
				 .gid = status->st_gid,
				 .device = status->st_rdev,
				 .offset = spooled,
				 .layer = 1 };
	if (status->st_mtim.tv_sec >= 0)
		inode->mtime = status->st_mtim;
	digest_bytes(facts, sizeof(facts));
	read_xattrs(inode, pin);
	if (S_ISREG(inode->mode))
		read_content(inode, pin);
	if (S_ISLNK(inode->mode))
		read_target(inode, pin);
	return inode;
}

static int by_identity(const void *left, const void *right)
{
	const struct linked *a = left, *b = right;

	return (a->number > b->number) - (a->number < b->number) ?:
		       (a->device > b->device) - (a->device < b->device);
}

static struct inode *find_inode(int pin, const struct stat *status)
{
	struct linked *linked;

	if (S_ISDIR(status->st_mode) || status->st_nlink < 2)
		return read_inode(pin, status);
	linked = keep(sizeof(*linked));
	*linked = (struct linked){ status->st_dev, status->st_ino, NULL };
	linked = *(struct linked **)need(tsearch(linked, &linked_files, by_identity));
	if (linked->inode)
		digest_bytes(&linked->inode->offset, sizeof(linked->inode->offset));
	else
		linked->inode = read_inode(pin, status);
	return linked->inode;
}

static void read_folder(int folder);

static void read_entry(int folder, const char *name)
{
	cleanup_close int pin = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	struct stat status;

	if (pin < 0 || fstat(pin, &status))
		cannot_read();
	/* Device 0:0 would be a whiteout to the guest's overlayfs. */
	if (S_ISSOCK(status.st_mode) || (S_ISCHR(status.st_mode) && !status.st_rdev))
		return;
	digest_bytes(path, strlen(path));
	tree_put(path, find_inode(pin, &status));
	if (S_ISDIR(status.st_mode))
		read_folder(pin);
}

static int is_entry(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* In order, so that the same files give the same id. The tree limits the depth. */
static void read_folder(int folder)
{
	size_t length = strlen(path);
	struct dirent **entries;
	int count = scandirat(folder, ".", &entries, is_entry, alphasort);

	if (count < 0)
		cannot_read();
	for (int i = 0; i < count; i++) {
		if (length + 1 + strlen(entries[i]->d_name) > PATH_BYTES_MAX)
			refuse("%.200s: the name is too long", path);
		stpcpy(stpcpy(path + length, length ? "/" : ""), entries[i]->d_name);
		read_entry(folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	path[length] = '\0';
}

FILE *directory_read(struct image *image, int folder)
{
	cleanup_stdio FILE *file = file_create(IMAGE_CONFIG);
	struct short_text config;

	spool = scratch_open();
	digest = digest_start("sha256");
	report_stage(0);
	read_folder(folder);
	file_flush(spool);
	config = short_text("{\"architecture\":\"amd64\",\"os\":\"linux\",\"files\":\"%s\"}\n",
			    digest_finish(digest).text);
	image->config = json_parse(config.text, strlen(config.text), IMAGE_CONFIG);
	memcpy(image->id, digest_check(digest_of("sha256", config.text, strlen(config.text)).text),
	       IMAGE_ID_SIZE);
	file_write(file, config.text, strlen(config.text));
	file_flush(file);
	return spool;
}
