// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: device-page read DOMID
 *        device-page add|remove DOMID TYPE ID
 *        device-page fill DOMID TYPE
 *
 * Make the noxs hypercall from Dom0. "read" prints the generation and then each
 * device as TYPE:ID. "fill" adds devices until Xen refuses, and prints how many.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xencall.h>

#include "noxs_domain.h"

static xencall_handle *calls;

static int call(unsigned int op, void *argument)
{
	return xencall2(calls, NOXS_HYPERCALL, op, (uintptr_t)argument);
}

static int print_page(struct noxs_op_read *read)
{
	if (call(NOXS_OP_READ, read))
		return -1;
	if (read->page.magic != NOXS_PAGE_MAGIC || read->page.domid != read->domid)
		errx(EXIT_FAILURE, "not that domain's page");
	printf("%u", read->page.generation);
	for (uint32_t i = 0; i < read->page.count; i++)
		printf(" %u:%u", read->page.devices[i].type, read->page.devices[i].id);
	putchar('\n');
	return 0;
}

int main(int argc, char **argv)
{
	union {
		struct noxs_op_read read;
		struct noxs_op_device change;
	} *op;
	int result = -1;

	calls = xencall_open(NULL, 0);
	op = calls ? xencall_alloc_buffer(calls, sizeof(*op)) : NULL;
	if (!op || argc < 3)
		errx(2, "bad arguments, or no Xen");
	op->change.domid = strtoul(argv[2], NULL, 10);
	op->change.device.type = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
	op->change.device.id = argc > 4 ? strtoul(argv[4], NULL, 10) : 0;

	if (!strcmp(argv[1], "read")) {
		result = print_page(&op->read);
	} else if (!strcmp(argv[1], "fill")) {
		while (!call(NOXS_OP_ADD, op))
			op->change.device.id++;
		err(EXIT_FAILURE, "after %u", op->change.device.id);
	} else {
		result = call(strcmp(argv[1], "add") ? NOXS_OP_REMOVE : NOXS_OP_ADD, op);
	}
	if (result)
		err(EXIT_FAILURE, "%s", argv[1]);
	return EXIT_SUCCESS;
}
