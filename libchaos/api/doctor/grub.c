// SPDX-License-Identifier: BSD-2-Clause
/* The entry that GRUB will boot, from a menu that grub-mkconfig wrote. No tool of GRUB's says. */
#include <string.h>

#include "api/doctor/doctor.h"

#define LINE_SIZE 8192
#define WORDS_MAX 64
#define CHOICE_SIZE 1024

struct script {
	FILE *file;
	char line[LINE_SIZE];
	char *words[WORDS_MAX];
	unsigned int count;
};

/* Unquote the word at `from` in place, and return where the rest of the line starts. */
static char *cut_word(char *from)
{
	char *to = from, quote = '\0';

	for (; *from && (quote || !strchr(" \t\n", *from)); from++) {
		if (*from == quote)
			quote = '\0';
		else if (!quote && (*from == '"' || *from == '\''))
			quote = *from;
		else if (*from == '\\' && quote != '\'' && from[1])
			*to++ = *++from;
		else
			*to++ = *from;
	}
	from += !!*from;
	*to = '\0';
	return from;
}

/* Read the next line that has words. */
static bool next_command(struct script *script)
{
	script->count = 0;
	while (!script->count && fgets(script->line, LINE_SIZE, script->file)) {
		char *at = script->line;

		while (*(at += strspn(at, " \t\n")) && *at != '#' && script->count < WORDS_MAX) {
			script->words[script->count++] = at;
			at = cut_word(at);
		}
	}
	return script->count;
}

static bool command_is(const struct script *script, const char *name)
{
	return !strcmp(script->words[0], name);
}

static bool opens_block(const struct script *script)
{
	return !strcmp(script->words[script->count - 1], "{");
}

static void skip_block(struct script *script)
{
	for (int depth = 1; depth && next_command(script);)
		depth += opens_block(script) - command_is(script, "}");
}

static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

/* Copy a variable of grubenv, given as "name=". It is empty if it is not set. */
static void read_variable(char choice[CHOICE_SIZE], const char *folder, const char *name)
{
	cleanup_stdio FILE *file = fopen_path("%s/grubenv", folder);
	char line[CHOICE_SIZE];

	choice[0] = '\0';
	while (file && fgets(line, sizeof(line), file)) {
		const char *value = after(line, name);

		if (value)
			snprintf(choice, CHOICE_SIZE, "%.*s", (int)strcspn(value, "\n"), value);
	}
}

/* grub-reboot's choice wins over the menu's default, which may be grub-set-default's. */
static void read_choice(char choice[CHOICE_SIZE], struct script *script, const char *folder)
{
	read_variable(choice, folder, "next_entry=");
	if (choice[0])
		return;
	while (next_command(script)) {
		const char *value = script->count == 2 && command_is(script, "set") ?
					    after(script->words[1], "default=") :
					    NULL;

		if (value && !strcmp(value, "${saved_entry}"))
			read_variable(choice, folder, "saved_entry=");
		else if (value && !strchr(value, '$'))
			snprintf(choice, CHOICE_SIZE, "%s", value);
	}
}

/* An item is chosen by its number, its title or its id. */
static bool is_chosen(const struct script *script, unsigned long number, const char *step)
{
	char *end;

	if ((strtoul(step, &end, 10) == number && !*end) || !strcmp(script->words[1], step))
		return true;
	for (unsigned int i = 2; i + 1 < script->count; i++)
		if (!strcmp(script->words[i], "$menuentry_id_option") ||
		    !strcmp(script->words[i], "--id"))
			return !strcmp(script->words[i + 1], step);
	return false;
}

/* Go to the first line of an item of the menu that the script is in. */
static bool find_item(struct script *script, const char *step)
{
	unsigned long number = 0;

	while (next_command(script) && !command_is(script, "}")) {
		if (!opens_block(script))
			continue;
		if ((command_is(script, "menuentry") || command_is(script, "submenu")) &&
		    is_chosen(script, number++, step))
			return true;
		skip_block(script);
	}
	return false;
}

/* The steps of a choice are parted by ">". GRUB takes a menu's first item if it finds none. */
static bool find_entry(struct script *script, char *choice)
{
	do {
		const char *step = strsep(&choice, ">") ?: "0";
		long menu = ftell(script->file);

		if (!find_item(script, step) &&
		    (fseek(script->file, menu, SEEK_SET) || !find_item(script, "0")))
			return false;
	} while (command_is(script, "submenu"));
	return true;
}

static void read_xen(struct grub_entry *entry, const struct script *script)
{
	snprintf(entry->xen, sizeof(entry->xen), "%s", basename(script->words[1]));
	for (unsigned int i = 2; i < script->count; i++) {
		size_t used = strlen(entry->options);

		snprintf(entry->options + used, sizeof(entry->options) - used, " %s",
			 script->words[i]);
	}
}

static void read_entry(struct grub_entry *entry, struct script *script)
{
	snprintf(entry->title, sizeof(entry->title), "%s", script->words[1]);
	while (next_command(script) && !command_is(script, "}")) {
		if (script->count < 2)
			continue;
		if (after(script->words[0], "multiboot"))
			read_xen(entry, script);
		else if (after(script->words[0], "module") && entry->xen[0] && !entry->kernel[0])
			snprintf(entry->kernel, sizeof(entry->kernel), "%s",
				 basename(script->words[1]));
	}
}

int grub_default_entry(struct grub_entry *entry, const char *folder)
{
	cleanup_stdio FILE *file = fopen_path("%s/grub.cfg", folder);
	struct script script = { .file = file };
	char choice[CHOICE_SIZE];

	*entry = (struct grub_entry){ 0 };
	if (!file)
		return -1;
	read_choice(choice, &script, folder);
	if (fseek(file, 0, SEEK_SET) || !find_entry(&script, choice)) {
		errno = ENODATA;
		return -1;
	}
	read_entry(entry, &script);
	return 0;
}
