// SPDX-License-Identifier: BSD-2-Clause
/* NOTE has a digest of the image's files, and then their paths. Whoever makes the image locks it.
 */
#include "guest_image.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "base/program.h"
#include "snapshot.h"

#define NOTE "/var/lib/chaos/" GUEST_IMAGE
#define CRUN "/usr/bin/crun"
#define LOADER "/lib64/ld-linux-x86-64.so.2"
#define WARM_LIST ".chaos-warm" /* of what a base is to have in memory */
#define FILE_MAX (64 * MIB)

static bool is_current(struct chaos_host *host)
{
	cleanup_free char *note = file_read(AT_FDCWD, NOTE, MIB, NULL);
	char *paths = note;
	const char *digest = strsep(&paths, ":");
	struct short_text now;

	return paths && !digest_files(&now, paths) && !strcmp(now.text, digest) &&
	       image_is_stored(host, GUEST_IMAGE);
}

struct tree {
	int root;
	char *paths, *names; /* of its files on the host and in the image, each after a colon */
	struct chaos_error *error;
};

static void add_path(char **list, const char *path)
{
	cleanup_free char *earlier = *list;

	*list = text_new("%s:%s", earlier ?: "", path);
}

static int add_file(struct tree *tree, const char *from, const char *to)
{
	cleanup_free char *path = text_new("/proc/self/fd/%d%s", tree->root, to);
	size_t size;
	cleanup_free char *bytes = file_read(AT_FDCWD, from, FILE_MAX, &size);

	make_parents(path);
	if (!bytes || file_write(AT_FDCWD, path, bytes, size) || chmod(path, 0755))
		return error_errno(tree->error, "cannot copy %.200s for the guest", from);
	add_path(&tree->paths, from);
	add_path(&tree->names, to);
	return 0;
}

/* The loader prints a line for each library, with its path as the one word that has a slash first.
 */
static int add_program(struct tree *tree, const char *from, const char *to)
{
	cleanup_close int out = memfd_create("libraries", MFD_CLOEXEC);
	cleanup_program struct program loader = { 0 };
	cleanup_free char *list = NULL;

	if (add_file(tree, from, to) ||
	    program_start(&loader, (const char *[]){ LOADER, "--list", from, NULL }, -1, out,
			  tree->error) ||
	    program_finish(&loader, tree->error))
		return -1;
	list = file_read(AT_FDCWD, formatted("/proc/self/fd/%d", out), MIB, NULL);
	for (char *rest = list, *word; (word = strsep(&rest, " \t\n"));)
		if (*word == '/' && add_file(tree, word, word))
			return -1;
	return 0;
}

/* It is in no namespace, so it cannot be left behind. */
static int make_root(void)
{
	cleanup_close int context = fsopen("tmpfs", FSOPEN_CLOEXEC), root = -1;

	if (context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	root = fsmount(context, FSMOUNT_CLOEXEC, 0);
	return root < 0 || mkdirat(root, "run", 0755) ? -1 : take_fd(&root);
}

static void release(struct tree *tree)
{
	close_fd(&tree->root);
	free(tree->paths);
	free(tree->names);
}

static int make_image(struct chaos_host *host, struct chaos_error *error)
{
	cleanup(release) struct tree tree = { make_root(), NULL, NULL, error };
	cleanup_free char *own = realpath("/proc/self/exe", NULL), *program = NULL, *note = NULL;
	struct short_text digest;

	if (tree.root < 0 || !own)
		return error_errno(error, "cannot make the guest's image");
	if (access(CRUN, X_OK))
		return error_unavailable(error, "the guest needs " CRUN " (install crun)");
	program = text_new("%.*s../lib/chaos" GUEST_PROGRAM, (int)(basename(own) - own), own);
	if (add_program(&tree, program, GUEST_PROGRAM) || add_program(&tree, CRUN, CRUN))
		return -1;
	if (file_write_text(tree.root, WARM_LIST, tree.names))
		return error_errno(error, "cannot make the guest's image");
	if (chaos_image_import_files(host, GUEST_IMAGE, NULL, tree.root, NULL, NULL, error))
		return -1;
	if (!digest_files(&digest, tree.paths + 1))
		note = text_new("%s%s", digest.text, tree.paths);
	if (!note || file_write_text(AT_FDCWD, NOTE, note))
		return error_errno(error, "cannot write " NOTE);
	return 0;
}

int guest_image_provide(struct chaos_host *host, struct chaos_error *error)
{
	cleanup_close int note = -1;

	if (is_current(host))
		return 0;
	make_parents(NOTE);
	note = open(NOTE, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
	if (note < 0 || flock(note, LOCK_EX))
		return error_errno(error, "cannot lock " NOTE);
	return is_current(host) ? 0 : make_image(host, error);
}
