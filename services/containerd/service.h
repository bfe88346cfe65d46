/* SPDX-License-Identifier: BSD-2-Clause */
/* containerd's Task service. Its versions 2 and 3 have the same messages. */
#ifndef SHIM_SERVICE_H
#define SHIM_SERVICE_H

#include "ttrpc.h"

ttrpc_handler service_answer;

#endif
