// SPDX-License-Identifier: BSD-2-Clause
#include "member.h"

#include <fcntl.h>
#include <netinet/ether.h>
#include <string.h>
#include <unistd.h>

#include "config/reach.h"
#include "state/record_config.h"
#include "state/reservation.h"

/* The network, the MAC address, the IP addresses, the allow and the ports, each on a line. */
#define LINES 5
#define FILE_SIZE (sizeof(struct member) + 256)

static struct short_text path_of(int index)
{
	return short_text(MEMBERS_FOLDER "/%d", index);
}

bool member_describe(struct member *member, const char *network, const char *mac, const char *ip)
{
	if (!network || !mac || config_check_network(network, NULL) ||
	    !ether_aton_r(mac, (struct ether_addr *)member->mac))
		return false;
	memcpy(member->network, network, strlen(network) + 1);
	prefix_find(&member->address6, AF_INET6, ip);
	if (!prefix_find(&member->address, AF_INET, ip))
		return false;
	member->is_reserved = address_is_reserved(&member->address);
	return true;
}

static void take_rules(struct member *member, const struct chaos_config *config,
		       const struct config_vif *vif)
{
	char *end = member->ports;

	memcpy(member->allow, vif->allow, sizeof(member->allow));
	for (uint32_t i = 0; vif == ports_vif(config) && i < config->port_count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), config->ports[i]);
}

int member_add_rules(struct member *member, const char *token, uint32_t devid,
		     struct chaos_error *error)
{
	cleanup_close int run = folders_open(RUN_FOLDER, error);
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;

	if (run < 0)
		return -1;
	if (record_open(&record, run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return error_errno(error, "cannot read its guest's record");
	config = record_config(&record, error);
	for (uint32_t i = 0; config && i < config->vif_count; i++) {
		if (config->vifs[i].devid == devid) {
			take_rules(member, config, &config->vifs[i]);
			return 0;
		}
	}
	return config ? error_invalid(error, "its guest's record does not have it") : -1;
}

int member_write(const struct member *member)
{
	static const char interim[] = MEMBERS_FOLDER ".new";
	cleanup_close int fd = open(interim, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	char text[FILE_SIZE], mac[sizeof("00:00:00:00:00:00")];
	int length = snprintf(text, sizeof(text), "%s\n%s\n%s %s\n%s\n%s\n", member->network,
			      ether_ntoa_r((const struct ether_addr *)member->mac, mac),
			      prefix_text(&member->address).text,
			      prefix_text(&member->address6).text, member->allow, member->ports);

	if (fd < 0 || write_fully(fd, text, length))
		return -1;
	return rename(interim, path_of(member->index).text);
}

int member_read(struct member *member, int index)
{
	cleanup_close int fd = open(path_of(index).text, O_RDONLY | O_CLOEXEC);
	char text[FILE_SIZE], *rest = text, *lines[LINES];
	ssize_t length = fd < 0 ? -1 : read_fully(fd, text, sizeof(text) - 1, 0);

	if (length < 0)
		return -1;
	text[length] = '\0';
	for (size_t i = 0; i < LINES; i++)
		lines[i] = strsep(&rest, "\n");
	member->index = index;
	if (!rest || !member_describe(member, lines[0], lines[1], lines[2])) {
		errno = EBADMSG;
		return -1;
	}
	snprintf(member->allow, sizeof(member->allow), "%s", lines[3]);
	snprintf(member->ports, sizeof(member->ports), "%s", lines[4]);
	return 0;
}

int member_erase(int index)
{
	return unlink(path_of(index).text);
}
