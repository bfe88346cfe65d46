// SPDX-License-Identifier: BSD-2-Clause
#include "core/copy.h"

#include "core/cmdline.h"
#include "core/platform.h"
#include "noxs_identity.h"

#define IDENTITY ((struct noxs_identity *)NOXS_IDENTITY_ADDRESS)

static bool is_copy, is_awaited, is_forking, has_bequeathed;
static char inherited[sizeof(IDENTITY->cmdline)] __noinit;
static size_t inherited_size;

bool copy_is_due(void)
{
	const char *cursor = platform_cmdline();
	struct span word;

	return !is_copy && cmdline_next(&cursor, &word) && span_is(word, NOXS_BAKE_WORD);
}

void copy_ask(void)
{
	IDENTITY->state = NOXS_IDENTITY_WAITING;
	is_awaited = true;
}

static bool has_key_of(const char *cursor, struct span word)
{
	const char *equals = memchr(word.text, '=', word.length);
	struct span other;

	while (equals && cmdline_next(&cursor, &other))
		if (other.length > equals - word.text &&
		    !memcmp(other.text, word.text, equals - word.text + 1))
			return true;
	return false;
}

/* Append each KEY=VALUE that fits, unless `later` has that key. */
static void inherit(const char *cursor, const char *later)
{
	struct span word;

	while (cmdline_next(&cursor, &word)) {
		if (!memchr(word.text, '=', word.length) || has_key_of(later, word) ||
		    inherited_size + word.length + 1 >= sizeof(inherited))
			continue;
		inherited[inherited_size] = ' ';
		memmove(inherited + inherited_size + 1, word.text, word.length);
		inherited_size += word.length + 1;
	}
	inherited[inherited_size] = '\0';
}

void copy_ask_fork(void)
{
	/* A child's words will take the place of this copy's. */
	if (is_copy && !has_bequeathed) {
		const char *earlier = copy_inherited_words();

		inherited_size = 0;
		inherit(earlier, IDENTITY->cmdline);
		inherit(IDENTITY->cmdline, "");
		has_bequeathed = true;
	}
	is_forking = true;
	copy_ask();
}

bool copy_resume(void)
{
	bool is_new = is_awaited && IDENTITY->state == NOXS_IDENTITY_GIVEN,
	     was_forking = is_forking;

	if (is_new) {
		is_copy = true;
		has_bequeathed = false;
	} else if (is_forking) {
		IDENTITY->state = 0;
	}
	is_awaited &= !is_new && !is_forking;
	is_forking = false;
	return is_new && was_forking;
}

const char *copy_name(void)
{
	return is_copy ? IDENTITY->name : "";
}

const char *copy_cmdline(void)
{
	return is_copy ? IDENTITY->cmdline : "";
}

struct span copy_userdata(void)
{
	return is_copy ? (struct span){ IDENTITY->userdata, (int)IDENTITY->userdata_size } :
			 span_of("");
}

const char *copy_inherited_words(void)
{
	return inherited_size ? inherited : "";
}
