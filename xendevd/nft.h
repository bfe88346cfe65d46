/* SPDX-License-Identifier: BSD-2-Clause */
/* nftables, from any thread. In each family, our table is named NFT_TABLE. */
#ifndef XENDEVD_NFT_H
#define XENDEVD_NFT_H

#include <netinet/in.h>

#include <linux/netfilter.h>

#include "config/reach.h"
#include "event_loop.h"

#define NFT_TABLE "chaos"

/* Put a file in the program as `name`, with a NUL after it. It ends at `name`_end. */
#define EMBED(name, path)                                                                   \
	extern const char(name)[], name##_end[];                                            \
	__asm__(".pushsection .rodata\n.balign 8\n" #name ":\n.incbin \"" path "\"\n" #name \
		"_end:\n.byte 0\n.popsection")

/* Commands for nft(8), which are carried out as one or not at all. Zero it to start. */
struct nft_script {
	char *text;
	bool is_short; /* memory ran out */
};

__attribute__((format(printf, 2, 3))) void nft_add(struct nft_script *script, const char *format,
						   ...);
/* This empties the script. One that is empty already costs nothing. */
int nft_run(struct nft_script *script, struct chaos_error *error);
/* What a command prints, or NULL if it fails. The caller frees it. */
char *nft_list(const char *command);

/*
 * An element of a set. For what each vif needs, a script would be too slow: to read one interface's
 * number, it lists them all. Each part of a key is padded to four bytes.
 */
struct nft_element {
	uint8_t family; /* NFPROTO_* */
	const char *set;
	const void *key;
	size_t size;
};

#define NFT_ELEMENTS_MAX 16

/* Each is one transaction, and doing it again is harmless. They return -1 with errno. */
int nft_add_elements(const struct nft_element *elements, size_t count);
int nft_remove_elements(const struct nft_element *elements, size_t count);
bool nft_has_element(const struct nft_element *element);
/* Have conntrack forget the flows to a port of Dom0, so that their next packet is looked at anew.
 */
int nft_forget_flows(const struct service_address *port);
/* The netlink port of those four, or 0 with errno. */
uint32_t nft_own_port(void);

/* nft_watch.c: what other programs do to the rules. The handlers run in the loop. */
struct nft_watcher {
	void (*on_loss)(void); /* part of one of our tables is gone */
	void (*on_filter)(void); /* iptables' table "filter" has changed. Or NULL */
	struct nft_watcher *next;
};

void nft_watch_prepare(sd_event *loop);
/* Listen from now on. Only the loop's thread may call this. */
int nft_watch(struct nft_watcher *watcher, struct chaos_error *error);

#endif
