// SPDX-License-Identifier: BSD-2-Clause
#include "packet.h"

#include <sys/socket.h>
#include <sys/stat.h>

#define FIELDS_MAX 12

static int files[FILES_MAX + 2];

void packet_setup(void)
{
	for (size_t i = 0; i < COUNT_OF(files); i++)
		files[i] = file_of((struct bytes){ 0 });
}

/* Blanks come first, to make up `size`. */
static void add_field(struct packet *packet, uint32_t tag, struct bytes bytes, size_t size)
{
	const struct field_header header = { tag, size };
	uint8_t *at = packet->bytes + packet->size;

	if (size < bytes.size || sizeof(header) + size > sizeof(packet->bytes) - packet->size)
		return;
	at = mempcpy(at, &header, sizeof(header));
	memset(at, ' ', size - bytes.size);
	take(&bytes, at + size - bytes.size, bytes.size);
	packet->size += sizeof(header) + size;
}

static void take_field(struct packet *packet, struct bytes piece)
{
	size_t size;
	uint16_t tag;

	take(&piece, &tag, sizeof(tag));
	size = piece.size;
	if (tag == TAG_CONFIG && (packet->flags & (PACKET_LONGEST | PACKET_TOO_LONG)))
		size = CONFIG_TEXT_MAX + 1 + !!(packet->flags & PACKET_TOO_LONG);
	add_field(packet, tag, piece, size);
}

void packet_take(struct packet *packet, struct bytes *input)
{
	struct bytes head = take_piece(input);
	size_t field_count, cut;

	packet->file_count = take_u8(&head) % (COUNT_OF(files) + 1);
	packet->flags = take_u8(&head);
	field_count = take_u8(&head) % (FIELDS_MAX + 1);
	cut = take_u8(&head);
	take(&head, &packet->header, sizeof(packet->header));
	packet->header.magic ^= MESSAGE_MAGIC;
	packet->header.oldest ^= MESSAGE_OLDEST;
	packet->header.newest ^= MESSAGE_NEWEST;
	packet->size = sizeof(packet->header);
	memcpy(packet->bytes, &packet->header, packet->size);
	while (field_count--)
		take_field(packet, take_piece(input));
	if (packet->flags & PACKET_HUGE)
		add_field(packet, TAGS, (struct bytes){ packet->bytes, 0 }, MESSAGE_MAX);
	packet->size -= cut < packet->size ? cut : packet->size;
}

bool packet_send(const struct packet *packet, int socket)
{
	struct iovec whole = { (void *)packet->bytes, packet->size };
	size_t size = packet->file_count * sizeof(int);
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(files))];
	} control = { .header = { CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS } };
	const struct msghdr message = { .msg_iov = &whole,
					.msg_iovlen = 1,
					.msg_control = &control,
					.msg_controllen = size ? CMSG_SPACE(size) : 0 };

	memcpy(control.space + CMSG_LEN(0), files, size);
	return sendmsg(socket, &message, MSG_DONTWAIT) >= 0;
}

/* Finds the last field with that tag, and returns whether all fields can be read. */
static bool find_field(const struct packet *packet, enum message_tag tag, struct bytes *found)
{
	struct bytes rest = { packet->bytes, packet->size };
	struct message_header header;
	struct field_header field;

	take(&rest, &header, sizeof(header));
	*found = (struct bytes){ rest.at, 0 };
	while (rest.size >= sizeof(field)) {
		take(&rest, &field, sizeof(field));
		if (field.size > rest.size ||
		    ((field.tag & TAG_NEEDED) && field.tag - TAG_NEEDED >= TAGS))
			return false;
		if (field.tag == tag || field.tag == (tag | TAG_NEEDED))
			*found = (struct bytes){ rest.at, field.size };
		rest = (struct bytes){ rest.at + field.size, rest.size - field.size };
	}
	return !rest.size;
}

bool packet_is_whole(const struct packet *packet)
{
	const struct message_header *header = &packet->header;
	struct bytes config;

	return packet->size >= sizeof(*header) && packet->size <= MESSAGE_MAX &&
	       header->magic == MESSAGE_MAGIC && header->oldest <= MESSAGE_NEWEST &&
	       header->newest >= MESSAGE_OLDEST && packet->file_count <= FILES_MAX &&
	       find_field(packet, TAG_CONFIG, &config) && config.size <= CONFIG_TEXT_MAX + 1;
}

struct bytes packet_field(const struct packet *packet, enum message_tag tag)
{
	struct bytes field;

	check(find_field(packet, tag, &field));
	return field;
}

uint64_t packet_number(const struct packet *packet, enum message_tag tag)
{
	struct bytes field = packet_field(packet, tag);
	uint64_t number;

	take(&field, &number, sizeof(number));
	return number;
}

const char *packet_text(const struct packet *packet, enum message_tag tag)
{
	struct bytes field = packet_field(packet, tag);

	return memchr(field.at, '\0', field.size) ? (const char *)field.at : "";
}

bool packet_has_file(const struct packet *packet, enum file_role role, uint32_t index, int fd)
{
	struct bytes labels = packet_field(packet, TAG_FILES);
	struct stat ours, theirs;
	struct file_label label;

	for (unsigned int i = 0; i < packet->file_count; i++) {
		take(&labels, &label, sizeof(label));
		if (label.role == role && label.index == index)
			return !fstat(files[i], &ours) && !fstat(fd, &theirs) &&
			       ours.st_ino == theirs.st_ino;
	}
	return fd == -1;
}
