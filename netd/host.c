// SPDX-License-Identifier: BSD-2-Clause
/* Lists that are read again only when their file or folder has changed. */
#include <netdb.h>
#include <string.h>
#include <sys/stat.h>

#include "netd.h"

#define RESOLV_CONF "/etc/resolv.conf"
#define NAMES_FOLDER RUN_FOLDER "/" FOLDER_NAMES
/* Files get their times from a coarse clock, so a change this soon after another may not show. */
#define SETTLE_NS (50 * 1000000ULL)

struct stamp {
	ino_t inode;
	uint64_t changed_ns;
	bool is_settled;
};

static bool may_have_changed(struct stamp *stamp, const char *path)
{
	const struct stamp before = *stamp;
	uint64_t now = realtime_ns();
	struct stat status = { 0 };

	stat(path, &status);
	stamp->inode = status.st_ino;
	stamp->changed_ns = status.st_ctim.tv_sec * 1000000000ULL + status.st_ctim.tv_nsec;
	stamp->is_settled = now > stamp->changed_ns + SETTLE_NS;
	return !before.is_settled || before.inode != stamp->inode ||
	       before.changed_ns != stamp->changed_ns;
}

/* xendevd reports one that is damaged. */
const struct network *host_networks(void)
{
	static const struct network none;
	static struct vector networks;
	static struct stamp stamp;

	if (may_have_changed(&stamp, NETWORKS_FOLDER)) {
		vector_free(&networks);
		networks = (struct vector){ 0 };
		stamp.is_settled &= !networks_list(&networks, NULL);
	}
	return networks.items ?: &none;
}

static void add_upstream(struct upstreams *upstreams, const char *text)
{
	const struct addrinfo hints = { AI_NUMERICHOST | AI_NUMERICSERV,
					.ai_socktype = SOCK_DGRAM };
	struct addrinfo *found;

	if (upstreams->count == UPSTREAMS_MAX || getaddrinfo(text, "53", &hints, &found))
		return;
	memcpy(&upstreams->each[upstreams->count++], found->ai_addr, found->ai_addrlen);
	freeaddrinfo(found);
}

/* As for the C library, a file that names none means this host. */
static void read_upstreams(struct upstreams *upstreams)
{
	cleanup_stdio FILE *file = fopen_path(RESOLV_CONF);
	char line[256], address[64];

	*upstreams = (struct upstreams){ 0 };
	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "nameserver%*[ \t]%63[^ \t\r\n;#]", address) == 1)
			add_upstream(upstreams, address);
	if (!upstreams->count)
		add_upstream(upstreams, "127.0.0.1");
}

const struct upstreams *host_upstreams(void)
{
	static struct upstreams upstreams;
	static struct stamp stamp;

	if (may_have_changed(&stamp, RESOLV_CONF))
		read_upstreams(&upstreams);
	return &upstreams;
}

static void add_if_capitalised(const char *name, void *names)
{
	if (strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		vector_add(names, formatted("%s", name), sizeof(struct short_text));
}

const struct short_text *host_capitalised_names(void)
{
	static const struct short_text none;
	static struct vector names;
	static struct stamp stamp;

	if (may_have_changed(&stamp, NAMES_FOLDER)) {
		vector_free(&names);
		names = (struct vector){ 0 };
		stamp.is_settled &=
			!folder_visit(netd_run, FOLDER_NAMES, add_if_capitalised, &names);
	}
	return names.items ?: &none;
}
