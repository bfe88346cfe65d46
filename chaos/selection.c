// SPDX-License-Identifier: BSD-2-Clause
/* The guests that a verb's arguments name. */
#include "cli.h"

static struct chaos_guest **find_each(struct selection *selection, const struct command *command)
{
	struct chaos_guest **guests =
		need_memory(calloc(command->count + 1, sizeof(struct chaos_guest *)));
	struct chaos_error error;
	int found = 0;

	for (int i = 0; i < command->count; i++) {
		guests[found] = chaos_guest_find(need_host(), command->words[i], &error);
		if (guests[found])
			found++;
		else
			selection->status = fail(&error);
	}
	return guests;
}

bool selection_open(struct selection *selection, const struct command *command)
{
	struct chaos_error error;

	*selection = (struct selection){ .is_listing = !command->count };
	selection->guests = command->count ? find_each(selection, command) :
					     chaos_guest_list(need_host(), &error);
	if (!selection->guests)
		selection->status = fail(&error);
	return selection->guests && selection->guests[0];
}

int selection_close(struct selection *selection)
{
	if (selection->is_listing) {
		chaos_guest_list_free(selection->guests);
	} else if (selection->guests) {
		for (struct chaos_guest **guest = selection->guests; *guest; guest++)
			chaos_guest_free(*guest);
		free(selection->guests);
	}
	return selection->status;
}

int tabulate(const struct command *command, const char *heading, add_rows *add)
{
	struct json_object *array = NULL;
	struct selection selection;
	struct chaos_error error;

	if (!selection_open(&selection, command))
		return selection_close(&selection);
	if (!heading || given(command, "--json"))
		array = new_array();
	else
		fputs(heading, stdout);
	/* A listing passes over a guest that has just gone. */
	for (struct chaos_guest **guest = selection.guests; *guest; guest++)
		if (add(command, *guest, array, &error) &&
		    (!selection.is_listing || error.code != CHAOS_ERROR_NOT_FOUND))
			selection.status = fail(&error);
	if (array)
		print_json(array);
	return selection_close(&selection);
}
