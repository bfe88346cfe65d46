/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A PV guest's memory. Its page tables hold host frames, which libxenguest knows how to
 * rewrite, so its stream is carried whole.
 */
#ifndef SAVE_PV_H
#define SAVE_PV_H

#include "guest/shell.h"
#include "save/capture.h"

int pv_write(struct capture *capture, struct chaos_error *error);
/* Read up to and with SAVE_END into an empty shell, and give its loader the rings' frames. */
int pv_read(struct chaos_host *host, struct shell *shell, struct stream *stream,
	    struct chaos_error *error);

#endif
