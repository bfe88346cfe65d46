// SPDX-License-Identifier: BSD-2-Clause
/* Reaching `chaosd --run-script`, of which there is one for each request. */
#include "device/helper.h"
#include "device/script.h"

static const struct helper runner = {
	.socket = SCRIPT_SOCKET,
	.unit = "chaos-script.socket",
	.program = "chaosd",
	.title = "chaosd-script",
	.argument = SCRIPT_ARGUMENT,
	.users = "hotplug scripts",
	.name = "the chaosd that runs its script",
	/* It may have to wait for an earlier script of the same device. */
	.answer_ms = (2 * SCRIPT_TIMEOUT_MAX_S + 60) * 1000,
};

int script_call(enum message_kind kind, struct noxs_ioc_device device, struct chaos_error *error)
{
	return helper_call(&runner, kind, FIELDS(field_bytes(TAG_DEVICE, &device, sizeof(device))),
			   NULL, error);
}
