// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: the host passing on bytes that no whole frame held, sending more input than the
 * guest gave credit for, or taking a broken stream for an exit.
 *
 * The input is all that the guest's agent sends.
 */
#include <sys/socket.h>
#include <unistd.h>

#include "format/relay.h"
#include "fuzz.h"

#define STREAM_MAX (96 * 1024)
#define INPUT_SIZE (2 * NOXS_INPUT_WINDOW)

/* What the frames mean, read apart from the product. */
struct meaning {
	enum relay_state state;
	uint64_t credit;
	size_t sizes[3];
	uint8_t streams[3][STREAM_MAX];
};

static void interpret(struct meaning *meaning, struct bytes input)
{
	bool has_started = false;
	struct noxs_frame frame;

	meaning->state = RELAY_CUT;
	meaning->credit = NOXS_INPUT_WINDOW;
	meaning->sizes[1] = meaning->sizes[2] = 0;
	while (meaning->state == RELAY_CUT && input.size >= sizeof(frame)) {
		size_t stream;

		take(&input, &frame, sizeof(frame));
		if (frame.size > input.size)
			return;
		stream = frame.type == NOXS_FRAME_OUTPUT ? 1 :
			 frame.type == NOXS_FRAME_ERROR	 ? 2 :
							   0;
		take(&input, meaning->streams[stream] + (stream ? meaning->sizes[stream] : 0),
		     frame.size);
		meaning->sizes[stream] += frame.size;
		if (frame.type == NOXS_FRAME_CREDIT)
			meaning->credit += frame.value;
		if (frame.type == (has_started ? NOXS_FRAME_EXIT : NOXS_FRAME_FAILED))
			meaning->state = has_started ? RELAY_EXITED : RELAY_REFUSED;
		has_started = true;
	}
}

static void check_stream(int fd, const uint8_t *wanted, size_t size, bool is_whole)
{
	static uint8_t got[STREAM_MAX];
	ssize_t length = read_fully(fd, got, sizeof(got), 0);

	check(length >= 0 && (is_whole ? (size_t)length == size : (size_t)length <= size));
	check(!memcmp(got, wanted, length));
}

static bool play(struct relay *relay, int link, const int streams[3])
{
	struct chaos_error error = NO_ERROR;
	bool failed;

	memset(relay, 0, sizeof(*relay));
	check(!relay_open(relay, streams, NULL));
	relay_begin(relay, link, "cmd=x", sizeof("cmd=x"));
	failed = relay_run(relay, INT64_MAX, &error) ||
		 (relay->state == RELAY_RUNNING && relay_run(relay, INT64_MAX, &error));
	if (failed)
		check_error(&error);
	check(memchr(relay->why, '\0', sizeof(relay->why)));
	relay_close(relay);
	return !failed;
}

bool fuzz_target(struct bytes input)
{
	static const uint8_t zeros[INPUT_SIZE];
	static struct meaning meaning;
	static struct relay relay;
	const struct bytes none = { zeros, 0 };
	int streams[] = { file_of((struct bytes){ zeros, INPUT_SIZE }), file_of(none),
			  file_of(none) };
	bool is_sound;
	int ends[2];

	input.size = input.size < STREAM_MAX ? input.size : STREAM_MAX;
	interpret(&meaning, input);
	check(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
	check(!write_fully(ends[1], input.at, input.size) && !shutdown(ends[1], SHUT_WR));
	is_sound = play(&relay, ends[0], streams);
	check(!is_sound || relay.state == meaning.state);
	check((uint64_t)lseek(streams[0], 0, SEEK_CUR) <= meaning.credit);
	for (int i = 1; i < 3; i++)
		check_stream(streams[i], meaning.streams[i], meaning.sizes[i], is_sound);
	for (int i = 0; i < 3; i++)
		close(streams[i]);
	close(ends[1]);
	return is_sound && relay.state != RELAY_CUT;
}
