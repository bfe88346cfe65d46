/* SPDX-License-Identifier: BSD-2-Clause */
/* The files of a stored container image, which docs/internals/formats.md specifies. */
#ifndef FORMAT_IMAGE_H
#define FORMAT_IMAGE_H

#define IMAGE_ID_SIZE 65

#define IMAGE_ROOT "root.erofs"
#define IMAGE_SETTINGS "settings"
#define IMAGE_CONFIG "config.json"
#define IMAGE_FORMAT "format"

#define IMAGE_SETTINGS_MAX (128 * 1024UL)

/* IMAGE_FORMAT holds this, the version and a newline. */
#define IMAGE_MAGIC "chaos container image "
#define IMAGE_VERSION 1

#endif
