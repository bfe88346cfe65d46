/* SPDX-License-Identifier: BSD-2-Clause */
/* The names of container images, which mean what they mean to Docker. */
#ifndef CONFIG_IMAGE_NAME_H
#define CONFIG_IMAGE_NAME_H

#include <stdbool.h>

#include "base/error.h"

/* For a name in full, such as docker.io/library/python:latest. */
#define IMAGE_NAME_SIZE 256
#define IMAGE_ID_DIGITS 64
#define IMAGE_ID_LEAST 4

/* Whether it can stand for an image: a name, or an id or the start of one. */
int config_check_image(const char *name, struct chaos_error *error);

/* Write a name in full. A whole id is refused. */
int image_name_expand(const char *name, char full[IMAGE_NAME_SIZE], struct chaos_error *error);
/* The same without the registry and the path that are the default. It points into `full`. */
const char *image_name_shorten(const char *full);
/* The digits, if the text could be an id or the start of one. Or NULL. */
const char *image_name_digits(const char *name);

#endif
