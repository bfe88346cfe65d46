// SPDX-License-Identifier: BSD-2-Clause
/* Messages and JSON. */
#include <stdarg.h>

#include "cli.h"
#include "escape.h"

bool errors_are_json;
int failure_status;

static char *escaped(const char *message)
{
	char *safe = NULL;
	size_t size;
	FILE *text = need_memory(open_memstream(&safe, &size));

	escape_line(text, message);
	fclose(text);
	return need_memory(safe);
}

static void complain_in_json(const char *kind, const char *code, const char *message)
{
	struct json_object *object = new_object();
	cleanup_free char *safe = escaped(message);

	put_string(object, kind, code);
	put_string(object, "message", safe);
	fprintf(stderr, "%s\n",
		json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(object);
}

int complain(int status, const char *code, const char *format, ...)
{
	char message[2048];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	if (errors_are_json) {
		complain_in_json("error", code, message);
	} else {
		cleanup_free char *safe = escaped(message);

		/* In one write, as other commands may share the file. */
		fprintf(stderr, "chaos: %s\n", safe);
	}
	return failure_status ?: status;
}

int fail(const struct chaos_error *error)
{
	return fail_as(error->code, "%s", error->message);
}

void warn_of(const char *message)
{
	if (errors_are_json)
		complain_in_json("warning", "ignored", message);
	else
		complain(0, NULL, "warning: %s", message);
}

static void check_memory(bool enough)
{
	if (!enough) {
		fputs(errors_are_json ?
			      "{\"error\":\"no-memory\",\"message\":\"out of memory\"}\n" :
			      "chaos: out of memory\n",
		      stderr);
		exit(EXIT_FAILURE);
	}
}

void *need_memory(void *allocated)
{
	check_memory(allocated);
	return allocated;
}

static int print_styled(struct json_object *value, int style)
{
	const char *text = json_object_to_json_string_ext(need_memory(value),
							  style | JSON_C_TO_STRING_NOSLASHESCAPE);

	check_memory(text);
	escape_json(stdout, text);
	putchar('\n');
	json_object_put(value);
	return EXIT_SUCCESS;
}

int print_json(struct json_object *value)
{
	return print_styled(value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED);
}

int print_json_line(struct json_object *value)
{
	return print_styled(value, JSON_C_TO_STRING_PLAIN);
}

struct json_object *new_object(void)
{
	return need_memory(json_object_new_object());
}

void put_id(struct json_object *object, const char *key, const struct chaos_guest *guest)
{
	if (chaos_guest_id(guest) == CHAOS_NO_ID)
		put_string(object, key, NULL);
	else
		put_number(object, key, chaos_guest_id(guest));
}

struct json_object *new_object_about(const struct chaos_guest *guest)
{
	struct json_object *object = new_object();

	put_string(object, "name", chaos_guest_name(guest));
	put_id(object, "id", guest);
	return object;
}

struct json_object *new_array(void)
{
	return need_memory(json_object_new_array());
}

void put_string(struct json_object *object, const char *key, const char *value)
{
	struct json_object *string = value ? need_memory(json_object_new_string(value)) : NULL;

	check_memory(!json_object_object_add(object, key, string));
}

void put_number(struct json_object *object, const char *key, uint64_t value)
{
	check_memory(
		!json_object_object_add(object, key, need_memory(json_object_new_uint64(value))));
}

void put_known(struct json_object *object, const char *key, int64_t value)
{
	if (value < 0)
		put_string(object, key, NULL);
	else
		put_number(object, key, value);
}

void append(struct json_object *array, struct json_object *value)
{
	check_memory(!json_object_array_add(array, need_memory(value)));
}

struct json_object *config_json(const struct chaos_config *config)
{
	cleanup_free char *text = need_memory(chaos_config_json(config, NULL));

	return need_memory(json_tokener_parse(text));
}

struct json_object *with_xl_name(struct json_object *config, const char *name)
{
	struct json_object *info = new_object();

	put_string(info, "name", name);
	check_memory(!json_object_object_add(config, "c_info", info));
	return config;
}

void put_config(struct json_object *object, const struct chaos_config *config)
{
	check_memory(
		!json_object_object_add(object, "config", config ? config_json(config) : NULL));
}

/* Null if the guest has just gone. */
static void put_addresses(struct json_object *object, const struct chaos_guest *guest)
{
	cleanup_free char *words = chaos_guest_addresses(guest, NULL);
	struct json_object *array = words ? new_array() : NULL;

	for (char *rest = words; rest && *rest;)
		append(array, need_memory(json_object_new_string(strsep(&rest, " "))));
	json_object_object_add(object, "addresses", array);
}

uint64_t private_kib(const struct chaos_guest *guest)
{
	return chaos_guest_memory_kib(guest) - chaos_guest_shared_kib(guest);
}

void put_exit(struct json_object *object, struct chaos_exit exit)
{
	if (!exit.cause)
		return;
	put_number(object, "exit_status", exit.status);
	put_string(object, "exit_cause", chaos_exit_word(exit.cause));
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
	static const char *const stores[] = {
		[CHAOS_STORE_FOREIGN] = NULL,
		[CHAOS_STORE_NOXS] = "noxs",
		[CHAOS_STORE_XENSTORE] = "xenstore",
	};
	struct json_object *object = new_object_about(guest);

	put_string(object, "uuid", chaos_guest_uuid(guest));
	put_string(object, "state", states[chaos_guest_state(guest)]);
	put_string(object, "phase", chaos_phase_word(chaos_guest_phase(guest)));
	put_number(object, "memory_mib", chaos_guest_memory_kib(guest) / 1024);
	put_number(object, "private_kib", private_kib(guest));
	put_number(object, "shared_kib", chaos_guest_shared_kib(guest));
	put_number(object, "vcpus", chaos_guest_vcpus(guest));
	put_number(object, "cpu_ns", chaos_guest_cpu_ns(guest));
	put_string(object, "shell", shells[chaos_guest_shell(guest)]);
	put_string(object, "store", stores[chaos_guest_store(guest)]);
	put_addresses(object, guest);
	put_exit(object, chaos_guest_exit(guest));
	return object;
}

const char *shown_name(const struct chaos_guest *guest)
{
	return chaos_guest_name(guest) ?: "(null)";
}
