// SPDX-License-Identifier: BSD-2-Clause
/* The ports of reservations. They have maps of their own, which come after those of the vifs. */
#include <fcntl.h>

#include "managed.h"
#include "state/reservation.h"

struct sweep {
	struct nft_script script;
	struct chaos_error *error;
	int result;
};

/* Of their sockets. Two take turns, so that no port is free in between. */
static int owner = -1;

static void note_one(UNUSED const char *link, void *found)
{
	*(bool *)found = true;
}

bool reserved_exist(void)
{
	bool found = false;

	folder_visit(AT_FDCWD, RESERVED_FOLDER, note_one, &found);
	return found;
}

/* Its other links are its ports'. */
static bool is_main_link(const struct reservation *reservation, const char *link)
{
	return reservation->name[0] && !strcmp(link, prefix_address(&reservation->address).text);
}

static void add_ports(const char *link, void *context)
{
	struct sweep *sweep = context;
	struct reservation reservation;
	struct published_port port;

	if (!reservation_read(&reservation, link) || !is_main_link(&reservation, link))
		return;
	sockets_hold(owner, reservation.ports);
	for (const char *words = reservation.ports; next_port(&words, &port);)
		nft_add(&sweep->script, "add element %s : %s . %u }",
			port_key("reserved_", &port.host).text, link, port.guest_port);
}

static void finish(const char *link, void *context)
{
	struct sweep *sweep = context;
	struct reservation reservation;
	bool is_in_force = reservation_read(&reservation, link);

	if (is_in_force && (!is_main_link(&reservation, link) || reservation_is_confirmed(link)))
		return;
	if (is_main_link(&reservation, link) && forget_udp_flows(reservation.ports, sweep->error))
		sweep->result = -1;
	else if (is_in_force ? reservation_confirm(link) :
			       unlink(formatted(RESERVED_FOLDER "/%s", link)))
		sweep->result = error_errno(sweep->error, "cannot write to " RESERVED_FOLDER);
}

int reserved_publish(struct chaos_error *error)
{
	cleanup(unlock_folder) int folder = -1;
	struct sweep sweep = { .error = error };
	static bool had_any = true;
	bool has_any = reserved_exist();
	int last_owner = owner;

	if (!has_any && !had_any)
		return 0;
	folder = lock_folder(AT_FDCWD, RESERVED_FOLDER);
	if (folder < 0)
		return error_errno(error, "cannot lock " RESERVED_FOLDER);
	had_any = true;
	nft_add(&sweep.script, "flush map inet " NFT_TABLE " reserved_ports");
	nft_add(&sweep.script, "flush map inet " NFT_TABLE " reserved_open_ports");
	owner = owner == -1 ? -2 : -1;
	folder_visit(folder, ".", add_ports, &sweep);
	sockets_close(last_owner);
	if (nft_run(&sweep.script, error))
		return -1;
	had_any = has_any || reserved_exist();
	folder_visit(folder, ".", finish, &sweep);
	return sweep.result;
}
