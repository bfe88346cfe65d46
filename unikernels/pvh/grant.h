/* SPDX-License-Identifier: BSD-2-Clause */
/* Sharing this guest's pages with another domain, through one frame of grants. */
#ifndef PVH_GRANT_H
#define PVH_GRANT_H

#include "core/base.h"

#include <xen/grant_table.h>

/* Running out is fatal. */
grant_ref_t grant_writable(domid_t remote, const void *page);
grant_ref_t grant_read_only(domid_t remote, const void *page);

/* Allow no new access. False if the other domain still has the page mapped. */
bool grant_revoke(grant_ref_t ref);

/* In a new domain, forget the old one's grants. */
void grant_resume(void);

#endif /* PVH_GRANT_H */
