/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages for the operator. */
#ifndef COMPUTE_REPORT_H
#define COMPUTE_REPORT_H

#define PROGRAM "chaos-compute"

/* Print one line on standard error, with each control byte as \xNN, and return -1. */
__attribute__((format(printf, 1, 2))) int report(const char *format, ...);

#endif
