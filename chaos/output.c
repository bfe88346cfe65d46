// SPDX-License-Identifier: BSD-2-Clause
#include "output.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "escape.h"

#define JSON_STYLE \
	(JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE)

int fail(const struct chaos_error *error)
{
	fprintf(stderr, "chaos: %s\n", error->message);
	return EXIT_FAILURE;
}

int fail_usage(const char *format, ...)
{
	char message[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fputs("chaos: ", stderr);
	escape_line(stderr, message);
	fputc('\n', stderr);
	return EXIT_USAGE;
}

static void check_memory(bool enough)
{
	if (!enough) {
		fputs("chaos: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
}

static struct json_object *checked(struct json_object *value)
{
	check_memory(value);
	return value;
}

int print_json(struct json_object *value)
{
	const char *text = json_object_to_json_string_ext(checked(value), JSON_STYLE);

	check_memory(text);
	escape_json(stdout, text);
	putchar('\n');
	json_object_put(value);
	return EXIT_SUCCESS;
}

struct json_object *new_object(void)
{
	return checked(json_object_new_object());
}

struct json_object *new_array(void)
{
	return checked(json_object_new_array());
}

void put_string(struct json_object *object, const char *key, const char *value)
{
	struct json_object *string = value ? checked(json_object_new_string(value)) : NULL;

	check_memory(!json_object_object_add(object, key, string));
}

void put_number(struct json_object *object, const char *key, uint64_t value)
{
	check_memory(!json_object_object_add(object, key, checked(json_object_new_uint64(value))));
}

void append(struct json_object *array, struct json_object *value)
{
	check_memory(!json_object_array_add(array, checked(value)));
}

struct json_object *guest_json(const struct chaos_guest *guest)
{
	static const char *const states[] = {
		[CHAOS_STATE_RUNNING] = "running", [CHAOS_STATE_BLOCKED] = "blocked",
		[CHAOS_STATE_PAUSED] = "paused",   [CHAOS_STATE_SHUTDOWN] = "shutdown",
		[CHAOS_STATE_CRASHED] = "crashed",
	};
	static const char *const shells[] = {
		[CHAOS_SHELL_NONE] = NULL,
		[CHAOS_SHELL_FLAVOUR] = "flavour",
		[CHAOS_SHELL_IMAGE] = "image",
	};
	struct json_object *object = new_object();

	put_string(object, "name", chaos_guest_name(guest));
	put_number(object, "id", chaos_guest_id(guest));
	put_string(object, "uuid", chaos_guest_uuid(guest));
	put_string(object, "state", states[chaos_guest_state(guest)]);
	put_number(object, "memory_mib", chaos_guest_memory_kib(guest) / 1024);
	put_number(object, "vcpus", chaos_guest_vcpus(guest));
	put_number(object, "cpu_ns", chaos_guest_cpu_ns(guest));
	put_string(object, "shell", shells[chaos_guest_shell(guest)]);
	return object;
}
