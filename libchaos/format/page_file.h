/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A guest's pages, kept apart from its stream. Each run takes as many pages of the file as it has
 * frames, so all are aligned, and those without data are holes. These return -1 with errno.
 */
#ifndef FORMAT_PAGE_FILE_H
#define FORMAT_PAGE_FILE_H

#include "format/save.h"

/* Zero the rest to start. */
struct page_file {
	int fd; /* borrowed */
	uint64_t next; /* the first page of the next run */
	uint64_t free_mark; /* for a writer, as in noxs_identity.h */
};

/* `data` has the run's pages of the kind SAVE_PAGE_DATA, one after another. */
int page_file_put(struct page_file *file, const struct save_run *run, const char *data);
int page_file_get(struct page_file *file, const struct save_run *run, char *data);
/* After the last put. */
int page_file_finish(const struct page_file *file);

#endif
