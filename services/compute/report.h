/* SPDX-License-Identifier: BSD-2-Clause */
/* Messages for the operator. */
#ifndef COMPUTE_REPORT_H
#define COMPUTE_REPORT_H

#include "log.h"

#define PROGRAM "chaos-compute"

#endif
