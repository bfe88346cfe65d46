/* SPDX-License-Identifier: BSD-2-Clause */
/* What there is to know of a guest that xl runs. */
#ifndef API_XL_GUEST_H
#define API_XL_GUEST_H

#include <json-c/json.h>

#include "store/xenstore/client.h"
#include "xen/control.h"

struct xl_guest {
	struct chaos_host *host;
	struct domain_info info;
	struct json_object *stored; /* libxl's config, as it was when the guest started */
};

/* A number in the guest's home in XenStore, or 0. */
uint64_t xl_guest_number(const struct xl_guest *guest, const char *key);
/* Its config as it is now. Whatever chaos cannot do is refused by name. */
struct chaos_config *xl_guest_config(const struct xl_guest *guest, struct chaos_error *error);

#endif
