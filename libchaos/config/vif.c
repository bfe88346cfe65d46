// SPDX-License-Identifier: BSD-2-Clause
/* One item of the vif list, such as "mac=00:16:3e:00:00:01,bridge=xenbr0". */

#include <net/if.h>

#include "base/prefix.h"
#include "config/keys.h"

#define DEFAULT_BRIDGE "xenbr0"

static const char *const scripts[] = {
	[CONFIG_VIF_BRIDGE] = "vif-bridge",
	[CONFIG_VIF_ROUTE] = "vif-route",
	[CONFIG_VIF_OPENVSWITCH] = "vif-openvswitch",
	[CONFIG_VIF_NONE] = "vif-none",
	NULL,
};

static bool read_mac(const char *text, uint8_t *mac)
{
	for (int i = 0; i < 6; i++) {
		const char *start = text;
		uint64_t byte;

		if (!value_digits(&text, 16, &byte) || text - start > 2)
			return false;
		mac[i] = byte;
		if (i < 5 && *text != ':' && *text != '-')
			return false;
		text += i < 5;
	}
	return !*text;
}

static int set_mac(const struct input *in)
{
	static const char hex[] = "0123456789abcdef";
	static const uint8_t zero[6];
	struct config_vif *vif = in->owner;
	uint8_t mac[6];

	if (!read_mac(in->text, mac))
		return error_invalid(in->error, "vif mac \"%.64s\" must be like 00:16:3e:12:34:56",
				     in->text);
	if (mac[0] & 1)
		return error_invalid(in->error,
				     "vif mac %s is a multicast address: make its first byte even",
				     in->text);
	if (!memcmp(mac, zero, sizeof(mac)))
		return error_invalid(in->error,
				     "vif mac is all zeros: leave it out to get a new one");
	for (size_t i = 0; i < sizeof(mac); i++) {
		vif->mac[3 * i] = hex[mac[i] >> 4];
		vif->mac[3 * i + 1] = hex[mac[i] & 15];
		vif->mac[3 * i + 2] = i + 1 < sizeof(mac) ? ':' : '\0';
	}
	return 0;
}

/* Linux's rules. It would also replace "%d", and "=" is the sign of a missing comma. */
static int set_interface(const struct input *in)
{
	size_t length = strlen(in->text);
	bool valid = length < IFNAMSIZ && !words_contain(". ..", in->text);

	for (size_t i = 0; valid && i < length; i++)
		valid = in->text[i] > ' ' && in->text[i] <= '~' && !strchr("/:%=", in->text[i]);
	if (!valid)
		return error_invalid(
			in->error,
			"%s \"%.64s\" is not an interface name: use up to %d ASCII characters, without blanks or any of / : %% =",
			in->name, in->text, IFNAMSIZ - 1);
	if (strchr(in->text, ','))
		return error_invalid(in->error, "%s \"%s\" cannot have a comma", in->name,
				     in->text);
	memcpy(key_member(in->key, in->owner), in->text, length + 1);
	return 0;
}

/* Open vSwitch's trunks follow the name, as in "ovs0:7:8". */
static int set_bridge(const struct input *in)
{
	const char *trunks = strchrnul(in->text, ':');
	struct input name = *in;
	char head[IFNAMSIZ];

	if (!*trunks || strlen(in->text) >= IFNAMSIZ || trunks[strspn(trunks, ":0123456789")])
		return set_interface(in);
	snprintf(head, sizeof(head), "%.*s", (int)(trunks - in->text), in->text);
	name.text = head;
	if (set_interface(&name))
		return -1;
	memcpy(key_member(in->key, in->owner), in->text, strlen(in->text) + 1);
	return 0;
}

static int set_ip(const struct input *in)
{
	char copy[CONFIG_IP_MAX + 1], *rest = copy, **ip = key_member(in->key, in->owner);

	if (snprintf(copy, sizeof(copy), "%s", in->text) > CONFIG_IP_MAX)
		return error_invalid(in->error, "vif ip is longer than %d bytes", CONFIG_IP_MAX);
	while (rest) {
		char *address = strsep(&rest, " ");

		if (*address && !prefix_parse(&(struct prefix){ 0 }, address))
			return error_invalid(
				in->error,
				"vif ip \"%s\" must be IPv4 or IPv6 addresses with spaces between them",
				in->text);
	}
	free(*ip);
	return value_copy(ip, in->text, in->error);
}

static int set_network(const struct input *in)
{
	if (config_check_network(in->text, in->error))
		return -1;
	memcpy(key_member(in->key, in->owner), in->text, strlen(in->text) + 1);
	return 0;
}

static int set_rate(const struct input *in)
{
	struct config_vif *vif = in->owner;

	if (rate_parse(in->text, &vif->rate_bytes, &vif->rate_interval_us, in->error))
		return -1;
	return value_copy(&vif->rate, in->text, in->error);
}

static int set_script(const struct input *in)
{
	struct config_vif *vif = in->owner;

	if (script_parse(vif->script_name, in->name, in->text, in->error))
		return -1;
	if (value_choice(in->name, vif->script_name, scripts, &vif->script, NULL))
		vif->script = CONFIG_VIF_SITE;
	return 0;
}

static int refuse(const struct input *in, const char *name, const char *advice)
{
	const char *value = in->text ?: "";

	return error_unsupported(in->error, "vif option %.64s%s%.64s is not supported: %s", name,
				 *value ? "=" : "", value, advice);
}

static int check_type(const struct input *in)
{
	if (words_contain("vif netfront", in->text))
		return 0;
	return refuse(in, "type", "use type=vif, or leave it out");
}

static int check_backend(const struct input *in)
{
	if (words_contain("0 Domain-0 dom0", in->text))
		return 0;
	return refuse(in, "backend", "back ends run in Domain-0, so remove it");
}

#define AT(kind, member) MEMBER(kind, struct config_vif, member)

/* No parser is given an empty value. An option with no member, parser or advice is ignored. */
static const struct key options[] = {
	{ "mac", AT(KEY_WORD, mac), .parse = set_mac },
	{ "bridge", AT(KEY_WORD, bridge), .parse = set_bridge },
	{ "network", AT(KEY_WORD, network), .parse = set_network },
	{ "allow", AT(KEY_WORD, allow), .parse = allow_parse },
	{ "ip", AT(KEY_TEXT, ip), .parse = set_ip },
	{ "vifname", AT(KEY_WORD, vifname), .parse = set_interface },
	{ "script", AT(KEY_WORD, script_name), .parse = set_script },
	{ "rate", AT(KEY_TEXT, rate), .parse = set_rate },
	{ "mtu", AT(KEY_NUMBER, mtu), .least = 68, .most = 65535 },
	{ "isolated", AT(KEY_NUMBER, isolated), .most = 1 },
	{ "type", KEY_UNSTORED, .parse = check_type },
	{ "backend", KEY_UNSTORED, .parse = check_backend },
	{ "devid", AT(KEY_NUMBER, devid), .most = CONFIG_DEVID_MAX, .not_in_json = true,
	  .fixed = "list of vifs" },
	{ "gatewaydev", AT(KEY_WORD, gatewaydev), .parse = set_interface, .not_in_json = true },
	{ "netdev", AT(KEY_WORD, gatewaydev), .parse = set_interface, .not_in_json = true },
	{ "model", .type = KEY_UNSTORED },
	{ "accel", .type = KEY_UNSTORED },
	{ "vlan", KEY_UNSTORED, .advice = "make a bridge for that VLAN and name it with bridge=" },
	{ "trusted", KEY_UNSTORED, .advice = USE_XL },
	{ "untrusted", KEY_UNSTORED, .advice = USE_XL },
	{ "forwarddev", KEY_UNSTORED, .advice = USE_XL },
	{ 0 },
};

static int refuse_unknown(const struct input *in, const char *name)
{
	struct suggestion suggestion = { .typo = name };

	if (!strncmp(name, "colo_", 5))
		return refuse(in, name, "run a replicated guest with xl");
	for_each_key(option, options)
		suggestion_offer(&suggestion, option->name);
	suggestion_offer_for(&suggestion, "mac", "hwaddr macaddr");
	suggestion_offer_for(&suggestion, "vifname", "ifname name");
	return error_invalid(in->error, "unknown vif option \"%.64s\"%s", name,
			     *suggestion.hint ? suggestion.hint : ": remove it");
}

/* netdev is an old name for the option before it. */
static unsigned int bit_of(const struct key *option)
{
	return 1U << (option - options - !strcmp(option->name, "netdev"));
}

/* `value` is NULL if there was no "=". An option that is among `skipped` is left as it is. */
static int apply_option(struct input in, const char *name, char *value, unsigned int *seen,
			unsigned int skipped)
{
	char full_name[WORD_MAX] = "vif ";

	in.key = key_find(options, name, strlen(name));
	in.text = value;
	if (!in.key)
		return refuse_unknown(&in, name);
	if (in.key->advice)
		return value && !*value ? 0 : refuse(&in, name, in.key->advice);
	if ((in.key->type == KEY_UNSTORED && !in.key->parse) || (skipped & bit_of(in.key)))
		return 0;
	/* An empty list of places must not come to mean all of them. */
	if (!value || (!*value && in.key->parse == allow_parse))
		return error_invalid(in.error, "vif option %s needs a value, as in %s=...", name,
				     name);
	/* As in xl, a later ip replaces an earlier one. */
	if (*seen & bit_of(in.key) && in.key->parse != set_ip)
		return error_invalid(in.error,
				     "vif option %s is given twice: each vif needs its own string",
				     name);
	*seen |= bit_of(in.key);
	memcpy(full_name + strlen("vif "), name, strlen(name) + 1);
	in.name = full_name;
	return *value ? key_parse(&in) : 0;
}

static int apply_options(const struct input *in)
{
	unsigned int literal = 0, written = 0;

	for (const struct setting *option = in->options; option; option = option->next)
		if (apply_option(*in, option->key, option->values->text, &literal, 0))
			return -1;
	for (char *rest = in->text; rest;) {
		char *value = strsep(&rest, ","), *name = value_trim(strsep(&value, "="));

		/* "trusted" is the default, and the one option without a value. */
		if (!value && (!*name || !strcmp(name, "trusted")))
			continue;
		if (apply_option(*in, name, value ? value_trim(value) : NULL, &written, literal))
			return -1;
	}
	return 0;
}

static int check_unique(const struct chaos_config *config, const struct config_vif *vif,
			struct chaos_error *error)
{
	for (const struct config_vif *other = config->vifs; other < vif; other++) {
		if (vif->devid == other->devid)
			return error_invalid(error, "two vifs have devid %u", vif->devid);
		if (*vif->vifname && !strcmp(vif->vifname, other->vifname))
			return error_invalid(error, "two vifs have vifname \"%s\"", vif->vifname);
		if (*vif->mac && *vif->bridge && !strcmp(vif->mac, other->mac) &&
		    !strcmp(vif->bridge, other->bridge))
			return error_invalid(error, "two vifs on bridge \"%s\" have mac %s",
					     vif->bridge, vif->mac);
	}
	return 0;
}

/* A vif on a managed network is a routed one whose addresses and rules chaos looks after. */
static int settle_network(struct config_vif *vif, struct chaos_error *error)
{
	if (!*vif->network)
		return *vif->allow ? error_invalid(error, "vif allow needs network=") : 0;
	if (vif->isolated)
		return error_invalid(error,
				     "vif isolated is for a bridge: with network=, use allow=");
	if (*vif->bridge || *vif->gatewaydev ||
	    (vif->script != CONFIG_VIF_BRIDGE && vif->script != CONFIG_VIF_ROUTE))
		return error_invalid(error,
				     "a vif with network= has no bridge, gatewaydev or script");
	vif->script = CONFIG_VIF_ROUTE;
	return 0;
}

static int parse_vif(const struct input *in)
{
	struct chaos_error *error = in->error;
	struct config_vif *vif = in->owner;

	for (const struct config_vif *other = in->config->vifs; other < vif; other++)
		if (other->devid >= vif->devid)
			vif->devid = other->devid + 1;
	if (apply_options(in) || settle_network(vif, error))
		return -1;
	if (vif->devid > CONFIG_DEVID_MAX)
		return error_invalid(error, "no devid follows %d: give this vif one",
				     CONFIG_DEVID_MAX);
	if (vif->script != CONFIG_VIF_SITE)
		memcpy(vif->script_name, scripts[vif->script], strlen(scripts[vif->script]) + 1);
	if (strchr(vif->bridge, ':') && vif->script != CONFIG_VIF_OPENVSWITCH &&
	    vif->script != CONFIG_VIF_SITE)
		return error_invalid(
			error, "vif bridge \"%s\" has trunks, which need script=vif-openvswitch",
			vif->bridge);
	if (vif->isolated && vif->script != CONFIG_VIF_BRIDGE)
		return error_invalid(error, "vif isolated needs script=vif-bridge");
	if (*vif->gatewaydev && vif->script != CONFIG_VIF_ROUTE && vif->script != CONFIG_VIF_SITE)
		return error_invalid(error, "vif gatewaydev needs script=vif-route");
	if (!*vif->bridge && vif_has_bridge(vif))
		memcpy(vif->bridge, DEFAULT_BRIDGE, sizeof(DEFAULT_BRIDGE));
	return check_unique(in->config, vif, error);
}

static void format_vif(struct output *out, const void *item)
{
	const struct config_vif *vif = item;

	output_escaped(out, "script=", vif->script_name);
	output_escaped(out, ",mac=", vif->mac);
	output_escaped(out, ",bridge=", vif->bridge);
	output_escaped(out, ",network=", vif->network);
	output_escaped(out, ",allow=", vif->allow);
	output_escaped(out, ",vifname=", vif->vifname);
	output_escaped(out, ",ip=", vif->ip);
	output_escaped(out, ",rate=", vif->rate);
	output_escaped(out, ",gatewaydev=", vif->gatewaydev);
	output_number(out, ",devid=", vif->devid);
	if (vif->mtu)
		output_number(out, ",mtu=", vif->mtu);
	if (vif->isolated)
		output_text(out, ",isolated=1");
}

const struct item_class vif_items = {
	.size = sizeof(struct config_vif),
	.keys = options,
	.parse = parse_vif,
	.format = format_vif,
};
