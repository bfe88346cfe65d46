/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What brings a container's layer back after the host has been down. Other layers are made of files
 * without names. This one's have theirs in LAYER_FOLDER/TOKEN, as hard links, since forks share
 * them.
 *
 *   ID.table, ID.data   the pool of the layer of the disk with this id
 *   ID.base             what lies below it, or a symbolic link to that
 *   ID.thin             "ID-IN-THE-POOL SIZE HAS-BASE"
 *   guest               a copy of its record, from just before it first runs
 *
 * The folder is made after the record, and goes before it. So one without a record is from an
 * earlier boot. Those that return an int give -1 with errno.
 */
#ifndef STATE_LAYER_FOLDER_H
#define STATE_LAYER_FOLDER_H

#include "base/system.h"
#include "state/record.h"

#define LAYER_FOLDER STATE_FOLDER "/layers"

#define LAYER_TABLE "table"
#define LAYER_DATA "data"
#define LAYER_BASE "base"
#define LAYER_THIN "thin"

struct short_text layer_folder_file(const char *token, uint32_t disk, const char *part);

/* The record must be locked. */
int layer_folder_make(struct record *record);
/* Copy the record there, if it has a folder, and wait for the disk. */
int layer_folder_note(const struct record *record);
/* Open that copy. */
int layer_folder_read(struct record *copy, const char *token);
int layer_folder_remove(const char *token);

#endif
