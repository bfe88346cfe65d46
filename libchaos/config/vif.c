// SPDX-License-Identifier: BSD-2-Clause
/* One item of the vif list, such as "mac=00:16:3e:00:00:01,bridge=xenbr0". */
#include <arpa/inet.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>

#include "config/resolve.h"

#define DEFAULT_BRIDGE "xenbr0"
#define SCRIPT_FOLDER "/etc/xen/scripts/"
#define MTU_LEAST 68
#define MTU_MOST 65535

/* What an option's setter is given. The value is never empty. */
struct input {
	struct config_vif *vif;
	const char *name;
	const char *value;
	struct chaos_error *error;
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
	static const uint8_t zero[6];
	uint8_t mac[6];

	if (!read_mac(in->value, mac))
		return error_invalid(in->error, "vif mac \"%.64s\" must be like 00:16:3e:12:34:56",
				     in->value);
	if (mac[0] & 1)
		return error_invalid(in->error,
				     "vif mac %s is a multicast address: make its first byte even",
				     in->value);
	if (!memcmp(mac, zero, sizeof(mac)))
		return error_invalid(in->error,
				     "vif mac is all zeros: leave it out to get a new one");
	snprintf(in->vif->mac, sizeof(in->vif->mac), "%02x:%02x:%02x:%02x:%02x:%02x", mac[0],
		 mac[1], mac[2], mac[3], mac[4], mac[5]);
	return 0;
}

/* Linux's rules. It would also replace "%d", and "=" is the sign of a missing comma. */
static int set_interface(const struct input *in, char name[static IFNAMSIZ])
{
	size_t length = strlen(in->value);
	bool valid = length < IFNAMSIZ && !words_contain(". ..", in->value);

	for (size_t i = 0; valid && i < length; i++)
		valid = in->value[i] > ' ' && in->value[i] <= '~' && !strchr("/:%=", in->value[i]);
	if (!valid)
		return error_invalid(
			in->error,
			"vif %s \"%.64s\" is not an interface name: use up to %d ASCII characters, without blanks or any of / : %% =",
			in->name, in->value, IFNAMSIZ - 1);
	memcpy(name, in->value, length + 1);
	return 0;
}

/* Open vSwitch's trunks follow the name, as in "ovs0:7:8". */
static int set_bridge(const struct input *in)
{
	const char *trunks = strchrnul(in->value, ':');
	struct input name = *in;
	char head[IFNAMSIZ];

	if (strlen(in->value) >= IFNAMSIZ || trunks[strspn(trunks, ":0123456789")])
		return set_interface(in, in->vif->bridge);
	snprintf(head, sizeof(head), "%.*s", (int)(trunks - in->value), in->value);
	name.value = head;
	if (set_interface(&name, in->vif->bridge))
		return -1;
	memcpy(in->vif->bridge, in->value, strlen(in->value) + 1);
	return 0;
}

static int set_vifname(const struct input *in)
{
	return set_interface(in, in->vif->vifname);
}

/* An IPv4 or IPv6 address, with or without a prefix length. */
static bool is_address(char *text)
{
	const char *address = strsep(&text, "/"), *prefix = text;
	bool is_v6 = strchr(address, ':');
	struct in6_addr binary;
	uint64_t bits = 0;

	if (prefix && (!value_digits(&prefix, 10, &bits) || *prefix))
		return false;
	return bits <= (is_v6 ? 128 : 32) &&
	       inet_pton(is_v6 ? AF_INET6 : AF_INET, address, &binary) == 1;
}

static int set_ip(const struct input *in)
{
	char copy[CONFIG_IP_MAX + 1], *rest = copy;

	if (snprintf(copy, sizeof(copy), "%s", in->value) > CONFIG_IP_MAX)
		return error_invalid(in->error, "vif ip is longer than %d bytes", CONFIG_IP_MAX);
	while (rest) {
		char *address = strsep(&rest, " ");

		if (*address && !is_address(address))
			return error_invalid(
				in->error,
				"vif ip \"%s\" must be IPv4 or IPv6 addresses with spaces between them",
				in->value);
	}
	return value_copy(&in->vif->ip, in->value, in->error);
}

static int set_rate(const struct input *in)
{
	if (rate_parse(in->value, &in->vif->rate_bytes, &in->vif->rate_interval_us, in->error))
		return -1;
	return value_copy(&in->vif->rate, in->value, in->error);
}

static int set_gatewaydev(const struct input *in)
{
	return set_interface(in, in->vif->gatewaydev);
}

static int set_devid(const struct input *in)
{
	return value_number("vif devid", in->value, 0, CONFIG_DEVID_MAX, &in->vif->devid,
			    in->error);
}

static int set_mtu(const struct input *in)
{
	return value_number("vif mtu", in->value, MTU_LEAST, MTU_MOST, &in->vif->mtu, in->error);
}

static int set_isolated(const struct input *in)
{
	uint32_t isolated;

	if (value_number("vif isolated", in->value, 0, 1, &isolated, in->error))
		return -1;
	in->vif->isolated = isolated;
	return 0;
}

static int set_script(const struct input *in)
{
	const char *name = in->value;
	int script;

	if (!strncmp(name, SCRIPT_FOLDER, strlen(SCRIPT_FOLDER)))
		name += strlen(SCRIPT_FOLDER);
	script = value_choice("vif script", name, config_script_names, NULL);
	if (script < 0)
		return error_unsupported(
			in->error,
			"vif script \"%.200s\" is not supported: chaos runs no scripts, so set up a bridge and name it with bridge=",
			in->value);
	in->vif->script = script;
	return 0;
}

static int refuse(const struct input *in, const char *advice)
{
	return error_unsupported(in->error, "vif option %.64s%s%.64s is not supported: %s",
				 in->name, *in->value ? "=" : "", in->value, advice);
}

static int check_type(const struct input *in)
{
	return !strcmp(in->value, "vif") ? 0 : refuse(in, "use type=vif, or leave it out");
}

static int check_backend(const struct input *in)
{
	if (words_contain("0 Domain-0", in->value))
		return 0;
	return refuse(in, "back ends run in Domain-0, so remove it");
}

/* An option with neither a setter nor advice is ignored. */
static const struct option {
	const char *names;
	int (*set)(const struct input *input);
	const char *advice;
} options[] = {
	{ "mac", set_mac, NULL },
	{ "bridge", set_bridge, NULL },
	{ "ip", set_ip, NULL },
	{ "vifname", set_vifname, NULL },
	{ "script", set_script, NULL },
	{ "rate", set_rate, NULL },
	{ "mtu", set_mtu, NULL },
	{ "isolated", set_isolated, NULL },
	{ "type", check_type, NULL },
	{ "backend", check_backend, NULL },
	{ "devid", set_devid, NULL },
	{ "gatewaydev netdev", set_gatewaydev, NULL },
	{ "model accel", NULL, NULL },
	{ "vlan", NULL, "make a bridge for that VLAN and name it with bridge=" },
	{ "trusted untrusted forwarddev", NULL, "remove it, or run this guest with xl" },
};

static int refuse_unknown(const struct input *in)
{
	struct suggestion suggestion = { .typo = in->name };

	if (!strncmp(in->name, "colo_", 5))
		return refuse(in, "run a replicated guest with xl");
	for (size_t i = 0; i < COUNT_OF(options); i++)
		suggestion_offer(&suggestion, options[i].names);
	return error_invalid(in->error, "unknown vif option \"%.64s\"%s", in->name,
			     suggestion.hint);
}

/* `seen` has a bit for each row of the table. */
static int apply_option(struct input *in, char *text, unsigned int *seen)
{
	size_t row = 0;

	in->name = value_trim(strsep(&text, "="));
	in->value = text ? value_trim(text) : "";
	while (row < COUNT_OF(options) && !words_contain(options[row].names, in->name))
		row++;
	if (row == COUNT_OF(options))
		return refuse_unknown(in);
	if (options[row].advice)
		return refuse(in, options[row].advice);
	if (!options[row].set)
		return 0;
	if (!text)
		return error_invalid(in->error, "vif option %s needs a value, as in %s=...",
				     in->name, in->name);
	if (*seen & 1U << row)
		return error_invalid(in->error,
				     "vif option %s is given twice: each vif needs its own string",
				     in->name);
	*seen |= 1U << row;
	return *in->value ? options[row].set(in) : 0;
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

int vif_add(struct chaos_config *config, char *text, struct chaos_error *error)
{
	struct config_vif *vif = &config->vifs[config->vif_count];
	struct input input = { .vif = vif, .error = error };
	unsigned int seen = 0;

	for (const struct config_vif *other = config->vifs; other < vif; other++)
		if (other->devid >= vif->devid)
			vif->devid = other->devid + 1;
	config->vif_count++;
	while (text) {
		char *option = value_trim(strsep(&text, ","));

		/* "trusted" is the default, and the one option without a value. */
		if (!*option || !strcmp(option, "trusted"))
			continue;
		if (apply_option(&input, option, &seen))
			return -1;
	}
	if (vif->devid > CONFIG_DEVID_MAX)
		return error_invalid(error, "no devid follows %d: give this vif one",
				     CONFIG_DEVID_MAX);
	if (strchr(vif->bridge, ':') && vif->script != CONFIG_VIF_OPENVSWITCH)
		return error_invalid(
			error, "vif bridge \"%s\" has trunks, which need script=vif-openvswitch",
			vif->bridge);
	if (vif->isolated && vif->script != CONFIG_VIF_BRIDGE)
		return error_invalid(error, "vif isolated needs script=vif-bridge");
	if (*vif->gatewaydev && vif->script != CONFIG_VIF_ROUTE)
		return error_invalid(error, "vif gatewaydev needs script=vif-route");
	if (!*vif->bridge && vif->script != CONFIG_VIF_ROUTE)
		memcpy(vif->bridge, DEFAULT_BRIDGE, sizeof(DEFAULT_BRIDGE));
	return check_unique(config, vif, error);
}
