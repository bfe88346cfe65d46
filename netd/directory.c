// SPDX-License-Identifier: BSD-2-Clause
/* What a name or an address means on a network, by the records as they are now. */
#include <string.h>
#include <unistd.h>

#include "config/reach.h"
#include "config/resolve.h"
#include "netd.h"
#include "state/record_config.h"
#include "state/reservation.h"

/* NULL for a shell too. */
static struct chaos_config *read_config(const char *folder, const char *key)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (record_open(&record, netd_run, folder, key, RECORD_PEEK) || !record.facts.name[0])
		return NULL;
	return record_config(&record, NULL);
}

bool directory_find_holder(const struct prefix *address, struct holder *holder)
{
	cleanup_config struct chaos_config *config = NULL;
	char token[UUID_SIZE] = "";
	struct prefix own;

	if (readlinkat(netd_run, formatted(FOLDER_ADDRESSES "/%s", prefix_address(address).text),
		       token, sizeof(token) - 1) > 0)
		config = read_config(FOLDER_DOMAINS, token);
	for (uint32_t i = 0; config && i < config->vif_count; i++) {
		const struct config_vif *vif = &config->vifs[i];

		if (vif->network[0] && prefix_find(&own, AF_INET, vif->ip) &&
		    prefix_matches(&own, address, 32)) {
			snprintf(holder->name, sizeof(holder->name), "%s", config->name);
			holder->is_confined = !strcmp(vif->allow, ALLOW_NOTHING);
			return true;
		}
	}
	return false;
}

/* A guest that has ended may have lost its address to another. */
static bool find_guest(const struct network *network, const char *name, struct finding *finding)
{
	cleanup_config struct chaos_config *config = read_config(FOLDER_NAMES, name);
	struct holder holder;

	for (uint32_t i = 0; config && i < config->vif_count; i++) {
		const struct config_vif *vif = &config->vifs[i];

		if (strcmp(vif->network, network->name) != 0 ||
		    !prefix_find(&finding->address, AF_INET, vif->ip) ||
		    !directory_find_holder(&finding->address, &holder) ||
		    strcmp(holder.name, name) != 0)
			continue;
		/* Only IPv4 would wake it. */
		if (!address_is_reserved(&finding->address))
			prefix_find(&finding->address6, AF_INET6, vif->ip);
		return true;
	}
	return false;
}

static bool find_name(const struct network *network, const char *name, struct finding *finding)
{
	struct reservation reservation;

	if (config_check_name(name, NULL))
		return false;
	if (find_guest(network, name, finding))
		return true;
	for (const struct short_text *each = host_capitalised_names(); each->text[0]; each++)
		if (!strcasecmp(each->text, name) && find_guest(network, each->text, finding))
			return true;
	if (address_recall(network->name, name, &finding->address) &&
	    reservation_read(&reservation, prefix_address(&finding->address).text) &&
	    !strcasecmp(reservation.name, name))
		return true;
	finding->address = (struct prefix){ 0 };
	return false;
}

/* The IPv4 address that goes with one of either family, or none. */
static struct prefix in_ipv4(const struct network *network, const struct prefix *address)
{
	struct prefix own;
	uint32_t number;

	if (address->family == AF_INET)
		return *address;
	memcpy(&number, address->bytes + sizeof(address->bytes) - sizeof(number), sizeof(number));
	number = ntohl(number);
	own = prefix_nth(&network->subnet6, number);
	if (number >= network_end(network) || !prefix_matches(&own, address, 128))
		return (struct prefix){ 0 };
	return prefix_nth(&network->subnet, number);
}

static bool find_address(const struct network *network, struct prefix address,
			 struct finding *finding)
{
	struct reservation reservation;
	struct holder holder;
	const char *name;

	address = in_ipv4(network, &address);
	if (directory_find_holder(&address, &holder))
		name = holder.name;
	else if (reservation_read(&reservation, prefix_address(&address).text))
		name = reservation.name;
	else
		return false;
	snprintf(finding->name, sizeof(finding->name), "%s.%s" DOMAIN_SUFFIX, name, network->name);
	return true;
}

static const struct network *network_around(const struct network *all, struct prefix address)
{
	address = prefix_host(&address);
	for (; all->name[0]; all++)
		if (prefix_contains(&all->subnet, &address) ||
		    prefix_contains(&all->subnet6, &address))
			return all;
	return NULL;
}

static bool is_gateway(const struct network *network, const struct prefix *address)
{
	struct prefix own = network ? in_ipv4(network, address) : (struct prefix){ 0 };

	own.bits = network ? network->subnet.bits : 0;
	return own.family && prefix_number(&own) == NETWORK_GATEWAY;
}

/* If the name is in a network's domain, cut that off. */
static const struct network *cut_domain(const struct network *all, char *name)
{
	char *suffix = strrchr(name, '.'), *dot;

	if (!suffix || strcmp(suffix, DOMAIN_SUFFIX) != 0)
		return NULL;
	*suffix = '\0';
	dot = strrchr(name, '.');
	while (all->name[0] && strcmp(all->name, dot ? dot + 1 : name) != 0)
		all++;
	if (!all->name[0])
		return NULL;
	*(dot ?: name) = '\0';
	return all;
}

/* Nothing of any network is asked outside, as the host's resolver may ask us in turn. */
static enum verdict look_inside(const struct network *all, const struct network *network,
				const struct question *question, struct finding *finding)
{
	const struct network *owner = network_around(all, question->reverse);
	struct short_text name = short_text("%s", question->name);
	bool is_plain = !strchr(name.text, '.') && question->interest != WANTS_ZONE, is_found;

	if (owner) {
		is_found = owner == network && find_address(network, question->reverse, finding);
	} else if ((owner = cut_domain(all, name.text))) {
		is_found = owner == network &&
			   (!name.text[0] || find_name(network, name.text, finding));
	} else {
		is_found = (is_plain || question->interest == WANTS_ADDRESS) &&
			   find_name(network, question->name, finding);
		if (!is_found && !is_plain)
			return VERDICT_OUTSIDE;
	}
	return is_found ? VERDICT_FOUND : VERDICT_UNKNOWN;
}

static bool may_ask_outside(const struct network *network, const struct prefix *guest)
{
	struct prefix address = guest ? in_ipv4(network, guest) : (struct prefix){ 0 };
	struct holder holder;

	return !network->is_internal &&
	       (!guest || (directory_find_holder(&address, &holder) && !holder.is_confined));
}

/* A gateway is there so that Dom0 finds its guests, and would lead in a circle. */
static void list_upstreams(const struct network *all, struct upstreams *list)
{
	const struct upstreams *host = host_upstreams();

	for (unsigned int i = 0; i < host->count; i++) {
		struct prefix address = address_in(&host->each[i]);

		if (!is_gateway(network_around(all, address), &address))
			list->each[list->count++] = host->each[i];
	}
}

/* The firewall lets in only Dom0, and guests that send from their own or a link-local address. */
void directory_answer(const struct question *question, struct finding *finding)
{
	const struct prefix *source = &question->source;
	const struct network *all = host_networks();
	const struct network *network = network_around(all, question->gateway);
	const struct network *home = network_around(all, *source);
	bool is_guest = home ? !is_gateway(home, source) :
			       source->family == AF_INET6 && IN6_IS_ADDR_LINKLOCAL(source->bytes);

	memset(finding, 0, sizeof(*finding));
	if (!network || (is_guest && home != network))
		return;
	finding->verdict = look_inside(all, network, question, finding);
	if (finding->verdict != VERDICT_OUTSIDE)
		return;
	if (may_ask_outside(network, is_guest ? source : NULL))
		list_upstreams(all, &finding->upstreams);
	else
		finding->verdict = VERDICT_REFUSED;
}
