// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a control page that is read against docs/internals/noxs.md, a set of keys that
 * a change leaves invalid, or a write that touches the other side's half.
 *
 * The first piece is a half: which one (1), how much smaller the reader's buffer is (4), the
 * sequence (4), what to add to the true length (4), and the text. Each later piece changes the
 * keys that were read: "KEY=VALUE" sets one, and "KEY" removes it.
 */
#include "fuzz.h"
#include "noxs_control.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_/@"

static const struct side {
	size_t offset;
	uint32_t room;
	enum noxs_read_result (*read)(const struct noxs_control_page *page, struct noxs_keys *copy);
	bool (*write)(struct noxs_control_page *page, struct noxs_keys *keys);
} sides[] = {
	{ offsetof(struct noxs_control_page, back), NOXS_BACK_TEXT, noxs_back_read,
	  noxs_back_write },
	{ offsetof(struct noxs_control_page, front), NOXS_FRONT_TEXT, noxs_front_read,
	  noxs_front_write },
};

static bool is_pair(const char *key, const char *value)
{
	for (const char *at = value; *at; at++)
		if ((unsigned char)*at < 0x20 || (unsigned char)*at > 0x7e)
			return false;
	return *key && strlen(key) <= 63 && !key[strspn(key, KEY_CHARACTERS)];
}

static const char *after(const char *text)
{
	return text + strlen(text) + 1;
}

static bool is_text(const char *text, size_t length)
{
	const char *end = text + length;

	if (length && end[-1])
		return false;
	for (; text < end; text = after(after(text)))
		if (after(text) == end || !is_pair(text, after(text)))
			return false;
	return true;
}

/* What the keys should be without the first pair that has this key. Returns their length. */
static size_t copy_without(char *out, const struct noxs_keys *keys, const char *key)
{
	const char *end = keys->text + keys->length, *pair = keys->text, *rest;

	while (pair < end && !same_text(pair, key))
		pair = after(after(pair));
	check(noxs_keys_get(keys, key) == (pair < end ? after(pair) : NULL));
	rest = pair < end ? after(after(pair)) : end;
	return (char *)mempcpy(mempcpy(out, keys->text, pair - keys->text), rest, end - rest) - out;
}

/* `value` is NULL to remove the key. */
static void change(struct noxs_keys *keys, const char *key, const char *value)
{
	char wanted[sizeof(struct noxs_control_page)];
	size_t length = copy_without(wanted, keys, key);

	if (!value) {
		noxs_keys_remove(keys, key);
	} else if (is_pair(key, value) &&
		   length + strlen(key) + strlen(value) + 2 <= keys->capacity) {
		length = stpcpy(stpcpy(wanted + length, key) + 1, value) + 1 - wanted;
		check(noxs_keys_set(keys, key, value));
	} else {
		length = keys->length;
		memcpy(wanted, keys->text, length);
		check(!noxs_keys_set(keys, key, value));
	}
	check(keys->length == length && !memcmp(keys->text, wanted, length));
}

static void check_write(const struct side *side, struct noxs_control_page *page,
			struct noxs_keys *keys)
{
	const size_t end = side->offset + sizeof(struct noxs_half) + side->room;
	const struct noxs_control_page before = *page;
	char text[NOXS_FRONT_TEXT];
	struct noxs_keys copy = { .text = text, .capacity = sizeof(text) };

	if (keys->length > side->room) {
		check(!side->write(page, keys) && !memcmp(page, &before, sizeof(before)));
		return;
	}
	check(side->write(page, keys) && side->read(page, &copy) == NOXS_READ_OK);
	check(copy.length == keys->length && !memcmp(copy.text, keys->text, copy.length));
	check(!memcmp(page, &before, side->offset));
	check(!memcmp((char *)page + end, (const char *)&before + end, sizeof(before) - end));
}

static bool check_read(const struct side *side, struct noxs_control_page *page, struct bytes bytes,
		       struct noxs_keys *keys)
{
	struct noxs_half *half = (struct noxs_half *)((char *)page + side->offset);
	enum noxs_read_result wanted = NOXS_READ_OK;
	char *text = (char *)(half + 1);

	half->sequence = take_u32(&bytes);
	half->length = take_u32(&bytes);
	half->length += bytes.size;
	/* A text that is too long for the back half goes on in the front one. */
	take(&bytes, text, (char *)(page + 1) - text);
	if (half->sequence % 2)
		wanted = NOXS_READ_BUSY;
	else if (half->length > side->room || half->length > keys->capacity ||
		 !is_text(text, half->length))
		wanted = NOXS_READ_INVALID;

	check(side->read(page, keys) == wanted);
	check(keys->length == (wanted == NOXS_READ_OK ? half->length : 0));
	check(!memcmp(keys->text, text, keys->length));
	return wanted == NOXS_READ_OK;
}

bool fuzz_target(struct bytes input)
{
	struct bytes half = take_piece(&input);
	const struct side *side = &sides[take_u8(&half) % COUNT_OF(sides)];
	struct noxs_control_page page = { 0 };
	struct noxs_keys keys = { .capacity = sizeof(page) - take_u32(&half) % sizeof(page) };
	bool accepted;

	keys.text = malloc(keys.capacity);
	check(keys.text);
	accepted = check_read(side, &page, half, &keys);
	while (input.size) {
		char *value = take_text(&input), *key = strsep(&value, "=");

		change(&keys, key, value);
		free(key);
	}
	check_write(side, &page, &keys);
	free(keys.text);
	return accepted;
}
