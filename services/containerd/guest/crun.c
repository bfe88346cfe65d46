// SPDX-License-Identifier: BSD-2-Clause
#include "crun.h"

#include <ctype.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/program.h"

#define SCRATCH POD_FOLDER "/crun.%u"
#define LOG_MAX 65536

struct run {
	struct short_text folder, log, pid, console;
	int listener;
	int streams[3];
};

static void release(struct run *run)
{
	close_fd(&run->listener);
	for (int i = 0; i < 3; i++)
		close_fd(&run->streams[i]);
	tree_remove(AT_FDCWD, run->folder.text);
}

static int listen_for_terminal(struct run *run)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	strlcpy(address.sun_path, run->console.text, sizeof(address.sun_path));
	run->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (run->listener < 0)
		return -1;
	return bind(run->listener, (struct sockaddr *)&address, sizeof(address)) ?:
		       listen(run->listener, 1);
}

static int take_terminal(const struct run *run, int ends[3])
{
	cleanup_close int fd = accept4(run->listener, NULL, NULL, SOCK_CLOEXEC);
	char name[PATH_MAX], control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(8)));
	struct msghdr message = { .msg_iov = &(struct iovec){ name, sizeof(name) },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };

	if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) < 0 || !CMSG_FIRSTHDR(&message))
		return -1;
	memcpy(&ends[1], CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof(int));
	ends[0] = fcntl(ends[1], F_DUPFD_CLOEXEC, 0);
	return 0;
}

static int open_pipes(struct run *run, struct json_object *wanted, int ends[3])
{
	for (int i = 0, pipe[2]; i < 3; i++) {
		if (!json_object_get_boolean(item_at(wanted, i)))
			continue;
		if (pipe2(pipe, O_CLOEXEC))
			return -1;
		ends[i] = pipe[!i];
		run->streams[i] = pipe[!!i];
	}
	return 0;
}

/* Its last line says why it failed. Docker picks its exit status by an errno's words, as Go has
 * them. */
static int explain(const struct run *run, struct chaos_error *error)
{
	size_t size = 0;
	cleanup_free char *log = file_read(AT_FDCWD, run->log.text, LOG_MAX, &size);
	const char *line = size ? memrchr(log, '\n', size - 1) ?: log : "";
	cleanup_json struct json_object *last = json_tokener_parse(line);
	cleanup_free char *text =
		text_new("%s", last ? text_at(last, "msg") : "crun failed without a word");
	char *cause = strrchr(text, ':');

	if (cause && cause[1] == ' ')
		cause[2] = tolower((unsigned char)cause[2]);
	return error_invalid(error, "%s", text);
}

static int run_crun(const struct run *run, uint32_t container, const char *const given[3],
		    struct chaos_error *error)
{
	const struct short_text name = short_text("%u", container);
	const char *arguments[16] = {
		"crun",	  "--log-format=json", "--log",	     run->log.text, given[0], given[1],
		given[2], "--detach",	       "--pid-file", run->pid.text
	};
	const char **next = arguments;
	struct child *crun;
	int status;
	pid_t pid;

	while (*next)
		next++;
	if (run->listener >= 0) {
		*next++ = "--console-socket";
		*next++ = run->console.text;
	}
	*next = name.text;
	errno = program_spawn(&pid, "crun", (char *const *)arguments, -1, run->streams,
			      POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	if (errno)
		return error_errno(error, "cannot run crun");
	crun = child_claim(pid);
	status = child_wait(crun);
	child_forget(crun);
	return status ? explain(run, error) : 0;
}

static pid_t start(const struct call *call, uint32_t container, const char *const arguments[3],
		   int ends[3])
{
	cleanup(release) struct run run = { short_text(SCRATCH, call->number),
					    short_text(SCRATCH "/log", call->number),
					    short_text(SCRATCH "/pid", call->number),
					    short_text(SCRATCH "/console", call->number),
					    -1,
					    { -1, -1, -1 } };
	bool has_terminal = flag_at(call->request, "terminal");
	char pid[16];

	if (mkdir(run.folder.text, 0700) ||
	    (has_terminal ? listen_for_terminal(&run) :
			    open_pipes(&run, array_at(call->request, "streams"), ends)))
		return error_errno(call->error, "cannot make its streams");
	if ((!flag_at(call->request, "devices") && cgroups_deny_devices(call->error)) ||
	    run_crun(&run, container, arguments, call->error))
		return -1;
	if (!read_line(pid, sizeof(pid), "%s", run.pid.text) ||
	    (has_terminal && take_terminal(&run, ends)))
		return error_errno(call->error, "crun has left no process, or no terminal");
	return strtol(pid, NULL, 10);
}

struct child *crun_start(const struct call *call, uint32_t container,
			 const char *const arguments[3], int ends[3])
{
	struct child *child;
	pid_t pid;

	children_expect(1);
	pid = start(call, container, arguments, ends);
	child = pid > 0 ? child_claim(pid) : NULL;
	children_expect(-1);
	return child;
}
