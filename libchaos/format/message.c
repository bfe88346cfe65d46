// SPDX-License-Identifier: BSD-2-Clause
#include "format/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char space[CMSG_SPACE(FILES_MAX * sizeof(int))];
};

static void add_field(struct msghdr *packet, const struct field *field)
{
	struct iovec *end = packet->msg_iov + packet->msg_iovlen;

	end[0] = (struct iovec){ (void *)&field->header, sizeof(field->header) };
	end[1] = (struct iovec){ (void *)field->bytes, field->header.size };
	packet->msg_iovlen += 2;
}

int message_send(int socket, enum message_kind kind, const struct field *fields,
		 const struct files *files)
{
	struct message_header header = { MESSAGE_MAGIC, MESSAGE_OLDEST, MESSAGE_NEWEST, kind };
	struct iovec parts[1 + 2 * (MESSAGE_FIELDS_MAX + 1)] = { { &header, sizeof(header) } };
	struct msghdr packet = { .msg_iov = parts, .msg_iovlen = 1 };
	union control control = { .space = { 0 } };
	struct field labels;

	for (int i = 0; fields && fields[i].header.tag && i < MESSAGE_FIELDS_MAX; i++)
		add_field(&packet, &fields[i]);
	if (files && files->count) {
		size_t size = files->count * sizeof(int);

		labels = (struct field)field_bytes(TAG_FILES, files->labels,
						   files->count * sizeof(*files->labels));
		add_field(&packet, &labels);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		control.header.cmsg_len = CMSG_LEN(size);
		memcpy(control.space + CMSG_LEN(0), files->fds, size);
		packet.msg_control = &control;
		packet.msg_controllen = CMSG_SPACE(size);
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL)) < 0 ? -1 : 0;
}

/* The kernel closes any that did not fit, and sets MSG_CTRUNC. */
static void take_files(struct files *files, const struct msghdr *packet)
{
	const struct cmsghdr *header = CMSG_FIRSTHDR(packet);

	if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
		return;
	files->count = (header->cmsg_len - CMSG_LEN(0)) / sizeof(int);
	memcpy(files->fds, CMSG_DATA(header), files->count * sizeof(int));
}

/* These two return an errno, or 0. */
static int read_fields(struct message *message, size_t at, size_t size)
{
	while (at < size) {
		struct field_header field;
		uint32_t tag;

		if (size - at < sizeof(field))
			return EBADMSG;
		memcpy(&field, message->packet + at, sizeof(field));
		at += sizeof(field);
		if (field.size > size - at)
			return EBADMSG;
		tag = field.tag & ~TAG_NEEDED;
		if (tag < TAGS)
			message->fields[tag] = (struct field){ field, message->packet + at };
		else if (field.tag & TAG_NEEDED)
			return EPROTO;
		at += field.size;
	}
	return message->fields[TAG_CONFIG].header.size > CONFIG_TEXT_MAX + 1 ? EMSGSIZE : 0;
}

static int read_packet(struct message *message, size_t size, int flags)
{
	struct message_header header;

	if (!size)
		return ECONNRESET;
	if (size < sizeof(header))
		return EPROTO;
	memcpy(&header, message->packet, sizeof(header));
	if (header.magic != MESSAGE_MAGIC || header.oldest > MESSAGE_NEWEST ||
	    header.newest < MESSAGE_OLDEST)
		return EPROTO;
	message->kind = header.kind;
	return flags & (MSG_TRUNC | MSG_CTRUNC) ? EMSGSIZE :
						  read_fields(message, sizeof(header), size);
}

int message_receive(int socket, struct message *message)
{
	struct iovec whole = { malloc(MESSAGE_MAX), MESSAGE_MAX };
	union control control;
	struct msghdr packet = { .msg_iov = &whole,
				 .msg_iovlen = 1,
				 .msg_control = &control,
				 .msg_controllen = sizeof(control) };
	ssize_t size = whole.iov_base ?
			       TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC)) :
			       -1;
	int fault = errno;

	*message = (struct message){ .packet = whole.iov_base };
	if (size >= 0) {
		take_files(&message->files, &packet);
		fault = read_packet(message, size, packet.msg_flags);
	}
	if (size < 0 || fault) {
		message_release(message);
		errno = fault;
		return -1;
	}
	message_copy(message, TAG_FILES, message->files.labels, sizeof(message->files.labels));
	return 0;
}

void message_release(struct message *message)
{
	free(take_pointer(message->packet));
	files_close(&message->files);
}

void message_copy(const struct message *message, enum message_tag tag, void *out, size_t size)
{
	const struct field *field = &message->fields[tag];

	memset(out, 0, size);
	if (field->bytes)
		memcpy(out, field->bytes, MIN(size, field->header.size));
}

uint64_t message_number(const struct message *message, enum message_tag tag)
{
	uint64_t number;

	message_copy(message, tag, &number, sizeof(number));
	return number;
}

const char *message_text(const struct message *message, enum message_tag tag)
{
	const struct field *field = &message->fields[tag];

	return field->bytes && memchr(field->bytes, '\0', field->header.size) ? field->bytes : "";
}
