// SPDX-License-Identifier: BSD-2-Clause
#include "core/copy.h"

#include "core/cmdline.h"
#include "core/platform.h"
#include "noxs_identity.h"

#define IDENTITY ((struct noxs_identity *)NOXS_IDENTITY_ADDRESS)

static bool has_identity(void)
{
	const char *cursor = platform_cmdline();
	struct span word;

	return cmdline_next(&cursor, &word) && span_is(word, NOXS_BAKE_WORD);
}

static bool is_copy(void)
{
	return has_identity() && IDENTITY->state == NOXS_IDENTITY_GIVEN;
}

bool copy_is_due(void)
{
	return has_identity() && IDENTITY->state != NOXS_IDENTITY_GIVEN;
}

void copy_ask(void)
{
	IDENTITY->state = NOXS_IDENTITY_WAITING;
}

const char *copy_name(void)
{
	return is_copy() ? IDENTITY->name : "";
}

const char *copy_cmdline(void)
{
	return is_copy() ? IDENTITY->cmdline : "";
}

struct span copy_userdata(void)
{
	return is_copy() ? (struct span){ IDENTITY->userdata, (int)IDENTITY->userdata_size } :
			   span_of("");
}
