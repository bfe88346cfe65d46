/* SPDX-License-Identifier: BSD-2-Clause */
/* File objects: sys.stdin, which is empty, sys.stdout and sys.stderr, and what open() returns. */
#ifndef MINIPYTHON_STREAMS_H
#define MINIPYTHON_STREAMS_H

#include "core/span.h"
#include "py/obj.h"

/* It reads the bytes where they lie. */
mp_obj_t stream_for_reading(struct span bytes, bool is_text);
/* What sys.stdin reads. */
void stream_set_input(struct span bytes);

#endif /* MINIPYTHON_STREAMS_H */
