// SPDX-License-Identifier: BSD-2-Clause
/* DNS over UDP. */
#include "front.h"

static struct msghdr header_of(struct asker *asker, struct iovec *bytes)
{
	return (struct msghdr){ .msg_name = &asker->address,
				.msg_namelen = asker->address_size,
				.msg_iov = bytes,
				.msg_iovlen = 1,
				.msg_control = asker->control,
				.msg_controllen = asker->control_size };
}

int udp_receive(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events, void *front)
{
	for (int i = 0; i < TURN; i++) {
		struct asker asker = { .address_size = sizeof(asker.address),
				       .control_size = sizeof(asker.control) };
		struct dns_message query;
		struct iovec bytes = { query.bytes, sizeof(query.bytes) };
		struct msghdr header = header_of(&asker, &bytes);
		ssize_t size = recvmsg(fd, &header, 0);

		if (size < 0)
			break;
		query.size = header.msg_flags & MSG_TRUNC ? 0 : size;
		asker.address_size = header.msg_namelen;
		asker.control_size = header.msg_controllen;
		queries_take(front, &asker, &query);
	}
	return 0;
}

void udp_reply(struct front *front, const struct asker *asker, const struct dns_message *reply)
{
	struct iovec bytes = { (void *)reply->bytes, reply->size };
	struct asker copy = *asker;
	struct msghdr header = header_of(&copy, &bytes);
	struct cmsghdr *control = CMSG_FIRSTHDR(&header);

	/* From the address that was asked, but by whichever way the routes say. */
	if (control && control->cmsg_level == IPPROTO_IP)
		((struct in_pktinfo *)CMSG_DATA(control))->ipi_ifindex = 0;
	else if (control)
		((struct in6_pktinfo *)CMSG_DATA(control))->ipi6_ifindex = 0;
	sendmsg(front->udp, &header, 0);
}
