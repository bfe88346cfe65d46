// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a reply that loses a byte or is not plain JSON, or a bad option that is taken. */
#include "../../services/compute/options.h"
#include "../../services/compute/outcome.h"
#include "base/text.h"
#include "unit.h"

#include <json-c/json.h>
#include <openssl/evp.h>

#define OUTPUT_MAX 24

static char complaint[512];

void log_line(UNUSED int priority, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(complaint, sizeof(complaint), format, arguments);
	va_end(arguments);
}

/* By the library's own decoder. */
static bool is_utf8(const char *bytes, size_t size)
{
	size_t length = 1;
	uint32_t character;

	for (size_t at = 0; at < size && length; at += length)
		length = bytes[at] ? text_decode(bytes + at, &character) : 1;
	return length;
}

static void check_round_trip(char *bytes, size_t size)
{
	char *line = outcome_json(&(struct outcome){ bytes, size, .exit_status = 3 });
	json_object *reply = json_tokener_parse(line);
	json_object *output = json_object_object_get(reply, "output");
	json_object *exact = json_object_object_get(reply, "output_base64");
	unsigned char base64[2 * OUTPUT_MAX];

	assert_int_equal(line[strlen(line) - 1], '\n');
	line[strlen(line) - 1] = '\0';
	assert_true(text_is_printable(line));
	assert_int_equal(json_object_get_int(json_object_object_get(reply, "exit_status")), 3);
	assert_null(json_object_object_get(reply, "limit"));
	assert_int_equal(!exact, is_utf8(bytes, size));
	if (exact) {
		EVP_EncodeBlock(base64, (unsigned char *)bytes, size);
		assert_string_equal(json_object_get_string(exact), (char *)base64);
	} else {
		assert_int_equal(json_object_get_string_len(output), size);
		assert_memory_equal(json_object_get_string(output), bytes, size);
	}
	json_object_put(reply);
	free(line);
}

static void any_output_comes_back_whole_as_text(void **state UNUSED)
{
	static const char edges[] = "\0\n\"\\a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xdf\xe0\xed\xef"
				    "\xf0\xf4\xf5\xff";
	unsigned int seed = 1;

	for (int round = 0; round < 50000; round++) {
		size_t size = rand_r(&seed) % (round % 8 ? 5 : OUTPUT_MAX);
		char bytes[OUTPUT_MAX + 1] = "";

		for (size_t i = 0; i < size; i++)
			bytes[i] = edges[rand_r(&seed) % (sizeof(edges) - 1)];
		check_round_trip(bytes, size);
	}
}

/* The options point into a buffer that lasts until the next call. */
static int parse(struct options *options, const char *words)
{
	static char line[256];
	char *argv[16] = { PROGRAM };
	int argc = 1;

	snprintf(line, sizeof(line), "%s", words);
	for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
		argv[argc++] = word;
	return options_parse(options, argc, argv);
}

static void defaults_are_loopback_and_no_network(void **state UNUSED)
{
	struct options options;

	assert_int_equal(parse(&options, ""), 0);
	assert_int_equal(ntohl(options.address.v4.sin_addr.s_addr), INADDR_LOOPBACK);
	assert_null(options.bridge);

	assert_int_equal(parse(&options, "--listen=[::1]:80 --vms 4 --bridge b --ip 10.0.0.251/24"),
			 0);
	assert_true(IN6_IS_ADDR_LOOPBACK(&options.address.v6.sin6_addr));
	assert_int_equal(ntohs(options.address.v6.sin6_port), 80);
	assert_int_equal(options.first_ip, 0x0a0000fb);
}

static void bad_options_are_named(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "--vm 1", "unknown option \"--vm\"" },
		{ "--vms", "--vms needs a value" },
		{ "--vms 0", "from 1 to 1000, not \"0\"" },
		{ "--queue=", "--queue takes a number" },
		{ "--queue -1", "--queue takes a number" },
		{ "--time-ms 18446744073709551617", "--time-ms takes a number" },
		{ "--listen 8470", "--listen takes" },
		{ "--listen :8470", "--listen takes" },
		{ "--listen [:8470", "--listen takes" },
		{ "--listen ::1:8470", "--listen takes" },
		{ "--listen 127.0.0.1:65536", "--listen takes" },
		{ "--output-bytes 8000000", "--memory-mib 11 or more" },
		{ "--instance ../x", "--instance takes" },
		{ "--bridge b", "go together" },
		{ "--bridge b',x --ip 10.0.0.2/24", "--bridge takes" },
		{ "--bridge b --ip 10.0.0.2", "--ip takes" },
		{ "--bridge b --ip 10.0.0.0/24", "run of 16 host addresses" },
		{ "--bridge b --ip 10.0.0.252/24 --vms 4", "run of 4 host addresses" },
		{ "--bridge b --ip 10.0.0.2/24 --gateway 10.0.0.17", "one of the 16 addresses" },
		{ "--bridge b --ip 10.0.0.2/24 --dns x", "--dns takes" },
		{ "--dns 10.0.0.1", "--dns needs --bridge" },
	};
	struct options options;

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		if (parse(&options, cases[i][0]) != -1 || !strstr(complaint, cases[i][1]))
			fail_msg("%s: %s", cases[i][0], complaint);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_output_comes_back_whole_as_text),
		cmocka_unit_test(defaults_are_loopback_and_no_network),
		cmocka_unit_test(bad_options_are_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
