// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a damaged stream that reads as whole, or a frame that is lost from a set. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/system.h"
#include "xen/layout.h"
#include "format/stream.h"
#include "unit.h"

#define SAMPLE_MAX 256

/* Three records and the end. The second is one that a later release might add. */
static size_t write_sample(char bytes[SAMPLE_MAX])
{
	struct stream stream = { .fd = memfd_create("sample", 0), .noun = "it" };
	ssize_t size;

	assert_int_equal(stream_put(&stream, SAVE_LIBXC, "ab", 2, "cd", 2, NULL), 0);
	assert_int_equal(stream_put(&stream, SAVE_OPTIONAL | 77, "news", 4, NULL, 0, NULL), 0);
	assert_int_equal(stream_put(&stream, SAVE_LIBXC, NULL, 0, "efgh", 4, NULL), 0);
	assert_int_equal(stream_put(&stream, SAVE_END, NULL, 0, NULL, 0, NULL), 0);
	size = read_fully(stream.fd, bytes, SAMPLE_MAX, 0);
	close(stream.fd);
	return size;
}

/* Returns whether it reached the end. `text` gets the payloads on the way. */
static bool read_sample(const char *bytes, size_t size, char text[SAMPLE_MAX])
{
	struct stream stream = { .fd = memfd_create("sample", 0), .noun = "it" };
	int result;

	assert_int_equal(pwrite(stream.fd, bytes, size, 0), size);
	text[0] = '\0';
	for (result = stream_get(&stream, NULL); !result && stream.type != SAVE_END;
	     result = stream_get(&stream, NULL))
		strlcat(text, stream.payload, SAMPLE_MAX);
	stream_release(&stream);
	close(stream.fd);
	return !result;
}

static void records_come_back_and_optional_ones_are_skipped(void **state)
{
	char bytes[SAMPLE_MAX], text[SAMPLE_MAX];

	(void)state;
	assert_true(read_sample(bytes, write_sample(bytes), text));
	assert_string_equal(text, "abcdefgh");
}

static void every_cut_and_every_flipped_bit_is_found(void **state)
{
	char bytes[SAMPLE_MAX], text[SAMPLE_MAX];
	size_t size = write_sample(bytes);

	(void)state;
	for (size_t at = 0; at < size; at++) {
		assert_false(read_sample(bytes, at, text));
		for (int bit = 0; bit < 8; bit++) {
			bytes[at] ^= 1 << bit;
			assert_false(read_sample(bytes, size, text));
			/* Nothing damaged was handed on before that. */
			assert_memory_equal(text, "abcdefgh", strlen(text));
			bytes[at] ^= 1 << bit;
		}
	}
}

static void a_dropped_record_is_found(void **state)
{
	const size_t record = sizeof(struct save_record) + 4;
	const size_t second = sizeof(struct save_header) + record;
	char bytes[SAMPLE_MAX], text[SAMPLE_MAX];
	size_t size = write_sample(bytes);

	(void)state;
	memmove(bytes + second, bytes + second + record, size - second - record);
	assert_false(read_sample(bytes, size - record, text));
}

static void a_closed_pipe_is_an_error_and_no_signal(void **state)
{
	struct stream stream = { .noun = "the link" };
	struct chaos_error error;
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	close(ends[0]);
	stream.fd = ends[1];
	assert_int_equal(stream_put(&stream, SAVE_END, NULL, 0, NULL, 0, &error), -1);
	assert_string_equal(error.message, "cannot write to the link: Broken pipe");
	close(ends[1]);
}

static void frame_sets_agree_with_an_array(void **state)
{
	bool plain[1024] = { 0 };
	unsigned int seed = 1;
	struct frames frames;
	uint64_t count = 0;

	(void)state;
	assert_int_equal(frames_init(&frames, COUNT_OF(plain) - 1), 0);
	for (int step = 0; step < 2000; step++) {
		uint64_t frame = rand_r(&seed) % COUNT_OF(plain), from = rand_r(&seed) % 1100,
			 next = from;
		bool wanted = rand_r(&seed) % 50 == 0;

		count += wanted - plain[frame];
		plain[frame] = wanted;
		frames_set(&frames, frame, wanted);
		frames_set(&frames, frame + COUNT_OF(plain), true);
		while (next < COUNT_OF(plain) && !plain[next])
			next++;
		assert_int_equal(frames_next(&frames, from),
				 next < COUNT_OF(plain) ? next : COUNT_OF(plain));
		assert_int_equal(frames_count(&frames), count);
	}
	free(frames.words);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_come_back_and_optional_ones_are_skipped),
		cmocka_unit_test(every_cut_and_every_flipped_bit_is_found),
		cmocka_unit_test(a_dropped_record_is_found),
		cmocka_unit_test(a_closed_pipe_is_an_error_and_no_signal),
		cmocka_unit_test(frame_sets_agree_with_an_array),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
