// SPDX-License-Identifier: BSD-2-Clause
#include "config/reach.h"

#include "config/keys.h"

static bool take_port(const char **text, uint16_t *port)
{
	uint64_t number;

	if (!value_digits(text, 10, &number) || !number || number > UINT16_MAX)
		return false;
	*port = number;
	return true;
}

static void take_protocol(const char **text, struct service_address *service)
{
	service->is_udp = !strncasecmp(*text, "/udp", strlen("/udp"));
	if (service->is_udp || !strncasecmp(*text, "/tcp", strlen("/tcp")))
		*text += strlen("/udp");
}

bool port_parse(struct published_port *port, const char *text)
{
	size_t length = strcspn(text, ":");
	struct prefix *address = &port->host.address;

	if (!text[length] || !strchr(text + length + 1, ':'))
		prefix_parse(address, "127.0.0.1");
	else if (prefix_parse_part(address, text, length) && !memchr(text, '/', length))
		text += length + 1;
	else
		return false;
	if (!take_port(&text, &port->host.port) || *text != ':')
		return false;
	text++;
	if (!take_port(&text, &port->guest_port))
		return false;
	take_protocol(&text, &port->host);
	return !*text;
}

bool ports_clash(const struct service_address *a, const struct service_address *b)
{
	return a->port == b->port && a->is_udp == b->is_udp &&
	       (is_on_all_addresses(a) || is_on_all_addresses(b) ||
		prefix_overlaps(&a->address, &b->address));
}

struct short_text port_text(const struct service_address *host)
{
	return short_text("%s:%u/%s", prefix_address(&host->address).text, host->port,
			  protocol_of(host));
}

const struct config_vif *ports_vif(const struct chaos_config *config)
{
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (config->vifs[i].network[0])
			return &config->vifs[i];
	return NULL;
}

static int parse_port(const struct input *in)
{
	const char *text = value_trim(in->text);
	struct published_port port, other;

	if (!port_parse(&port, text))
		return error_invalid(
			in->error,
			"port \"%.64s\" must be [ADDRESS:]HOSTPORT:PORT[/udp], with an IPv4 address and ports from 1 to 65535, as in \"8080:80\"",
			text);
	for (uint32_t i = 0; i < in->config->port_count; i++)
		if (port_parse(&other, in->config->ports[i]) &&
		    ports_clash(&port.host, &other.host))
			return error_invalid(in->error, "port %s is published twice",
					     port_text(&port.host).text);
	snprintf(in->owner, CONFIG_PORT_SIZE, "%.15s:%u:%u/%s",
		 prefix_address(&port.host.address).text, port.host.port, port.guest_port,
		 protocol_of(&port.host));
	return 0;
}

static void format_port(struct output *out, const void *item)
{
	output_text(out, item);
}

const struct item_class port_items = {
	.size = CONFIG_PORT_SIZE,
	.keys = (const struct key[]){ { .type = KEY_WORD }, { 0 } },
	.parse = parse_port,
	.format = format_port,
};

bool allow_next(const char **words, struct service_address *service)
{
	const char *word = *words + strspn(*words, " "), *end = strchrnul(word, ' ');
	const char *colon = memchr(word, ':', end - word), *rest = colon ?: end;
	bool in_brackets = *word == '[';

	*words = word;
	*service = (struct service_address){ 0 };
	if (in_brackets)
		rest = memchr(++word, ']', end - *words - 1);
	else if (colon && memchr(colon + 1, ':', end - colon - 1))
		rest = end;
	if (!rest || !prefix_parse_part(&service->address, word, rest - word))
		return false;
	service->address = prefix_subnet(&service->address);
	rest += in_brackets;
	if (*rest == ':') {
		rest++;
		if (!take_port(&rest, &service->port))
			return false;
		take_protocol(&rest, service);
	}
	if (rest != end)
		return false;
	*words = end;
	return true;
}

int allow_parse(const struct input *in)
{
	const char *rest = in->text;
	struct service_address service;

	if (strlen(in->text) > CONFIG_ALLOW_MAX)
		return error_invalid(in->error, "vif allow is longer than %d bytes",
				     CONFIG_ALLOW_MAX);
	while (allow_next(&rest, &service))
		;
	if (*rest && strcmp(in->text, ALLOW_NOTHING) != 0)
		return error_invalid(
			in->error,
			"vif allow has \"%.*s\": give \"none\", or words such as 192.0.2.0/24, 192.0.2.7:443, 192.0.2.7:53/udp and [2001:db8::7]:443",
			(int)strcspn(rest, " "), rest);
	memcpy(key_member(in->key, in->owner), in->text, strlen(in->text) + 1);
	return 0;
}
