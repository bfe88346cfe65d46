// SPDX-License-Identifier: BSD-2-Clause
/* Taking over xl's guests. One that is refused does not keep the rest from being adopted. */
#include "cli.h"

static int adopt(const struct command *command)
{
	struct selection selection;
	struct chaos_error error;

	if (!given(command, "--all") == !command->count)
		return fail_with("adopt takes either guests or --all");
	if (selection_open(&selection, command))
		for (struct chaos_guest **guest = selection.guests; *guest; guest++)
			if ((!selection.is_listing || chaos_guest_id(*guest)) &&
			    chaos_guest_adopt(*guest, &error))
				selection.status = fail(&error);
	return selection_close(&selection);
}

const struct verb verb_adopt = {
	.name = "adopt",
	.usage = "[GUEST...]",
	.purpose = "Take over guests that xl started, while they run",
	.most = ANY,
	.run = adopt,
	OPTIONS(OPTION("-a", "--all", NULL, "Every guest of xl's")),
};
