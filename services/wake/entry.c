// SPDX-License-Identifier: BSD-2-Clause
/* Making one service of one config. */
#include <arpa/inet.h>
#include <netinet/ether.h>

#include "catalog.h"
#include "options.h"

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

static int read_again(struct listing *entry, const struct chaos_settings *settings)
{
	struct chaos_error error;

	chaos_config_free(entry->config);
	entry->config = chaos_config_new(settings, &error);
	if (!entry->config)
		return report("%s", error.message);
	entry->name = chaos_config_string(entry->config, CHAOS_CONFIG_NAME, 0);
	return 0;
}

static int set_option(struct listing *entry, struct chaos_settings *settings, const char *option,
		      const char *value)
{
	struct chaos_error error;

	if (chaos_settings_set_option(settings, "vif", entry->vif, option, value, &error))
		return report("%s", error.message);
	return read_again(entry, settings);
}

/* A container that is retained could never answer again, and a new one would lack its layer. */
static int restart_retained(struct listing *entry, struct chaos_settings *settings)
{
	static const char *const keys[] = { "on_poweroff", "on_crash", "on_watchdog" };
	struct chaos_error error;

	if (!chaos_config_get_string(entry->config, "image", 0))
		return 0;
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (!strcmp(chaos_config_get_string(entry->config, keys[i], 0), "retain") &&
		    chaos_settings_set(settings, keys[i], "restart", &error))
			return report("%s", error.message);
	return read_again(entry, settings);
}

static const char *vif_text(const struct listing *entry, enum chaos_config_field field)
{
	return chaos_config_string(entry->config, field, entry->vif);
}

const char *entry_option(const struct listing *entry, const struct chaos_config *config,
			 const char *option)
{
	return chaos_config_get_string(config, formatted("vif.%s", option), entry->vif);
}

/* Clients keep the MAC address while the guest sleeps, so it must be the same in every run. */
static int settle_mac(struct listing *entry, struct chaos_settings *settings)
{
	const uint8_t *ip = (const uint8_t *)&entry->address;

	if (!vif_text(entry, CHAOS_CONFIG_VIF_MAC) &&
	    set_option(entry, settings, "mac",
		       formatted("06:00:%02x:%02x:%02x:%02x", ip[0], ip[1], ip[2], ip[3])))
		return -1;
	ether_aton_r(vif_text(entry, CHAOS_CONFIG_VIF_MAC), &entry->mac);
	return 0;
}

static int find_vif(struct listing *entry, struct chaos_settings *settings, const char *path)
{
	uint32_t count = chaos_config_number(entry->config, CHAOS_CONFIG_VIF_COUNT, 0);

	while (entry->vif < count && !entry_option(entry, entry->config, "network") &&
	       !find_address(vif_text(entry, CHAOS_CONFIG_VIF_IP), &entry->address))
		entry->vif++;
	if (entry->vif == count) {
		if (chaos_config_string(entry->config, CHAOS_CONFIG_CONDUIT_LISTEN, 0))
			return 0;
		return report("%s: nothing could start it: give a vif an IPv4 address with ip=, "
			      "or a network=, or set conduit_listen",
			      path);
	}
	if (entry_option(entry, entry->config, "network"))
		return 0;
	if (strcmp(vif_text(entry, CHAOS_CONFIG_VIF_SCRIPT), "vif-bridge") != 0)
		return report(
			"%s: a service's vif must be on a Linux bridge or a managed network, and not use %s",
			path, vif_text(entry, CHAOS_CONFIG_VIF_SCRIPT));
	return settle_mac(entry, settings);
}

int entry_load(struct listing *entry, const char *path)
{
	struct chaos_error error;
	cleanup_settings struct chaos_settings *settings = chaos_settings_load(path, &error);

	entry->config = settings ? chaos_config_new(settings, &error) : NULL;
	if (!entry->config)
		return report("%s", error.message);
	for (uint32_t i = 0; chaos_config_warning(entry->config, i); i++)
		log_line(LOG_WARNING, "%s", chaos_config_warning(entry->config, i));
	if (restart_retained(entry, settings) || find_vif(entry, settings, path))
		return -1;
	entry->name = chaos_config_string(entry->config, CHAOS_CONFIG_NAME, 0);
	if (!entry->name || (!chaos_config_string(entry->config, CHAOS_CONFIG_KERNEL, 0) &&
			     !chaos_config_string(entry->config, CHAOS_CONFIG_BAKED, 0) &&
			     !chaos_config_get_string(entry->config, "image", 0)))
		return report("%s: it has no \"%s\"", path, entry->name ? "kernel" : "name");
	if (!is_label(entry->name, strlen(entry->name)))
		return report(
			"%s: a service's name is up to 63 letters, digits, - and _, not \"%s\"",
			path, entry->name);
	if (entry_option(entry, entry->config, "network"))
		entry->settings = take_pointer(settings);
	return 0;
}

int entry_reserve(struct listing *entry, struct chaos_host *host)
{
	cleanup_settings struct chaos_settings *settings = take_pointer(entry->settings);
	struct chaos_error error;
	const char *address;

	entry->reservation = chaos_reservation_open(host, entry->config, entry->vif, &error);
	if (!entry->reservation)
		return report("%s: %s", entry->name, error.message);
	address = chaos_reservation_address(entry->reservation);
	find_address(address, &entry->address);
	return set_option(entry, settings, "ip", address) ?: settle_mac(entry, settings);
}
