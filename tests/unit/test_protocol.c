// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: files that arrive in the wrong roles, a bad packet that is read or leaks, or a
 * peer of another release that is turned away needlessly, or is half understood.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "format/message.h"
#include "state/record.h"
#include "unit.h"

static int ends[2];

static int connect_ends(void **state UNUSED)
{
	return socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
}

static int close_ends(void **state UNUSED)
{
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return 0;
}

/* A file is told from the others by its size. */
static int file_of_size(off_t size)
{
	int fd = memfd_create("test", 0);

	assert_int_equal(ftruncate(fd, size), 0);
	return fd;
}

static off_t size_of(const struct message *message, enum file_role role, uint32_t index)
{
	return lseek(files_get(&message->files, role, index), 0, SEEK_END);
}

static void files_keep_their_roles(void **state UNUSED)
{
	for (int with_ramdisk = 0; with_ramdisk < 2; with_ramdisk++) {
		cleanup_message struct message got = { 0 };
		struct files files = { 0 };

		for (int i = CONFIG_DISKS_MAX; i--;)
			assert_int_equal(files_put(&files, FILE_DISK, i, file_of_size(i)), 0);
		assert_int_equal(files_put(&files, FILE_KERNEL, 0, file_of_size(100)), 0);
		if (with_ramdisk)
			assert_int_equal(files_put(&files, FILE_RAMDISK, 0, file_of_size(200)), 0);
		assert_int_equal(message_send(ends[0], REQUEST_START,
					      FIELDS(field_text(TAG_CONFIG, "text")), &files),
				 0);
		files_close(&files);

		assert_int_equal(message_receive(ends[1], &got), 0);
		assert_int_equal(got.kind, REQUEST_START);
		assert_string_equal(message_text(&got, TAG_CONFIG), "text");
		assert_int_equal(got.files.count, CONFIG_DISKS_MAX + 1 + with_ramdisk);
		assert_int_equal(size_of(&got, FILE_KERNEL, 0), 100);
		assert_int_equal(size_of(&got, FILE_RAMDISK, 0), with_ramdisk ? 200 : -1);
		for (int i = 0; i < CONFIG_DISKS_MAX; i++)
			assert_int_equal(size_of(&got, FILE_DISK, i), i);
	}
}

static void check_refused(int cause)
{
	struct message got;

	assert_int_equal(message_receive(ends[1], &got), -1);
	assert_int_equal(errno, cause);
}

static void send_raw(const void *bytes, size_t size)
{
	assert_int_equal(write(ends[0], bytes, size), size);
}

static void check_refused_with_file(const struct field *fields, int cause)
{
	struct files files = { 1, { { FILE_KERNEL, 0 } }, { file_of_size(1) } };
	int lowest_free = files.fds[0];

	assert_int_equal(message_send(ends[0], REQUEST_START, fields, &files), 0);
	files_close(&files);
	check_refused(cause);
	assert_int_equal(fcntl(lowest_free, F_GETFD), -1);
}

static void bad_packets_are_refused_and_their_files_closed(void **state UNUSED)
{
	static char text[MESSAGE_MAX];
	struct {
		struct message_header header;
		struct field_header field;
	} packet = { { MESSAGE_MAGIC, MESSAGE_OLDEST, MESSAGE_NEWEST, 1 }, { TAG_TEXT, 1 } };

	send_raw(&packet, sizeof(packet));
	check_refused(EBADMSG);
	send_raw(&packet, sizeof(packet) - 1);
	check_refused(EBADMSG);
	send_raw(&packet, sizeof(packet.header) - 1);
	check_refused(EPROTO);
	packet.header.magic++;
	send_raw(&packet, sizeof(packet.header));
	check_refused(EPROTO);

	memset(text, 'x', CONFIG_TEXT_MAX + 1);
	check_refused_with_file(FIELDS(field_text(TAG_CONFIG, text)), EMSGSIZE);
	check_refused_with_file(FIELDS(field_bytes(TAG_TEXT, text, sizeof(text))), EMSGSIZE);

	close_fd(&ends[0]);
	check_refused(ECONNRESET);
}

static void versions_must_overlap(void **state UNUSED)
{
	static const struct {
		uint16_t oldest, newest;
		bool is_taken;
	} cases[] = {
		{ MESSAGE_NEWEST, MESSAGE_NEWEST + 5, true },
		{ MESSAGE_OLDEST - 1, MESSAGE_OLDEST, true },
		{ MESSAGE_NEWEST + 1, MESSAGE_NEWEST + 5, false },
		{ MESSAGE_OLDEST - 1, MESSAGE_OLDEST - 1, false },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct message_header header = { MESSAGE_MAGIC, cases[i].oldest,
						       cases[i].newest, REQUEST_RELOAD };
		cleanup_message struct message got = { 0 };

		send_raw(&header, sizeof(header));
		if (cases[i].is_taken)
			assert_int_equal(message_receive(ends[1], &got), 0);
		else
			check_refused(EPROTO);
	}
}

static void pass(const struct field *fields, struct message *got)
{
	message_release(got);
	assert_int_equal(message_send(ends[0], REPLY_DONE, fields, NULL), 0);
	assert_int_equal(message_receive(ends[1], got), 0);
}

static void an_unknown_field_is_passed_over_unless_it_is_needed(void **state UNUSED)
{
	cleanup_message struct message got = { 0 };

	pass(FIELDS(field_text(TAGS, "new"), field_number(TAG_COUNT, 1ULL << 40),
		    field_bytes(TAG_NEEDED - 1, "odd", 3),
		    field_text(TAG_HOST | TAG_NEEDED, "there")),
	     &got);
	assert_int_equal(message_number(&got, TAG_COUNT), 1ULL << 40);
	assert_string_equal(message_text(&got, TAG_HOST), "there");
	check_refused_with_file(FIELDS(field_number(TAGS | TAG_NEEDED, 1)), EPROTO);
}

static void a_missing_field_and_text_with_no_end_are_empty(void **state UNUSED)
{
	cleanup_message struct message got = { 0 };

	pass(FIELDS(field_bytes(TAG_TEXT, "cut", 3), field_number(TAG_HITS, 0)), &got);
	assert_string_equal(message_text(&got, TAG_TEXT), "");
	assert_string_equal(message_text(&got, TAG_HOST), "");
	assert_int_equal(message_number(&got, TAG_COUNT), 0);
}

static void a_record_may_be_longer_or_shorter(void **state UNUSED)
{
	struct record_facts sent[2] = { { RECORD_MAGIC, .name = "web", .lease = 7 },
					{ .magic = 1 } },
			    facts;
	cleanup_message struct message got = { 0 };

	pass(FIELDS(field_bytes(TAG_RECORD, sent, sizeof(sent))), &got);
	message_copy(&got, TAG_RECORD, &facts, sizeof(facts));
	assert_memory_equal(&facts, sent, sizeof(facts));

	pass(FIELDS(field_bytes(TAG_RECORD, sent, offsetof(struct record_facts, lease)),
		    field_number(TAG_HITS, 1)),
	     &got);
	message_copy(&got, TAG_RECORD, &facts, sizeof(facts));
	assert_true(record_facts_are_sound(&facts));
	assert_string_equal(facts.name, "web");
	assert_int_equal(facts.lease, 0);
}

#define socket_test(test) cmocka_unit_test_setup_teardown(test, connect_ends, close_ends)

int main(void)
{
	const struct CMUnitTest tests[] = {
		socket_test(files_keep_their_roles),
		socket_test(bad_packets_are_refused_and_their_files_closed),
		socket_test(versions_must_overlap),
		socket_test(an_unknown_field_is_passed_over_unless_it_is_needed),
		socket_test(a_missing_field_and_text_with_no_end_are_empty),
		socket_test(a_record_may_be_longer_or_shorter),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
