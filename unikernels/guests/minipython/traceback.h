/* SPDX-License-Identifier: BSD-2-Clause */
#ifndef MINIPYTHON_TRACEBACK_H
#define MINIPYTHON_TRACEBACK_H

#include "py/obj.h"

/* Print an uncaught exception as CPython would, with a line that repeats counted. It never raises.
 */
void traceback_print(mp_obj_t exception);

#endif /* MINIPYTHON_TRACEBACK_H */
