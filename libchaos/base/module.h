/* SPDX-License-Identifier: BSD-2-Clause */
/* The kernel's modules, by the names of their files. */
#ifndef BASE_MODULE_H
#define BASE_MODULE_H

#include <stdbool.h>

bool module_is_loaded(const char *module);
/* For that release of Linux, or with NULL for the running one. */
bool module_is_installed(const char *release, const char *module);
/* Whether it is known to be neither. A unit's sandbox may hide what is installed. */
bool module_is_missing(const char *module);

#endif
