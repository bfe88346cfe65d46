// SPDX-License-Identifier: BSD-2-Clause
#include "entry.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <netinet/ether.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"

static const struct {
	const char *key;
	enum chaos_config_field field;
} vif_texts[] = {
	{ "script", CHAOS_CONFIG_VIF_SCRIPT },	       { "mac", CHAOS_CONFIG_VIF_MAC },
	{ "bridge", CHAOS_CONFIG_VIF_BRIDGE },	       { "ip", CHAOS_CONFIG_VIF_IP },
	{ "vifname", CHAOS_CONFIG_VIF_VIFNAME },       { "rate", CHAOS_CONFIG_VIF_RATE },
	{ "gatewaydev", CHAOS_CONFIG_VIF_GATEWAYDEV },
}, vif_numbers[] = {
	{ "devid", CHAOS_CONFIG_VIF_DEVID },
	{ "mtu", CHAOS_CONFIG_VIF_MTU },
	{ "isolated", CHAOS_CONFIG_VIF_ISOLATED },
};

/* The first word that is an IPv4 address, with or without a prefix. */
static bool find_address(const char *words, struct in_addr *address)
{
	while (words && *words) {
		char word[INET_ADDRSTRLEN + 1];

		snprintf(word, sizeof(word), "%.*s", (int)strcspn(words, " /"), words);
		if (inet_pton(AF_INET, word, address) == 1 && address->s_addr)
			return true;
		words += strcspn(words, " ");
		words += strspn(words, " ");
	}
	return false;
}

static void put_vif(FILE *out, const struct chaos_config *config, uint32_t vif)
{
	for (size_t i = 0; i < COUNT_OF(vif_texts); i++) {
		const char *text = chaos_config_string(config, vif_texts[i].field, vif);

		if (text)
			fprintf(out, "%s=", vif_texts[i].key);
		for (const char *at = text; at && *at; at++)
			fprintf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
		fputs(text ? "," : "", out);
	}
	for (size_t i = 0; i < COUNT_OF(vif_numbers); i++) {
		uint64_t number = chaos_config_number(config, vif_numbers[i].field, vif);

		if (number || !i)
			fprintf(out, "%s%s=%" PRIu64, i ? "," : "", vif_numbers[i].key, number);
	}
}

/* Clients keep the MAC address while the guest sleeps, so it must be the same in every run. */
static int make_up_mac(struct listing *entry, const char *path)
{
	uint32_t count = chaos_config_number(entry->config, CHAOS_CONFIG_VIF_COUNT, 0);
	const uint8_t *ip = (const uint8_t *)&entry->address;
	struct chaos_error error;
	char *vifs = NULL;
	size_t size;
	FILE *out = open_memstream(&vifs, &size);

	if (!out)
		return report("out of memory");
	fputs("vif=[", out);
	for (uint32_t i = 0; i < count; i++) {
		fputc('"', out);
		put_vif(out, entry->config, i);
		if (i == entry->vif)
			fprintf(out, ",mac=06:00:%02x:%02x:%02x:%02x", ip[0], ip[1], ip[2], ip[3]);
		fputs("\",", out);
	}
	fputc(']', out);
	if (fclose(out))
		return report("out of memory");
	chaos_config_free(entry->config);
	entry->config = chaos_config_load(path, (const char *[]){ vifs, NULL }, &error);
	free(vifs);
	return entry->config ? 0 : report("%s", error.message);
}

static const char *vif_text(const struct listing *entry, enum chaos_config_field field)
{
	return chaos_config_string(entry->config, field, entry->vif);
}

static int find_vif(struct listing *entry, const char *path)
{
	uint32_t count = chaos_config_number(entry->config, CHAOS_CONFIG_VIF_COUNT, 0);
	const char *mac;

	while (entry->vif < count &&
	       !find_address(vif_text(entry, CHAOS_CONFIG_VIF_IP), &entry->address))
		entry->vif++;
	if (entry->vif == count) {
		if (chaos_config_string(entry->config, CHAOS_CONFIG_CONDUIT_LISTEN, 0))
			return 0;
		return report("%s: nothing could start it: give a vif an IPv4 address with ip=, "
			      "or set conduit_listen",
			      path);
	}
	if (strcmp(vif_text(entry, CHAOS_CONFIG_VIF_SCRIPT), "vif-bridge") != 0)
		return report("%s: a service's vif must be on a Linux bridge, and not use %s", path,
			      vif_text(entry, CHAOS_CONFIG_VIF_SCRIPT));
	if (!vif_text(entry, CHAOS_CONFIG_VIF_MAC) && make_up_mac(entry, path))
		return -1;
	mac = vif_text(entry, CHAOS_CONFIG_VIF_MAC);
	return mac && ether_aton_r(mac, &entry->mac) ? 0 : report("%s: it has just changed", path);
}

int entry_load(struct listing *entry, const char *path)
{
	struct chaos_error error;

	entry->config = chaos_config_load(path, NULL, &error);
	if (!entry->config)
		return report("%s", error.message);
	if (find_vif(entry, path))
		return -1;
	entry->name = chaos_config_string(entry->config, CHAOS_CONFIG_NAME, 0);
	if (!entry->name || (!chaos_config_string(entry->config, CHAOS_CONFIG_KERNEL, 0) &&
			     !chaos_config_string(entry->config, CHAOS_CONFIG_BAKED, 0)))
		return report("%s: it has no \"%s\"", path, entry->name ? "kernel" : "name");
	if (!is_label(entry->name, strlen(entry->name)))
		return report(
			"%s: a service's name is up to 63 letters, digits, - and _, not \"%s\"",
			path, entry->name);
	return 0;
}
