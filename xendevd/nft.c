// SPDX-License-Identifier: BSD-2-Clause
#include "nft.h"

#include <libmnl/libmnl.h>
#include <libnftnl/common.h>
#include <libnftnl/set.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_conntrack.h>
#include <nftables/libnftables.h>
#include <string.h>

#define BUFFER_SIZE 8192
/* Of CTA_FILTER_ORIG_FLAGS. They are ABI, but no header has them. */
#define MATCH_DESTINATION (1U << 1)
#define MATCH_PROTOCOL (1U << 3)
#define MATCH_DESTINATION_PORT (1U << 5)

DEFINE_CLEANUP(free_context, struct nft_ctx, nft_ctx_free)
DEFINE_CLEANUP(free_set, struct nftnl_set, nftnl_set_free)

static pthread_mutex_t script_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t socket_lock = PTHREAD_MUTEX_INITIALIZER;
static struct mnl_socket *netfilter;

void nft_add(struct nft_script *script, const char *format, ...)
{
	size_t length = script->text ? strlen(script->text) : 0;
	char *line, *longer = NULL;
	va_list arguments;
	int size;

	va_start(arguments, format);
	size = vasprintf(&line, format, arguments);
	va_end(arguments);
	if (size >= 0)
		longer = realloc(script->text, length + size + sizeof("\n"));
	if (longer) {
		stpcpy(stpcpy(longer + length, line), "\n");
		script->text = longer;
	}
	script->is_short |= !longer;
	if (size >= 0)
		free(line);
}

/* A context keeps the errors of its last command, and opening one takes little. */
static int run(const char *text, char **output, struct chaos_error *error)
{
	guard(&script_lock);
	cleanup(free_context) struct nft_ctx *context = nft_ctx_new(NFT_CTX_DEFAULT);
	const char *cause;

	if (!context || nft_ctx_buffer_output(context) || nft_ctx_buffer_error(context))
		return error_no_memory(error);
	nft_ctx_input_set_flags(context, NFT_CTX_INPUT_NO_DNS);
	if (!nft_run_cmd_from_buffer(context, text)) {
		if (output)
			*output = strdup(nft_ctx_get_output_buffer(context));
		return 0;
	}
	cause = nft_ctx_get_error_buffer(context);
	return error_set(error, CHAOS_ERROR_SYSTEM, "nftables: %.200s", cause);
}

int nft_run(struct nft_script *script, struct chaos_error *error)
{
	cleanup_free char *text = script->text;
	bool is_short = script->is_short;

	*script = (struct nft_script){ 0 };
	if (is_short)
		return error_no_memory(error);
	return text ? run(text, NULL, error) : 0;
}

char *nft_list(const char *command)
{
	char *output = NULL;

	run(command, &output, NULL);
	return output;
}

static int open_socket(void)
{
	if (netfilter)
		return 0;
	netfilter = mnl_socket_open2(NETLINK_NETFILTER, SOCK_CLOEXEC | SOCK_NONBLOCK);
	if (netfilter && mnl_socket_bind(netfilter, 0, MNL_SOCKET_AUTOPID))
		mnl_socket_close(take_pointer(netfilter));
	return netfilter ? 0 : -1;
}

uint32_t nft_own_port(void)
{
	guard(&socket_lock);
	return open_socket() ? 0 : mnl_socket_get_portid(netfilter);
}

/* The kernel is done when the call returns, and has answered only if something failed. */
static int send_messages(const void *messages, size_t size)
{
	char reply[BUFFER_SIZE];
	ssize_t length;
	int cause = 0;

	guard(&socket_lock);
	if (open_socket() || mnl_socket_sendto(netfilter, messages, size) < 0)
		return -1;
	while ((length = mnl_socket_recvfrom(netfilter, reply, sizeof(reply))) > 0)
		if (mnl_cb_run(reply, length, 0, 0, NULL, NULL) < 0 && !cause)
			cause = errno;
	errno = cause;
	return cause ? -1 : 0;
}

static struct nlmsghdr *put_element(char *at, int type, const struct nft_element *element)
{
	cleanup(free_set) struct nftnl_set *set = nftnl_set_alloc();
	struct nftnl_set_elem *item = set ? nftnl_set_elem_alloc() : NULL;
	struct nlmsghdr *message;

	if (!item)
		return NULL;
	nftnl_set_elem_add(set, item);
	if (nftnl_set_set_str(set, NFTNL_SET_TABLE, NFT_TABLE) ||
	    nftnl_set_set_str(set, NFTNL_SET_NAME, element->set) ||
	    nftnl_set_elem_set(item, NFTNL_SET_ELEM_KEY, element->key, element->size))
		return NULL;
	message = nftnl_nlmsg_build_hdr(at, type, element->family,
					type == NFT_MSG_NEWSETELEM ? NLM_F_CREATE : 0, 0);
	nftnl_set_elems_nlmsg_build_payload(message, set);
	return message;
}

static int change(int type, const struct nft_element *elements, size_t count)
{
	_Alignas(struct nlmsghdr) char batch[BUFFER_SIZE];
	size_t size = nftnl_batch_begin(batch, 0)->nlmsg_len;

	for (size_t i = 0; i < count; i++) {
		const struct nlmsghdr *message =
			i < NFT_ELEMENTS_MAX ? put_element(batch + size, type, &elements[i]) : NULL;

		if (!message) {
			errno = ENOMEM;
			return -1;
		}
		size += message->nlmsg_len;
	}
	size += nftnl_batch_end(batch + size, 0)->nlmsg_len;
	return send_messages(batch, size);
}

int nft_add_elements(const struct nft_element *elements, size_t count)
{
	return change(NFT_MSG_NEWSETELEM, elements, count);
}

int nft_remove_elements(const struct nft_element *elements, size_t count)
{
	return change(NFT_MSG_DESTROYSETELEM, elements, count);
}

bool nft_has_element(const struct nft_element *element)
{
	_Alignas(struct nlmsghdr) char buffer[BUFFER_SIZE];
	const struct nlmsghdr *message = put_element(buffer, NFT_MSG_GETSETELEM, element);

	return message && !send_messages(message, message->nlmsg_len);
}

int nft_forget_flows(const struct service_address *port)
{
	_Alignas(struct nlmsghdr) char buffer[256];
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);
	struct nfgenmsg *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));
	struct nlattr *outer, *inner;

	message->nlmsg_type = NFNL_SUBSYS_CTNETLINK << 8 | IPCTNL_MSG_CT_DELETE;
	message->nlmsg_flags = NLM_F_REQUEST;
	header->nfgen_family = AF_INET;
	outer = mnl_attr_nest_start(message, CTA_TUPLE_ORIG);
	inner = mnl_attr_nest_start(message, CTA_TUPLE_IP);
	mnl_attr_put(message, CTA_IP_V4_DST, sizeof(struct in_addr), port->address.bytes);
	mnl_attr_nest_end(message, inner);
	inner = mnl_attr_nest_start(message, CTA_TUPLE_PROTO);
	mnl_attr_put_u8(message, CTA_PROTO_NUM, port->is_udp ? IPPROTO_UDP : IPPROTO_TCP);
	mnl_attr_put_u16(message, CTA_PROTO_DST_PORT, htons(port->port));
	mnl_attr_nest_end(message, inner);
	mnl_attr_nest_end(message, outer);
	outer = mnl_attr_nest_start(message, CTA_FILTER);
	mnl_attr_put_u32(message, CTA_FILTER_ORIG_FLAGS,
			 MATCH_PROTOCOL | MATCH_DESTINATION_PORT |
				 (is_on_all_addresses(port) ? 0 : MATCH_DESTINATION));
	mnl_attr_nest_end(message, outer);
	return send_messages(message, message->nlmsg_len);
}
