/* SPDX-License-Identifier: BSD-2-Clause */
/* All of libchaos that chaosd may use beside chaos.h. It is linked in, so this is no ABI. */
#ifndef INTERNAL_H
#define INTERNAL_H

#include "base/error.h"
#include "base/prefix.h"
#include "base/text.h"

/* Its settings, which have the syntax of a config */
#include "config/ascii.h"
#include "config/reach.h"
#include "config/resolve.h"

/* Requests */
#include "api/client.h"
#include "api/container.h"
#include "api/host.h"
#include "format/message.h"

/* Guests and shells */
#include "device/layer.h"
#include "device/script.h"
#include "device/share.h"
#include "guest/check.h"
#include "guest/exit.h"
#include "guest/reap.h"
#include "guest/receive.h"
#include "guest/restart.h"
#include "guest/start.h"
#include "guest/templates.h"
#include "guest/xl_monitor.h"
#include "state/baked_store.h"
#include "state/container_config.h"
#include "state/lease.h"
#include "state/manifest.h"
#include "state/record_config.h"
#include "state/spool.h"
#include "xen/dying.h"
#include "xen/machine.h"
#include "xen/numa.h"
#include "xen/transfer.h"

/* News of them, and their consoles */
#include "state/folders.h"
#include "state/logfile.h"
#include "store/xenstore/foreign.h"
#include "store/xenstore/mirror.h"
#include "store/xenstore/xenstore.h"
#include "xen/control.h"
#include "xen/ring.h"

#endif
