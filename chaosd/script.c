// SPDX-License-Identifier: BSD-2-Clause
/*
 * `chaosd --run-script`: one run of one device's hotplug script, as libxl would do it. The request
 * comes on standard input, and device/script_call.c says who starts this process.
 */
#include <poll.h>
#include <spawn.h>
#include <sys/pidfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "chaosd.h"
#include "conf.h"

#define LOCK_FILE RUN_FOLDER "/scripts.lock"
#define SEARCH_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
#define WORDS_SIZE 400

struct run {
	struct xenstore_link xenstore;
	struct noxs_ioc_device device;
	uint32_t timeout_s;
	char path[256];
	const char *action;
	char last_line[WORDS_SIZE]; /* of its output that was not empty */
	size_t column;
};

/* Empty if there is none. A long value is cut. */
static struct short_text key_of(struct run *run, const char *key)
{
	char value[XENSTORE_PAYLOAD_MAX + 1];

	if (!xenstore_read(&run->xenstore, xenstore_back_key(run->device, key).text, value,
			   sizeof(value)))
		*value = '\0';
	return short_text("%.255s", value);
}

static void remove_key(struct run *run, const char *key)
{
	xenstore_call(&run->xenstore, XS_RM,
		      (const char *[]){ xenstore_back_key(run->device, key).text, NULL });
}

/* The script gets no variable of the caller's, so it runs alike for a command and for chaosd. */
static int set_environment(struct run *run)
{
	const struct noxs_ioc_device device = run->device;
	const char *type = store_type_name(device.type);

	if (clearenv() || setenv("PATH", SEARCH_PATH, 1) || setenv("HOME", "/root", 1) ||
	    setenv("script", run->path, 1) || setenv("XENBUS_TYPE", type, 1) ||
	    setenv("XENBUS_BASE_PATH", "backend", 1) ||
	    setenv("XENBUS_PATH", formatted("backend/%s/%u/%u", type, device.domid, device.id), 1))
		return -1;
	if (device.type != NOXS_DEVICE_VIF)
		return 0;
	return setenv("vif", formatted("vif%u.%u", device.domid, device.id), 1) ?:
		       setenv("netdev", key_of(run, "gatewaydev").text, 1);
}

/* Returns an errno. It leads a process group, with every signal as a shell would leave it. */
static int spawn(struct run *run, int output, pid_t *child)
{
	char *const arguments[] = { run->path, (char *)run->action,
				    run->device.type == NOXS_DEVICE_VIF ? "type_if=vif" : NULL,
				    NULL };
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t signals;
	int failure = ENOMEM;

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF |
						      POSIX_SPAWN_SETSIGMASK);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	posix_spawn_file_actions_init(&actions);
	if (!set_environment(run) &&
	    !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
	    !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
	    !posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) &&
	    !posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
		failure = posix_spawn(child, run->path, &actions, &attributes, arguments, environ);
	/* libxl uses execvp(), which hands a script without "#!" to the shell. */
	if (failure == ENOEXEC)
		failure = posix_spawn(
			child, "/bin/sh", &actions, &attributes,
			(char *[]){ "sh", arguments[0], arguments[1], arguments[2], NULL },
			environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return failure;
}

/* Whether there may be more. It takes all that a pipe can hold. */
static bool take_output(struct run *run, int output)
{
	static char bytes[65536];
	ssize_t size = read(output, bytes, sizeof(bytes));

	for (ssize_t i = 0; i < size; i++) {
		if (bytes[i] == '\n') {
			run->column = 0;
		} else if (bytes[i] && run->column < sizeof(run->last_line) - 1) {
			run->last_line[run->column++] = bytes[i];
			run->last_line[run->column] = '\0';
		}
	}
	return size > 0;
}

/* False if the time ran out. A daemon that it starts may keep its output open. */
static bool await_exit(struct run *run, int process, int output)
{
	struct pollfd sources[] = { { process, POLLIN, 0 }, { output, POLLIN, 0 } };
	int64_t left, deadline_ms = monotonic_ms() + run->timeout_s * 1000LL;

	while (!sources[0].revents && (left = deadline_ms - monotonic_ms()) > 0)
		if (poll(sources, COUNT_OF(sources), left) > 0 && sources[1].revents &&
		    !take_output(run, output))
			sources[1].fd = -1;
	return sources[0].revents;
}

static int blame(struct run *run, enum chaos_error_code code, const char *what,
		 struct chaos_error *error)
{
	const struct short_text cause = key_of(run, NOXS_HOTPLUG_ERROR);
	const char *words = *cause.text ? cause.text : run->last_line;

	return error_set(error, code, "\"%s %s\" %s%s%s", run->path, run->action, what,
			 *words ? ": " : "", words);
}

/* Xen's `fatal` inside $(...) sets the status, and the script goes on. */
static int judge(struct run *run, int status, struct chaos_error *error)
{
	const struct short_text said = key_of(run, NOXS_HOTPLUG_STATUS);
	bool is_busy = !strcmp(said.text, NOXS_HOTPLUG_BUSY);
	enum chaos_error_code code = is_busy ? CHAOS_ERROR_EXISTS : CHAOS_ERROR_SYSTEM;

	if (WIFSIGNALED(status))
		return blame(run, code, formatted("died of signal %d", WTERMSIG(status)), error);
	if (WEXITSTATUS(status))
		return blame(run, code, formatted("exited with status %d", WEXITSTATUS(status)),
			     error);
	if (is_busy || !strcmp(said.text, NOXS_HOTPLUG_FAILED))
		return blame(run, code, "failed", error);
	return 0;
}

static int execute(struct run *run, struct chaos_error *error)
{
	cleanup_close int output = -1, process = -1;
	int ends[2], status = 0;
	pid_t child = 0;

	if (pipe2(ends, O_CLOEXEC))
		return error_errno(error, "cannot make a pipe");
	output = ends[0];
	errno = spawn(run, ends[1], &child);
	close_fd(&ends[1]);
	if (!child)
		return error_errno(error, "cannot run script \"%s\"", run->path);
	process = pidfd_open(child, 0);
	if (await_exit(run, process, output)) {
		waitpid(child, &status, 0);
		return judge(run, status, error);
	}
	kill(-child, SIGKILL);
	/* One that is stuck in the kernel is not waited for. */
	poll(&(struct pollfd){ process, POLLIN, 0 }, 1, 1000);
	return blame(run, CHAOS_ERROR_TIMEOUT, formatted("was killed after %u s", run->timeout_s),
		     error);
}

/* A teardown waits here for a setup whose caller was killed. */
static int lock_device(struct noxs_ioc_device device)
{
	const struct flock byte = {
		.l_type = F_WRLCK,
		.l_start = (off_t)(device.domid << 1 | (device.type == NOXS_DEVICE_VIF)) << 32 |
			   device.id,
		.l_len = 1,
	};
	cleanup_close int fd = open(LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	return fd < 0 || fcntl(fd, F_OFD_SETLKW, &byte) ? -1 : take_fd(&fd);
}

static void note_beginning(struct xenstore_writer *writer, const void *device)
{
	writer->folder = xenstore_back_path(*(const struct noxs_ioc_device *)device);
	if (xenstore_holds(writer, XENSTORE_SCRIPT_STAGE, XENSTORE_SCRIPT_DUE))
		xenstore_put(writer, XENSTORE_SCRIPT_STAGE, XENSTORE_SCRIPT_BEGUN);
	else
		writer->failure = writer->failure ?: ENOENT;
}

static int set_up(struct run *run, struct chaos_error *error)
{
	run->action = run->device.type == NOXS_DEVICE_VIF ? "online" : "add";
	if (xenstore_transact(&run->xenstore, note_beginning, &run->device))
		return error_errno(error, "cannot find its keys");
	return execute(run, error);
}

static int tear_down(struct run *run, struct chaos_error *error)
{
	int result = 0;

	run->action = run->device.type == NOXS_DEVICE_VIF ? "offline" : "remove";
	if (!strcmp(key_of(run, XENSTORE_SCRIPT_STAGE).text, XENSTORE_SCRIPT_BEGUN)) {
		/* These are the setup's. */
		remove_key(run, NOXS_HOTPLUG_STATUS);
		remove_key(run, NOXS_HOTPLUG_ERROR);
		result = execute(run, error);
	}
	remove_key(run, XENSTORE_SCRIPT_STAGE);
	return result;
}

/* A mistake in chaosd.conf must not keep a script from running. */
static uint32_t find_timeout(void)
{
	struct conf conf;
	uint32_t timeout_s;

	conf_load(&conf, NULL, NULL);
	timeout_s = conf.script_timeout_s;
	conf_release(&conf);
	return timeout_s;
}

static int serve(struct run *run, struct chaos_error *error)
{
	cleanup_message struct message request = { 0 };
	cleanup_close int lock = -1;

	if (message_receive(STDIN_FILENO, &request))
		return error_errno(error, "cannot read the request for a script");
	if (request.kind != REQUEST_SET_UP && request.kind != REQUEST_TEAR_DOWN)
		return error_unsupported(error, "chaosd knows no request %u", request.kind);
	message_copy(&request, TAG_DEVICE, &run->device, sizeof(run->device));
	lock = lock_device(run->device);
	if (lock < 0)
		return error_errno(error, "cannot lock " LOCK_FILE);
	if (xenstore_connect(&run->xenstore) || chdir("/"))
		return error_errno(error, "cannot use XenStore");
	memcpy(run->path, key_of(run, "script").text, sizeof(run->path));
	return request.kind == REQUEST_SET_UP ? set_up(run, error) : tear_down(run, error);
}

int script_main(void)
{
	struct run run = { XENSTORE_LINK(XENSTORE_LIMIT_MS), .timeout_s = find_timeout() };
	struct chaos_error error;

	umask(S_IWGRP | S_IWOTH);
	signal(SIGCHLD, SIG_DFL);
	if (!serve(&run, &error)) {
		message_send(STDIN_FILENO, REPLY_DONE, NULL, NULL);
		return EXIT_SUCCESS;
	}
	log_line(LOG_ERR, "%s-%u-%u: %s", store_type_name(run.device.type), run.device.domid,
		 run.device.id, error.message);
	message_send(
		STDIN_FILENO, REPLY_ERROR,
		FIELDS(field_number(TAG_CODE, error.code), field_text(TAG_TEXT, error.message)),
		NULL);
	return EXIT_FAILURE;
}
