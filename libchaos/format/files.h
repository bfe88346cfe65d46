/* SPDX-License-Identifier: BSD-2-Clause */
/* Open files, each with the part that it plays. They are what a client passes to chaosd. */
#ifndef FORMAT_FILES_H
#define FORMAT_FILES_H

#include "config/config.h"

#define FILES_MAX (2 + CONFIG_DISKS_MAX + CONFIG_SHARES_MAX)

/* The numbers are part of chaosd's protocol. */
enum file_role {
	FILE_KERNEL = 1,
	FILE_RAMDISK,
	FILE_BAKED, /* a baked image's folder, held against its removal */
	FILE_USERDATA,
	FILE_SAVE,
	FILE_DISK, /* with O_PATH, so that it counts as neither a reader nor a writer */
	FILE_INPUT, /* these two are the ends of a migration's link */
	FILE_OUTPUT,
	FILE_SHARE, /* with O_PATH */
	FILE_RECORD, /* a guest's, with O_PATH */
};

/* Zero it to start. */
struct files {
	uint32_t count;
	struct file_label {
		uint16_t role;
		uint16_t index; /* in the config's list, for a role that several files have */
	} labels[FILES_MAX];
	int fds[FILES_MAX];
};

#define cleanup_files cleanup(files_close)

/* Take over the result of an open, in place of any file with that label. Returns -1 for -1. */
int files_put(struct files *files, enum file_role role, uint32_t index, int fd);
/* These two give -1 for a file that is not there. After the second, the caller must close it. */
int files_get(const struct files *files, enum file_role role, uint32_t index);
int files_take(struct files *files, enum file_role role);
void files_close(struct files *files);

/* How the files of a config that came from another host are opened. */
struct opener {
	/* With O_PATH. `what` names the file in messages. */
	int (*open)(void *context, enum file_role role, const char *what, const char *path,
		    struct chaos_error *error);
	void *context;
};

/* Open and put a file, unless `path` is NULL. With a NULL opener, any path will do. */
int files_open(struct files *files, enum file_role role, uint32_t index, const char *path,
	       const struct opener *opener, struct chaos_error *error);

#endif
