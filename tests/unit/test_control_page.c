// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: keys that change on their way, or a page that gets bad text past the reader. */
#include "noxs_control.h"
#include "unit.h"

#define KEYS(name, size)        \
	char name##_text[size]; \
	struct noxs_keys name = { .text = name##_text, .capacity = (size) }

static void halves_carry_keys_both_ways(void **state UNUSED)
{
	struct noxs_control_page page = { 0 };
	KEYS(back, NOXS_BACK_TEXT);
	KEYS(front, NOXS_FRONT_TEXT);
	KEYS(copy, NOXS_FRONT_TEXT);

	assert_int_equal(noxs_front_read(&page, &copy), NOXS_READ_OK);
	assert_int_equal(copy.length, 0);

	assert_true(noxs_keys_set(&back, "state", "2") && noxs_keys_set(&back, "empty", ""));
	assert_true(noxs_keys_set(&front, "queue-0/tx-ring-ref", "8"));
	assert_true(noxs_back_write(&page, &back) && noxs_front_write(&page, &front));
	/* The layout that docs/internals/noxs.md promises. */
	assert_memory_equal(&page, "\2\0\0\0\17\0\0\0state\0002\0empty\0", 23);

	assert_int_equal(noxs_back_read(&page, &copy), NOXS_READ_OK);
	assert_string_equal(noxs_keys_get(&copy, "empty"), "");
	assert_null(noxs_keys_get(&copy, "2"));
	assert_int_equal(noxs_front_read(&page, &copy), NOXS_READ_OK);
	assert_string_equal(noxs_keys_get(&copy, "queue-0/tx-ring-ref"), "8");
	assert_null(noxs_keys_get(&copy, "state"));
}

static void bad_or_oversized_pair_changes_nothing(void **state UNUSED)
{
	char long_key[NOXS_KEY_MAX + 2] = "";
	KEYS(roomy, 200);
	KEYS(keys, 8);

	memset(long_key, 'k', NOXS_KEY_MAX + 1);
	assert_false(noxs_keys_set(&roomy, long_key, "1"));
	assert_true(noxs_keys_set(&roomy, long_key + 1, "1"));

	assert_true(noxs_keys_set(&keys, "a", "12345"));
	assert_false(noxs_keys_set(&keys, "a", "123456"));
	assert_false(noxs_keys_set(&keys, "b", ""));
	assert_false(noxs_keys_set(&keys, "a", "\n"));
	assert_false(noxs_keys_set(&roomy, "", "1"));
	assert_false(noxs_keys_set(&roomy, "a b", "1"));
	assert_string_equal(noxs_keys_get(&keys, "a"), "12345");
}

static enum noxs_read_result read_raw(const char *text, size_t size, uint32_t length,
				      uint32_t sequence)
{
	struct noxs_control_page page = { .front = { sequence, length } };
	enum noxs_read_result result;
	KEYS(copy, NOXS_FRONT_TEXT);

	memcpy(page.front_text, text, size);
	result = noxs_front_read(&page, &copy);
	assert_int_equal(copy.length, result == NOXS_READ_OK ? length : 0);
	return result;
}

static void reader_refuses_each_kind_of_bad_half(void **state UNUSED)
{
	assert_int_equal(read_raw("a\0b", 4, 4, 2), NOXS_READ_OK);
	assert_int_equal(read_raw("a\0b", 4, 4, 3), NOXS_READ_BUSY);
	assert_int_equal(read_raw("a\0b", 4, 3, 2), NOXS_READ_INVALID);
	assert_int_equal(read_raw("a\0b", 4, 2, 2), NOXS_READ_INVALID);
	assert_int_equal(read_raw("\0b", 3, 3, 2), NOXS_READ_INVALID);
	assert_int_equal(read_raw("a\0\33", 4, 4, 2), NOXS_READ_INVALID);
	assert_int_equal(read_raw("a\0b", 4, NOXS_FRONT_TEXT + 1, 2), NOXS_READ_INVALID);
	assert_int_equal(read_raw("a\0b", 4, UINT32_MAX, 2), NOXS_READ_INVALID);
}

static void keys_behave_like_a_table(void **state UNUSED)
{
	static const char *const names[] = { "a", "ab", "b", "state", "queue-1/port" };
	char model[COUNT_OF(names)][32] = { 0 };
	unsigned int seed = 1;
	KEYS(keys, 64);

	for (int step = 0; step < 20000; step++) {
		size_t key = rand_r(&seed) % COUNT_OF(names);
		char value[32];

		snprintf(value, sizeof(value), "%0*d", rand_r(&seed) % 24, step);
		if (rand_r(&seed) % 3 == 0) {
			noxs_keys_remove(&keys, names[key]);
			model[key][0] = '\0';
		} else if (noxs_keys_set(&keys, names[key], value)) {
			memcpy(model[key], value, sizeof(value));
		}
		assert_true(noxs_text_is_valid(keys.text, keys.length));
		for (key = 0; key < COUNT_OF(names); key++) {
			const char *found = noxs_keys_get(&keys, names[key]);

			assert_string_equal(found ? found : "", model[key]);
		}
	}
}

/* The copy is exactly as long as the text, so that ASan sees any read past it. */
static void whatever_is_accepted_is_safe_to_walk(void **state UNUSED)
{
	static const char alphabet[] = "\0\0\0ab/ \n\x80";
	unsigned int seed = 2, accepted = 0;

	for (int round = 0; round < 50000; round++) {
		struct noxs_control_page page = { .front.length = 1 + rand_r(&seed) % 12 };
		struct noxs_keys copy = { malloc(page.front.length), page.front.length, 0, 0 };
		const char *key, *value;

		for (uint32_t i = 0; i < page.front.length; i++)
			page.front_text[i] = alphabet[rand_r(&seed) % (sizeof(alphabet) - 1)];
		accepted += noxs_front_read(&page, &copy) == NOXS_READ_OK;
		for (uint32_t at = 0; noxs_keys_next(&copy, &at, &key, &value);)
			assert_true(noxs_pair_is_valid(key, value));
		free(copy.text);
	}
	assert_in_range(accepted, 100, 10000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(halves_carry_keys_both_ways),
		cmocka_unit_test(bad_or_oversized_pair_changes_nothing),
		cmocka_unit_test(reader_refuses_each_kind_of_bad_half),
		cmocka_unit_test(keys_behave_like_a_table),
		cmocka_unit_test(whatever_is_accepted_is_safe_to_walk),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
