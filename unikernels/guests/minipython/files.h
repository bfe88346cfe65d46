/* SPDX-License-Identifier: BSD-2-Clause */
/* The program's files and the library's, for import, open() and the module `os`. All are read-only.
 */
#ifndef MINIPYTHON_FILES_H
#define MINIPYTHON_FILES_H

#include "core/span.h"
#include "py/qstr.h"

/* The folder that the library appears in. */
#define FILES_LIBRARY ".library"

/* Take an archive or a lone file, and return the path to run. A bad archive raises ValueError. */
qstr files_mount(struct span bytes);

#endif /* MINIPYTHON_FILES_H */
