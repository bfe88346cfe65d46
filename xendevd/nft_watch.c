// SPDX-License-Identifier: BSD-2-Clause
/* Noticing that another program has removed our rules, as `nft flush ruleset` does. */
#include <libmnl/libmnl.h>
#include <linux/filter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <string.h>

#include "base/sysfs.h"
#include "nft.h"

#define QUEUE_BYTES (8 * 1024 * 1024)
#define MESSAGE_BYTES 65536

struct changes {
	bool has_lost, has_filter;
};

static sd_event *main_loop;
static struct mnl_socket *news;
static struct nft_watcher *watchers;
/* Who made a transaction is told only at its end. */
static struct changes of_transaction, of_others;

static const struct nlattr *find(const struct nlmsghdr *message, int type)
{
	const struct nlattr *attribute;

	mnl_attr_for_each(attribute, message,
			  sizeof(struct nfgenmsg)) if (mnl_attr_get_type(attribute) ==
						       type) return attribute;
	return NULL;
}

static void end_transaction(const struct nlmsghdr *message)
{
	const struct nlattr *thread = find(message, NFTA_GEN_PROC_PID);

	if (!thread || !sysfs_exists("/proc/self/task/%u", ntohl(mnl_attr_get_u32(thread)))) {
		of_others.has_lost |= of_transaction.has_lost;
		of_others.has_filter |= of_transaction.has_filter;
	}
	of_transaction = (struct changes){ 0 };
}

static int take_message(const struct nlmsghdr *message, UNUSED void *context)
{
	int type = NFNL_MSG_TYPE(message->nlmsg_type);
	/* Every kind of object has its table under this number. */
	const struct nlattr *table = find(message, NFTA_TABLE_NAME);

	if (type == NFT_MSG_NEWGEN)
		end_transaction(message);
	else if (table && !strcmp(mnl_attr_get_str(table), "filter"))
		of_transaction.has_filter = true;
	else if (table && !strcmp(mnl_attr_get_str(table), NFT_TABLE))
		of_transaction.has_lost = true;
	return MNL_CB_OK;
}

static int on_news(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		   UNUSED void *context)
{
	static _Alignas(struct nlmsghdr) char buffer[MESSAGE_BYTES];
	ssize_t length;

	while ((length = mnl_socket_recvfrom(news, buffer, sizeof(buffer))) > 0 ||
	       errno == ENOBUFS || errno == ENOSPC)
		if (length > 0)
			mnl_cb_run(buffer, length, 0, 0, take_message, NULL);
		else
			of_others = (struct changes){ true, true };
	for (struct nft_watcher *watcher = watchers; watcher; watcher = watcher->next) {
		if (of_others.has_lost)
			watcher->on_loss();
		if (of_others.has_filter && watcher->on_filter)
			watcher->on_filter();
	}
	of_others = (struct changes){ 0 };
	return 0;
}

/* So that a plug does not wake the loop. */
static int ignore_own_elements(int fd)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct nlmsghdr, nlmsg_pid)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htonl(nft_own_port()), 0, 1),
		BPF_STMT(BPF_RET | BPF_K, 0),
		BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
	};

	return setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER,
			  &(struct sock_fprog){ COUNT_OF(steps), steps },
			  sizeof(struct sock_fprog));
}

static int listen_once(struct chaos_error *error)
{
	int fd;

	if (news)
		return 0;
	news = mnl_socket_open2(NETLINK_NETFILTER, SOCK_CLOEXEC | SOCK_NONBLOCK);
	if (!news)
		return error_errno(error, "cannot watch nftables");
	fd = mnl_socket_get_fd(news);
	setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &(int){ QUEUE_BYTES }, sizeof(int));
	if (ignore_own_elements(fd) ||
	    mnl_socket_bind(news, 1U << (NFNLGRP_NFTABLES - 1), MNL_SOCKET_AUTOPID))
		error_errno(error, "cannot watch nftables");
	else if (event_loop_watch(main_loop, fd, on_news, NULL, error))
		return 0;
	mnl_socket_close(take_pointer(news));
	return -1;
}

void nft_watch_prepare(sd_event *loop)
{
	main_loop = loop;
}

int nft_watch(struct nft_watcher *watcher, struct chaos_error *error)
{
	if (listen_once(error))
		return -1;
	for (const struct nft_watcher *each = watchers; each; each = each->next)
		if (each == watcher)
			return 0;
	watcher->next = watchers;
	watchers = watcher;
	return 0;
}
