// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: from-settings DIRECTORY DISK [KEY VALUE]...
 *
 * Start a guest with one vif and one disk, with no config text, and print its label "owner".
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "chaos.h"

static struct chaos_error error;

static void need(int succeeded)
{
	if (!succeeded)
		errx(EXIT_FAILURE, "%s", error.message);
}

static struct chaos_config *make_config(char **words)
{
	const char *const disk[] = { "target", words[1], "vdev", "xvda", NULL };
	struct chaos_settings *settings = chaos_settings_new(&error);
	struct chaos_config *config;

	need(settings && !chaos_settings_set_directory(settings, words[0], &error));
	need(!chaos_settings_add_device(settings, "vif", NULL, &error));
	need(!chaos_settings_add_device(settings, "disk", disk, &error));
	for (words += 2; *words; words += 2)
		need(!chaos_settings_set(settings, words[0], words[1], &error));
	config = chaos_config_new(settings, &error);
	chaos_settings_free(settings);
	return config;
}

int main(int argc, char **argv)
{
	struct chaos_config *config, *running;
	struct chaos_guest *guest;
	struct chaos_host *host;

	if (argc < 3 || argc % 2 == 0)
		errx(2, "usage: from-settings DIRECTORY DISK [KEY VALUE]...");
	config = make_config(argv + 1);
	host = config ? chaos_host_open(&error) : NULL;
	guest = host ? chaos_guest_create(host, config, 0, &error) : NULL;
	running = guest ? chaos_guest_config(guest, &error) : NULL;
	need(running != NULL);
	puts(chaos_config_label(running, "owner") ?: "nobody");
	chaos_config_free(running);
	chaos_guest_free(guest);
	chaos_host_close(host);
	chaos_config_free(config);
	return EXIT_SUCCESS;
}
