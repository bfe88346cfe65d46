// SPDX-License-Identifier: BSD-2-Clause
/* The hooks that run on the host, by which Docker gives a task its network. */
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/pidfd.h>

#include "base/program.h"
#include "task.h"

static void add_texts(struct vector *list, struct json_object *array)
{
	struct json_object *item;

	for_each_item(item, array)
		list_add(list, text_new("%s", json_object_get_string(item)));
}

/* Returns an errno. */
static int spawn(struct program *program, struct json_object *hook, int input)
{
	cleanup(list_free) struct vector arguments = { 0 }, variables = { 0 };
	posix_spawn_file_actions_t actions;
	int failure;

	add_texts(&arguments, array_at(hook, "args"));
	if (!arguments.count)
		list_add(&arguments, text_new("%s", program->name));
	add_texts(&variables, array_at(hook, "env"));
	posix_spawn_file_actions_init(&actions);
	failure =
		posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO) ?:
			posix_spawn_file_actions_adddup2(&actions, program->complaints, STDERR_FILENO) ?:
			posix_spawn(&program->pid, program->name, &actions, NULL, arguments.items,
				    variables.count ? variables.items : environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

static int run_hook(struct json_object *hook, const char *state, struct chaos_error *error)
{
	cleanup_program struct program program = { 0, text_at(hook, "path"), complaints_open() };
	cleanup_close int input = memfd_create("state", MFD_CLOEXEC), end = -1;
	int64_t seconds = MIN(number_at(hook, "timeout"), INT_MAX / 1000);

	if (!write_fully(input, state, strlen(state)) && !lseek(input, 0, SEEK_SET))
		errno = spawn(&program, hook, input);
	if (!program.pid) {
		close_fd(&program.complaints);
		return error_errno(error, "cannot start it");
	}
	end = pidfd_open(program.pid, 0);
	if (seconds > 0 && !poll(&(struct pollfd){ end, POLLIN, 0 }, 1, seconds * 1000))
		return error_invalid(error, "it did not end within %" PRId64 " s", seconds);
	return program_finish(&program, error);
}

int hooks_run(const struct task *task, const char *kind, const char *status,
	      struct chaos_error *error)
{
	cleanup_json struct json_object *state =
		OBJECT(TEXT("ociVersion", "1.0.2"), TEXT("id", task->id), TEXT("status", status),
		       NUMBER("pid", task->stand_in.id), TEXT("bundle", task->bundle),
		       SHARED("annotations", task->spec.annotations));
	struct json_object *hook;

	for_each_item(hook, array_at(task->spec.hooks, kind))
		if (run_hook(hook, json_text(state), error))
			return error_prefix(error, "the %s hook %.200s", kind,
					    text_at(hook, "path"));
	return 0;
}

void hooks_notify(const struct task *task, const char *kind, const char *status)
{
	struct chaos_error error;

	if (hooks_run(task, kind, status, &error))
		log_line(LOG_WARNING, "%s", error.message);
}
