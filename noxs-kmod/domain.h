/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known of each domain: whether it is ready, and whether it has ended. */
#ifndef NOXS_DOMAIN_STATUS_H
#define NOXS_DOMAIN_STATUS_H

#include <linux/poll.h>
#include <xen/interface/xen.h>

int noxs_domains_init(void);
void noxs_domains_exit(void);
/* Act on all that Xen has to report, and start removing dead domains' back ends. */
void noxs_domains_take_notices(void);

/* Forget the last domain that had this id. */
void noxs_domain_begin(domid_t domid);
void noxs_domain_set_ready(domid_t domid);
void noxs_domain_forget_suspend(domid_t domid);
/* As NOXS_IOC_WAIT. */
long noxs_domain_wait(domid_t domid, unsigned int mask, long timeout);

/* A reader of the ends of domains. */
struct noxs_listener;
struct noxs_listener *noxs_listener_new(u8 extra);
void noxs_listener_free(struct noxs_listener *listener);
ssize_t noxs_listener_read(struct noxs_listener *listener, char __user *buffer, size_t size,
			   bool block);
__poll_t noxs_listener_poll(struct noxs_listener *listener, struct file *file, poll_table *table);

#endif
