// SPDX-License-Identifier: BSD-2-Clause
/* What a name or an address means to whoever asks, by the records as they are now. */
#include <string.h>
#include <unistd.h>

#include "config/reach.h"
#include "netd.h"
#include "state/record_config.h"
#include "state/reservation.h"

/* A guest knows the networks of its vifs, and Dom0 the one whose gateway it asks. */
struct view {
	const struct network *all, *home;
	const struct chaos_config *guest; /* NULL for Dom0 */
};

/* NULL for a shell too. */
static struct chaos_config *read_config(const char *folder, const char *key)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (record_open(&record, netd_run, folder, key, RECORD_PEEK) || !record.facts.name[0])
		return NULL;
	return record_config(&record, NULL);
}

static const struct config_vif *vif_with(const struct chaos_config *config,
					 const struct prefix *address)
{
	struct prefix own;

	for (uint32_t i = 0; config && i < config->vif_count; i++)
		if (config->vifs[i].network[0] && prefix_find(&own, AF_INET, config->vifs[i].ip) &&
		    prefix_matches(&own, address, 32))
			return &config->vifs[i];
	return NULL;
}

static const struct config_vif *vif_on(const struct chaos_config *config,
				       const struct network *network)
{
	for (uint32_t i = 0; config && i < config->vif_count; i++)
		if (!strcmp(config->vifs[i].network, network->name))
			return &config->vifs[i];
	return NULL;
}

struct chaos_config *directory_find_holder(const struct prefix *address)
{
	cleanup_config struct chaos_config *config = NULL;
	char token[UUID_SIZE] = "";

	if (readlinkat(netd_run, formatted(FOLDER_ADDRESSES "/%s", prefix_address(address).text),
		       token, sizeof(token) - 1) > 0)
		config = read_config(FOLDER_DOMAINS, token);
	return vif_with(config, address) ? take_pointer(config) : NULL;
}

static bool find_guest(const struct network *network, const char *name, struct finding *finding)
{
	cleanup_config struct chaos_config *config = read_config(FOLDER_NAMES, name);
	cleanup_config struct chaos_config *holder = NULL;
	const struct config_vif *vif = vif_on(config, network);
	struct prefix address;

	if (vif && prefix_find(&address, AF_INET, vif->ip))
		holder = directory_find_holder(&address);
	/* A guest that has ended may have lost its address to another. */
	if (!holder || strcmp(holder->name, name) != 0)
		return false;
	finding->address = address;
	/* Only IPv4 would wake it. */
	if (!address_is_reserved(&address))
		prefix_find(&finding->address6, AF_INET6, vif->ip);
	return true;
}

static bool find_name(const struct network *network, const char *name, struct finding *finding)
{
	struct reservation reservation;
	struct prefix address;

	if (config_check_name(name, NULL))
		return false;
	if (find_guest(network, name, finding))
		return true;
	if (address_recall(network->name, name, &address) &&
	    reservation_read(&reservation, prefix_address(&address).text) &&
	    !strcasecmp(reservation.name, name)) {
		finding->address = address;
		return true;
	}
	for (const struct short_text *each = host_capitalised_names(); each->text[0]; each++)
		if (!strcasecmp(each->text, name) && find_guest(network, each->text, finding))
			return true;
	return false;
}

static bool knows(const struct view *view, const struct network *network)
{
	return network == view->home || vif_on(view->guest, network);
}

static bool find_name_anywhere(const struct view *view, const char *name, struct finding *finding)
{
	if (find_name(view->home, name, finding))
		return true;
	for (const struct network *each = view->all; each->name[0]; each++)
		if (each != view->home && knows(view, each) && find_name(each, name, finding))
			return true;
	return false;
}

/* The IPv4 address that goes with one of the network's, of either family. It may be none. */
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

static bool find_address(const struct network *network, const struct prefix *asked,
			 struct finding *finding)
{
	struct prefix address = in_ipv4(network, asked);
	cleanup_config struct chaos_config *holder = directory_find_holder(&address);
	struct reservation reservation;

	if (!holder && !reservation_read(&reservation, prefix_address(&address).text))
		return false;
	snprintf(finding->name, sizeof(finding->name), "%s.%s" DOMAIN_SUFFIX,
		 holder ? holder->name : reservation.name, network->name);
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
static enum verdict look_inside(const struct view *view, const struct question *question,
				struct finding *finding)
{
	const struct network *owner = network_around(view->all, question->reverse);
	struct short_text name = short_text("%s", question->name);
	bool is_plain = !strchr(name.text, '.') && question->interest != WANTS_ZONE, is_found;
	bool is_reverse = owner;

	owner = owner ?: cut_domain(view->all, name.text);
	if (is_reverse) {
		is_found = knows(view, owner) && find_address(owner, &question->reverse, finding);
	} else if (owner) {
		is_found = knows(view, owner) &&
			   (!name.text[0] || find_name(owner, name.text, finding));
	} else {
		is_found = (is_plain || question->interest == WANTS_ADDRESS) &&
			   find_name_anywhere(view, question->name, finding);
		if (!is_found && !is_plain)
			return VERDICT_OUTSIDE;
	}
	return is_found ? VERDICT_FOUND : VERDICT_UNKNOWN;
}

static bool is_gateway(const struct network *network, const struct prefix *address)
{
	struct prefix own = in_ipv4(network, address);

	own.bits = network->subnet.bits;
	return own.family && prefix_number(&own) == NETWORK_GATEWAY;
}

/* A gateway is there so that Dom0 finds its guests, and would lead in a circle. */
static void list_upstreams(const struct network *all, struct upstreams *list)
{
	const struct upstreams *host = host_upstreams();

	for (unsigned int i = 0; i < host->count; i++) {
		struct prefix address = address_in(&host->each[i]);
		const struct network *network = network_around(all, address);

		if (!network || !is_gateway(network, &address))
			list->each[list->count++] = host->each[i];
	}
}

/* The firewall lets in only Dom0, and guests that send from their own addresses. */
void directory_answer(const struct question *question, struct finding *finding)
{
	const struct network *all = host_networks();
	const struct network *origin = network_around(all, question->source);
	struct view view = { all, .home = network_around(all, question->gateway) };
	cleanup_config struct chaos_config *guest = NULL;
	const struct config_vif *vif = NULL;

	memset(finding, 0, sizeof(*finding));
	if (!view.home)
		return;
	if (origin && !is_gateway(origin, &question->source)) {
		struct prefix address = in_ipv4(origin, &question->source);

		view.guest = guest = directory_find_holder(&address);
		vif = vif_with(guest, &address);
		if (!vif || !vif_on(guest, view.home))
			return;
	}
	finding->verdict = look_inside(&view, question, finding);
	if (finding->verdict != VERDICT_OUTSIDE)
		return;
	if (vif ? origin->is_internal || !strcmp(vif->allow, ALLOW_NOTHING) :
		  view.home->is_internal)
		finding->verdict = VERDICT_REFUSED;
	else
		list_upstreams(all, &finding->upstreams);
}
