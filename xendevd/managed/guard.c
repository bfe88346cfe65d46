// SPDX-License-Identifier: BSD-2-Clause
/* Putting guard.bpf.c on netfilter's hooks, where it stays until the host reboots. */
#include <bpf/libbpf.h>

#include "managed.h"

#define PINS "/sys/fs/bpf/chaos-guard-"

EMBED(guard_object, "guard.bpf.o");

DEFINE_CLEANUP(close_object, struct bpf_object, bpf_object__close)
DEFINE_CLEANUP(close_link, struct bpf_link, bpf_link__destroy)

static const struct hook {
	const char *pin;
	uint32_t family, number;
} hooks[] = {
	{ PINS "input", NFPROTO_IPV4, NF_INET_LOCAL_IN },
	{ PINS "forward", NFPROTO_IPV4, NF_INET_FORWARD },
	{ PINS "input6", NFPROTO_IPV6, NF_INET_LOCAL_IN },
	{ PINS "forward6", NFPROTO_IPV6, NF_INET_FORWARD },
};

static int attach(const struct bpf_program *program, const struct hook *hook,
		  struct chaos_error *error)
{
	const struct bpf_netfilter_opts options = { sizeof(options), hook->family, hook->number,
						    .priority = GUARD_PRIORITY };
	cleanup(close_link) struct bpf_link *link =
		bpf_program__attach_netfilter(program, &options);

	if (!link)
		return error_errno(error, "cannot attach the firewall's guard");
	if (bpf_link__pin(link, hook->pin))
		return error_errno(error, "cannot make %s (is /sys/fs/bpf mounted?)", hook->pin);
	return 0;
}

int guard_install(struct chaos_error *error)
{
	cleanup(close_object) struct bpf_object *object = NULL;

	for (const struct hook *hook = hooks; hook < hooks + COUNT_OF(hooks); hook++) {
		if (!access(hook->pin, F_OK))
			continue;
		if (!object) {
			object = bpf_object__open_mem(guard_object, guard_object_end - guard_object,
						      NULL);
			if (!object || bpf_object__load(object))
				return error_errno(error, "cannot load the firewall's guard");
		}
		if (attach(bpf_object__next_program(object, NULL), hook, error))
			return -1;
	}
	return 0;
}
