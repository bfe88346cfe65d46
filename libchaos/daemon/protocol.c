// SPDX-License-Identifier: BSD-2-Clause
#include "daemon/protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"

#define FILES_MAX 2

union control {
	struct cmsghdr header;
	char space[CMSG_SPACE(FILES_MAX * sizeof(int))];
};

int message_send(int socket, struct message_header *header, const char *text,
		 const struct image_files *files)
{
	struct iovec parts[] = { { header, sizeof(*header) },
				 { (void *)text, text ? strlen(text) : 0 } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };
	union control control = { .space = { 0 } };

	header->version = PROTOCOL_VERSION;
	if (files && files->kernel >= 0) {
		const int fds[FILES_MAX] = { files->kernel, files->ramdisk };
		size_t size = (files->ramdisk >= 0 ? 2 : 1) * sizeof(int);

		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		control.header.cmsg_len = CMSG_LEN(size);
		memcpy(control.space + CMSG_LEN(0), fds, size);
		packet.msg_control = &control;
		packet.msg_controllen = CMSG_SPACE(size);
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) < 0 ? -1 : 0;
}

/* The kernel closes any that did not fit, and sets MSG_CTRUNC. */
static struct image_files files_of(const struct msghdr *packet)
{
	const struct cmsghdr *header = CMSG_FIRSTHDR(packet);
	int fds[FILES_MAX] = { -1, -1 };

	if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
		memcpy(fds, CMSG_DATA(header), header->cmsg_len - CMSG_LEN(0));
	return (struct image_files){ fds[0], fds[1] };
}

static int fault_in(const struct msghdr *packet, size_t size, const struct message_header *header)
{
	if (!size)
		return ECONNRESET;
	if (size < sizeof(*header) || header->version != PROTOCOL_VERSION)
		return EPROTO;
	return packet->msg_flags & (MSG_TRUNC | MSG_CTRUNC) ? EMSGSIZE : 0;
}

int message_receive(int socket, struct message *message)
{
	char *text = malloc(CONFIG_TEXT_MAX + 1);
	struct iovec parts[] = { { &message->header, sizeof(message->header) },
				 { text, CONFIG_TEXT_MAX } };
	union control control;
	struct msghdr packet = {
		.msg_iov = parts,
		.msg_iovlen = COUNT_OF(parts),
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	ssize_t size = text ? TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC)) : -1;
	int fault = size < 0 ? errno : fault_in(&packet, size, &message->header);

	message->text = text;
	message->files = size < 0 ? (struct image_files){ -1, -1 } : files_of(&packet);
	if (size < 0 || fault) {
		message_release(message);
		errno = fault;
		return -1;
	}
	text[size - sizeof(message->header)] = '\0';
	return 0;
}

void message_release(struct message *message)
{
	free(message->text);
	message->text = NULL;
	image_files_close(&message->files);
}
