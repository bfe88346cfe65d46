/* SPDX-License-Identifier: BSD-2-Clause */
/* Xen's libraries, and what they have to say when they fail. */
#ifndef XEN_XEN_H
#define XEN_XEN_H

#include <stdbool.h>
#include <xenctrl.h>
#include <xentoollog.h>

/* Make a logger that prints nothing, and keeps each thread's first complaint. */
void xen_logger_init(xentoollog_logger *logger);
void xen_complaint_clear(void);
/* The complaint since it was last cleared, without its place in Xen's source. */
const char *xen_complaint(void);

#endif
