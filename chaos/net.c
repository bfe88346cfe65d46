// SPDX-License-Identifier: BSD-2-Clause
/* chaos net add, list and remove */
#include "cli.h"

static int run_net_add(const struct command *command)
{
	unsigned int flags = given(command, "--internal") ? CHAOS_NETWORK_INTERNAL : 0;
	struct chaos_error error;

	if (chaos_network_add(need_host(), command->words[0], command->words + 1, flags, &error))
		return fail(&error);
	return EXIT_SUCCESS;
}

static int run_net_remove(const struct command *command)
{
	struct chaos_error error;

	if (chaos_network_remove(need_host(), command->words[0], &error))
		return fail(&error);
	return EXIT_SUCCESS;
}

static bool is_internal(const struct chaos_network *network)
{
	return chaos_network_flags(network) & CHAOS_NETWORK_INTERNAL;
}

static struct json_object *network_json(const struct chaos_network *network)
{
	struct json_object *object = new_object();

	put_string(object, "name", chaos_network_name(network));
	put_string(object, "subnet", chaos_network_subnet(network));
	put_string(object, "subnet6", chaos_network_subnet6(network));
	put_string(object, "gateway", chaos_network_gateway(network));
	json_object_object_add(object, "internal",
			       need_memory(json_object_new_boolean(is_internal(network))));
	put_number(object, "guests", chaos_network_guests(network));
	return object;
}

static void print_row(const struct chaos_network *network)
{
	printf("%-16s %6" PRIu32 " %-8s %-15s %s%s%s\n", chaos_network_name(network),
	       chaos_network_guests(network), is_internal(network) ? "internal" : "nat",
	       chaos_network_gateway(network), chaos_network_subnet(network),
	       chaos_network_subnet6(network) ? " " : "", chaos_network_subnet6(network) ?: "");
}

static int run_net_list(const struct command *command)
{
	struct chaos_error error;
	struct chaos_network **networks = chaos_network_list(need_host(), &error);
	struct json_object *array;

	if (!networks)
		return fail(&error);
	array = given(command, "--json") ? new_array() : NULL;
	if (!array)
		puts("Name             Guests Kind     Gateway         Subnets");
	for (size_t i = 0; networks[i]; i++) {
		if (array)
			append(array, network_json(networks[i]));
		else
			print_row(networks[i]);
	}
	chaos_network_list_free(networks);
	return array ? print_json(array) : EXIT_SUCCESS;
}

const struct verb verb_net_add = {
	.name = "net add",
	.usage = "NAME SUBNET [SUBNET6]",
	.purpose = "Make a network that gives its guests their addresses",
	.least = 2,
	.most = 3,
	.run = run_net_add,
	OPTIONS(OPTION(NULL, "--internal", NULL, "Give its guests no way out")),
};

const struct verb verb_net_list = {
	.name = "net list",
	.usage = "",
	.purpose = "Show the managed networks",
	.run = run_net_list,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_net_remove = {
	.name = "net remove",
	.usage = "NAME",
	.purpose = "Remove a network that has no guests",
	.least = 1,
	.most = 1,
	.run = run_net_remove,
};
