/* SPDX-License-Identifier: BSD-2-Clause */
/* What XenStore says of Dom0 itself. */
#ifndef STORE_XENSTORE_DOM0_H
#define STORE_XENSTORE_DOM0_H

#include <stdint.h>

/*
 * xl balloons Dom0 from the target that it finds in XenStore, so an old one would make Dom0 grow
 * again. A xenstored that is absent or hung is passed over.
 */
void dom0_announce_target(uint64_t kib, uint64_t host_kib);

#endif
