// SPDX-License-Identifier: BSD-2-Clause
#include "packet.h"

#include <sys/socket.h>
#include <sys/stat.h>

#define FILES_MAX (2 + CONFIG_DISKS_MAX)

static int files[FILES_MAX + 2];

void packet_setup(void)
{
	for (size_t i = 0; i < COUNT_OF(files); i++)
		files[i] = file_of((struct bytes){ 0 });
}

void packet_take(struct packet *packet, struct bytes *input)
{
	struct bytes head = take_piece(input), text = take_piece(input);
	size_t size = text.size < CONFIG_TEXT_MAX ? text.size : CONFIG_TEXT_MAX;

	packet->file_count = take_u8(&head) % (COUNT_OF(files) + 1);
	packet->flags = take_u8(&head);
	packet->header_size = sizeof(packet->header);
	packet->text_size = size;
	if (packet->flags & (PACKET_LONGEST | PACKET_TOO_LONG))
		packet->text_size = CONFIG_TEXT_MAX + !!(packet->flags & PACKET_TOO_LONG);
	if ((packet->flags & PACKET_SHORT) && head.size < sizeof(packet->header)) {
		packet->header_size = head.size;
		packet->text_size = size = 0;
	}
	take(&head, &packet->header, sizeof(packet->header));
	packet->header.version ^= PROTOCOL_VERSION;
	take(&text, packet->text, size);
	memset(packet->text + size, ' ', packet->text_size - size);
	packet->text[packet->text_size] = '\0';
}

bool packet_send(const struct packet *packet, int socket)
{
	struct iovec parts[] = { { (void *)&packet->header, packet->header_size },
				 { (void *)packet->text, packet->text_size } };
	size_t size = packet->file_count * sizeof(int);
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(files))];
	} control = { .header = { CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS } };
	const struct msghdr message = { .msg_iov = parts,
					.msg_iovlen = COUNT_OF(parts),
					.msg_control = &control,
					.msg_controllen = size ? CMSG_SPACE(size) : 0 };

	memcpy(control.space + CMSG_LEN(0), files, size);
	return sendmsg(socket, &message, MSG_DONTWAIT) >= 0;
}

bool packet_is_whole(const struct packet *packet)
{
	return packet->header_size == sizeof(packet->header) &&
	       packet->header.version == PROTOCOL_VERSION && packet->text_size <= CONFIG_TEXT_MAX &&
	       packet->file_count <= FILES_MAX;
}

bool packet_has_file(const struct packet *packet, unsigned int index, int fd)
{
	struct stat ours, theirs;

	if (index >= packet->file_count)
		return fd == -1;
	return !fstat(files[index], &ours) && !fstat(fd, &theirs) && ours.st_ino == theirs.st_ino;
}
