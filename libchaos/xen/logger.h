/* SPDX-License-Identifier: BSD-2-Clause */
/* What Xen's libraries have to say when they fail. */
#ifndef XEN_LOGGER_H
#define XEN_LOGGER_H

/* It prints nothing, and keeps each thread's first complaint. */
extern struct xentoollog_logger xen_logger;
void xen_complaint_clear(void);
/* The complaint since it was last cleared, without its place in Xen's source. */
const char *xen_complaint(void);

#endif
