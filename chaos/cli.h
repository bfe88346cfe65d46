/* SPDX-License-Identifier: BSD-2-Clause */
/* What the command's files share. An int that a function returns is the exit status, unless noted.
 */
#ifndef CHAOS_CLI_H
#define CHAOS_CLI_H

#include <inttypes.h>
#include <json-c/json.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "chaos.h"
#include "values.h"

DEFINE_CLEANUP(free_guest_at, struct chaos_guest, chaos_guest_free)
DEFINE_CLEANUP(free_config_at, struct chaos_config, chaos_config_free)
DEFINE_CLEANUP(close_log_at, struct chaos_log, chaos_log_close)
#define cleanup_guest cleanup(free_guest_at)
#define cleanup_config cleanup(free_config_at)
#define cleanup_log cleanup(close_log_at)

#define EXIT_USAGE 2
#define OPTIONS_MAX 20
#define READY_TIMEOUT_MS 60000 /* for --wait, unless --timeout says otherwise */
#define NS_PER_S 1000000000
#define ANY INT_MAX
#define UNUSED __attribute__((unused))

struct verb_option {
	const char *letter; /* such as "-f", or NULL */
	const char *name; /* such as "--defconfig", or NULL */
	const char *value; /* such as "FILE", or NULL if it takes none */
	const char *text; /* what it does, or why it is refused */
	bool is_refused; /* xl has it, and chaos does not */
	bool is_repeated; /* each use counts */
};

/* clang-format off */
#define OPTION(letter, name, value, purpose) { letter, name, value, purpose, false, false }
#define REPEATED(name, value, purpose) { NULL, name, value, purpose, false, true }
#define REPEATED_AS(letter, name, value, purpose) { letter, name, value, purpose, false, true }
#define REFUSED(letter, name, value, why) { letter, name, value, why, true, false }
/* As a verb's last fields. Arrays of the full size would cost each start a dozen page faults. */
#define OPTIONS(...) \
	.options = (const struct verb_option[]){ __VA_ARGS__ }, \
	.option_count = OPTIONS_FIT(COUNT_OF(((struct verb_option[]){ __VA_ARGS__ })))
#define OPTIONS_FIT(count) sizeof(char[(count) <= OPTIONS_MAX ? (int)(count) : -1])
/* clang-format on */
#define IGNORED(letter, name) OPTION(letter, name, NULL, "As for xl. It has no effect")
#define JSON_OPTION OPTION(NULL, "--json", NULL, "Print JSON")
#define TIMEOUT_OPTION OPTION(NULL, "--timeout", "SECONDS", "The longest that --wait waits")

/* What run and exec have in common. */
#define COMMAND_OPTIONS                                                                          \
	OPTION("-i", "--interactive", NULL, "Pass the standard input on"),                       \
		OPTION("-t", "--tty", NULL, "Give the command a terminal"),                      \
		REPEATED_AS("-e", "--env", "NAME[=VALUE]", "Set a variable of its environment"), \
		REPEATED("--env-file", "FILE", "Set one for each line of this file"),            \
		OPTION("-u", "--user", "USER[:GROUP]", "Run it as this user"),                   \
		OPTION("-w", "--workdir", "PATH", "Run it in this directory")

struct command;

/* Verbs are listed in verbs.c. */
struct verb {
	const char *name; /* one word or two */
	const char *usage;
	const char *purpose;
	int least, most; /* words */
	/* One of these two, which return the exit status. `act` gets the first word's guest. */
	int (*run)(const struct command *command);
	int (*act)(const struct command *command, const struct chaos_guest *guest);
	/* For verbs that share one of those: what each does to a guest, or its type of device. */
	int (*action)(const struct chaos_guest *guest, struct chaos_error *error);
	enum chaos_device_type device;
	/* Options end at its first word, and any failure of chaos's own has Docker's status. */
	bool runs_command;
	bool is_never_short; /* as a start of its name was short for an older verb */
	int option_count;
	const struct verb_option *options; /* see OPTIONS() */
};

struct command {
	const struct verb *verb;
	const char *values[OPTIONS_MAX]; /* by the verb's options; "" for one that takes none */
	struct use {
		const struct verb_option *option;
		const char *value;
	} *repeated; /* each use of a REPEATED() option, in order; ends with zeros */
	int timeout_ms; /* from TIMEOUT_OPTION, or -1 */
	int count;
	const char *const *words; /* the arguments that are not options; ends with NULL */
};

/* command.c */
/* `option` is a letter or a name, with its dashes. The value is NULL if it was not given. */
const char *option_value(const struct command *command, const char *option);
bool given(const struct command *command, const char *option);

/* These exit, with a message, if they fail. The host is opened once, and closed after the verb. */
struct chaos_host *need_host(void);
struct chaos_guest *need_guest(const char *name_or_id);
/* It prints every fault or warning. `path` may be NULL. */
struct chaos_config *need_config(const struct command *command, const char *path,
				 const char *const *overrides);

/* Read the arguments and run the verb. argv[0] is the verb's last word. */
int command_run(const struct verb *verb, int argc, char **argv);

/* verbs.c */
/* In the order of the help. It ends with NULL. */
extern const struct verb *const verbs[];

/* help.c */
int help_all(void);
int help_verb(const struct verb *verb);

/* unknown.c */
/* The verb that it is short for, if it starts no other of chaos's or xl's. */
const struct verb *unknown_expand(const char *word);
/* Hand a verb to xl, or say what to do instead of it, or what may have been meant. */
int unknown_run(const char *const *words);

/* xl.c */
/* Keep main()'s, which getopt will reorder. */
void xl_note_arguments(int argc, char *const *argv);
bool xl_is_our_name(void);
/* Become Xen's own xl, with the same arguments. It returns only if that fails. */
int xl_hand_over(void);
/* Have that xl shut one of its guests down, or reboot it. */
int xl_ask(const char *verb, bool wait, const struct chaos_guest *guest);
/* These are false unless our name is xl. Whether none of the words names a guest of chaos's. */
bool xl_may_take(const char *const *words);
/* Whether the command is for Domain-0 or a guest of xl's, for its save, or for what only it runs.
 */
bool xl_owns_guest(const struct command *command);
bool xl_owns_save(const char *path);
bool xl_owns_config(const char *path, const char *const *settings, struct chaos_error *cause);

/* output.c */
/* Then each failure is one line of JSON on standard error. */
extern bool errors_are_json;
/* Unless it is 0, each failure has this status. */
extern int failure_status;

/* One line, which may quote anything. Returns `status`. */
__attribute__((format(printf, 3, 4))) int complain(int status, const char *code, const char *format,
						   ...);
int fail(const struct chaos_error *error);
void warn_of(const char *message);
#define fail_as(code, ...) complain(EXIT_FAILURE, chaos_error_word(code), __VA_ARGS__)
#define fail_with(...) complain(EXIT_FAILURE, "failed", __VA_ARGS__)
/* For a mistake in the arguments' form. */
#define fail_usage(...) complain(EXIT_USAGE, "usage", __VA_ARGS__)

/* Print the value and free it. NULL stands for a failure to make it. */
int print_json(struct json_object *value);
int print_json_line(struct json_object *value);

/* These exit if memory runs out. A NULL string becomes null. */
void *need_memory(void *allocated);
struct json_object *new_object(void);
/* With the guest's name and id in it. */
void put_id(struct json_object *object, const char *key, const struct chaos_guest *guest);
struct json_object *new_object_about(const struct chaos_guest *guest);
struct json_object *new_array(void);
void put_string(struct json_object *object, const char *key, const char *value);
void put_number(struct json_object *object, const char *key, uint64_t value);
/* A negative number becomes null. */
void put_known(struct json_object *object, const char *key, int64_t value);
void append(struct json_object *array, struct json_object *value);

/* What `chaos config` prints. */
struct json_object *config_json(const struct chaos_config *config);
/* Add the part of xl's JSON that Debian's xendomains reads to a config's. Returns `config`. */
struct json_object *with_xl_name(struct json_object *config, const char *name);
/* As "config", which is null if there is none. */
void put_config(struct json_object *object, const struct chaos_config *config);
struct json_object *guest_json(const struct chaos_guest *guest);
/* As "exit_status" and "exit_cause", if there is one. */
void put_exit(struct json_object *object, struct chaos_exit exit);
uint64_t private_kib(const struct chaos_guest *guest);
/* For a table. */
const char *shown_name(const struct chaos_guest *guest);

/* selection.c */
struct selection {
	struct chaos_guest **guests; /* ends with NULL */
	bool is_listing;
	int status; /* a failure if any guest was not found; each has been reported */
};

/* With no arguments, every domain. Returns false if there is nothing to go on with. */
bool selection_open(struct selection *selection, const struct command *command);
int selection_close(struct selection *selection);

/* Print a guest's rows or, if there is an array, append them to it. Returns 0 or -1. */
typedef int add_rows(const struct command *command, const struct chaos_guest *guest,
		     struct json_object *array, struct chaos_error *error);
/* Print a table about the guests, or JSON with --json or without a heading. */
int tabulate(const struct command *command, const char *heading, add_rows *add);

/* progress.c */
/* `doing` is such as "saving". From now on SIGINT, SIGTERM and SIGHUP only cancel the transfer. */
void progress_start(const char *doing);
chaos_progress progress_report;
/* Clear the line. Returns the transfer's `result`. */
int progress_finish(int result);

/* terminal.c */
/* Whether standard input is a terminal that another job has, so that reading would stop us. */
bool terminal_is_taken(void);

/* Have each key as it is typed, if standard input is a terminal that is ours. */
void terminal_enter(void);
/* Have terminal_leave() print this, if standard output is a terminal. It is not copied. */
void terminal_on_leave(const char *sequence);
/* It also runs at exit and on a fatal signal, and is safe from any thread. */
void terminal_leave(void);

/* attach.c */
#define EXIT_CANNOT_START 125

/* Refuse -i with -t unless the input is a terminal. */
int attach_check(const struct command *command);
/* As fail(), with Docker's status for a command that did not start. */
int attach_fail(const struct chaos_error *error);
/* Pass streams, signals and the terminal's size on, and return its status. */
int attach_to(const struct command *command, struct chaos_process *process);

/* environment.c. Call `add` with each NAME=VALUE of --env-file and then of -e, or exit. */
void environment_read(const struct command *command,
		      void (*add)(void *context, const char *variable), void *context);

/* keyboard.c */
struct keyboard {
	const struct chaos_guest *guest;
	char detach_key;
	int stop; /* an eventfd */
	pthread_t thread;
};

/* Fill in the guest and the key first. Returns -1 and sets errno on failure. */
int keyboard_start(struct keyboard *keyboard);
void keyboard_stop(struct keyboard *keyboard);

/* console.c */
#define RAW_CONSOLE_OPTION OPTION(NULL, "--raw", NULL, "Pass all that the guest sends the terminal")

/* Show all of a new guest's output, until it ends or the user detaches.  */
int console_from_start(const struct command *command, const struct chaos_guest *guest);

/* last_words.c */
/* As fail(), with the line of the guest's log that best says why after the message. */
int fail_with_last_words(const char *name, const struct chaos_error *error);

/* timing.c */
/* The moments of a create that libchaos does not see, from now_ns(). */
struct timing {
	int64_t began;
	int64_t configured;
	int64_t opened;
	int64_t created;
};

/* To standard error. With `is_ready`, the time since the create counts as the guest's boot. */
void timing_print(const struct timing *timing, const struct chaos_guest *guest, bool is_ready);

/* transport.c */
struct transport {
	int link; /* its input and its output, or -1 */
	pid_t process;
};

/* Have the shell run `command` with the arguments HOST chaos migrate-receive. -1 sets errno. */
int transport_start(struct transport *transport, const char *command, const char *host);
/* Close the link, and kill the command if that does not soon end it. */
void transport_finish(struct transport *transport);

#endif
