// SPDX-License-Identifier: BSD-2-Clause
#include "format/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/system.h"

#define FILES_MAX (2 + CONFIG_DISKS_MAX)

union control {
	struct cmsghdr header;
	char space[CMSG_SPACE(FILES_MAX * sizeof(int))];
};

int message_send(int socket, struct message_header *header, const char *text,
		 const struct guest_files *files)
{
	struct iovec parts[] = { { header, sizeof(*header) },
				 { (void *)text, text ? strlen(text) : 0 } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = COUNT_OF(parts) };
	union control control = { .space = { 0 } };

	header->version = PROTOCOL_VERSION;
	if (files && files->image.kernel >= 0) {
		int fds[FILES_MAX] = { files->image.kernel, files->image.ramdisk };
		size_t first_disk = files->image.ramdisk >= 0 ? 2 : 1;
		size_t size = (first_disk + files->disk_count) * sizeof(int);

		header->has_ramdisk = first_disk == 2;
		memcpy(fds + first_disk, files->disks, files->disk_count * sizeof(int));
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
static struct guest_files files_of(const struct msghdr *packet, bool has_ramdisk)
{
	const struct cmsghdr *header = CMSG_FIRSTHDR(packet);
	struct guest_files files = GUEST_FILES_NONE;
	size_t count = 0;

	if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
		count = (header->cmsg_len - CMSG_LEN(0)) / sizeof(int);
	for (size_t i = 0; i < count; i++) {
		int fd;

		memcpy(&fd, CMSG_DATA(header) + i * sizeof(int), sizeof(fd));
		if (i == 0)
			files.image.kernel = fd;
		else if (i == 1 && has_ramdisk)
			files.image.ramdisk = fd;
		else if (files.disk_count < CONFIG_DISKS_MAX)
			files.disks[files.disk_count++] = fd;
		else
			close(fd);
	}
	return files;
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
	message->files = size < 0 ? GUEST_FILES_NONE :
				    files_of(&packet, !fault && message->header.has_ramdisk);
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
	guest_files_close(&message->files);
}
