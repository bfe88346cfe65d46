// SPDX-License-Identifier: BSD-2-Clause
/* What an image's config says of its process, as records that need no parser. */
#include <signal.h>

#include "oci.h"

static void put(FILE *file, const char *key, const char *value)
{
	file_write(file, key, strlen(key));
	file_write(file, value, strlen(value) + 1);
	if ((uint64_t)ftell(file) > IMAGE_SETTINGS_MAX)
		refuse("its command, environment and volumes take more than %lu KiB",
		       IMAGE_SETTINGS_MAX / 1024);
}

static void put_path(FILE *file, const char *key, const char *path)
{
	if (*path)
		put(file, formatted("%s/", key), path + strspn(path, "/"));
}

static void put_words(FILE *file, const char *key, struct json_object *process, const char *list)
{
	for (size_t i = 0; i < field_count(process, list); i++)
		put(file, key, field_word(process, list, i));
}

static void put_environment(FILE *file, struct json_object *process)
{
	for (size_t i = 0; i < field_count(process, "Env"); i++) {
		const char *word = field_word(process, "Env", i);

		if (*word != '=' && strchr(word, '='))
			put(file, "env=", word);
	}
}

/* A set is an object whose values mean nothing. */
static void put_set(FILE *file, const char *key, struct json_object *set,
		    void (*put_one)(FILE *file, const char *key, const char *value))
{
	struct json_object_iter member;

	if (!set)
		return;
	json_object_object_foreachC(set, member) put_one(file, key, member.key);
}

static bool names_signal(const char *name, int number)
{
	const char *usual = sigabbrev_np(number);

	if (number < SIGRTMIN)
		return (usual && !strcasecmp(name, usual)) ||
		       (number == SIGIO && !strcasecmp(name, "IO")) ||
		       (number == SIGCHLD && !strcasecmp(name, "CLD")) ||
		       (number == SIGABRT && !strcasecmp(name, "IOT"));
	return !strcasecmp(name, formatted("RTMIN+%d", number - SIGRTMIN)) ||
	       !strcasecmp(name, formatted("RTMAX-%d", SIGRTMAX - number)) ||
	       (number == SIGRTMIN && !strcasecmp(name, "RTMIN")) ||
	       (number == SIGRTMAX && !strcasecmp(name, "RTMAX"));
}

static int signal_number(const char *text)
{
	const char *name = strncasecmp(text, "SIG", 3) != 0 ? text : text + 3;

	for (int number = 1; number <= SIGRTMAX; number++)
		if (!strcmp(text, formatted("%d", number)) || names_signal(name, number))
			return number;
	refuse("unknown stop signal \"%.40s\"", text);
}

void settings_write(struct json_object *config, bool with_ports)
{
	struct json_object *process = field(config, "config", json_type_object);
	const char *user = field_text(process, "User"), *stop = field_text(process, "StopSignal");
	cleanup_stdio FILE *file = file_create(IMAGE_SETTINGS);

	put_words(file, "entrypoint=", process, "Entrypoint");
	put_words(file, "cmd=", process, "Cmd");
	put_environment(file, process);
	if (*user)
		put(file, "user=", user);
	put_path(file, "workdir=", field_text(process, "WorkingDir"));
	if (*stop)
		put(file, "stop_signal=", formatted("%d", signal_number(stop)));
	put_set(file, "volume=", field(process, "Volumes", json_type_object), put_path);
	if (with_ports)
		put_set(file, "port=", field(process, "ExposedPorts", json_type_object), put);
	file_flush(file);
}
