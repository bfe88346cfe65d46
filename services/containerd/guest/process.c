// SPDX-License-Identifier: BSD-2-Clause
/* The processes that crun has started: a container's first, which has its number, and execs. */
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "crun.h"

#define REPORT_MAX 4096

/* Only the shim's last call about it frees it. */
struct process {
	struct process *next;
	uint32_t number, container;
	struct child *child;
	int terminal;
	unsigned long oom_kills; /* that have been reported */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct process *table;

static struct process **place_of(uint32_t number)
{
	struct process **place = &table;

	while (*place && (*place)->number != number)
		place = &(*place)->next;
	return place;
}

static struct process *find(const struct call *call)
{
	struct process *process = *place_of(call->number);

	if (!process)
		error_invalid(call->error, "the guest has no such process");
	return process;
}

int process_start(const struct call *call, uint32_t container, const char *const arguments[3])
{
	int ends[3] = { -1, -1, -1 };
	struct child *child = crun_start(call, container, arguments, ends);
	struct process *process;

	if (!child) {
		for (int i = 0; i < 3; i++)
			close_fd(&ends[i]);
		return -1;
	}
	process = need(allocate(sizeof(*process), NULL));
	*process = (struct process){ NULL, call->number, container, child, -1, 0 };
	if (flag_at(call->request, "terminal"))
		process->terminal = fcntl(ends[1], F_DUPFD_CLOEXEC, 0);
	link_add_sink(CHANNEL(call->number, 0), ends[0]);
	link_add_source(CHANNEL(call->number, 1), ends[1]);
	link_add_source(CHANNEL(call->number, 2), ends[2]);

	guard(&lock);
	process->next = table;
	table = process;
	return child->pid;
}

int process_exec(const struct call *call)
{
	const struct short_text path = short_text(POD_FOLDER "/process.%u", call->number);
	pid_t pid;

	if (file_write_text(AT_FDCWD, path.text, json_text(object_at(call->request, "process"))))
		return error_errno(call->error, "cannot write the process's spec");
	pid = process_start(call, number_at(call->request, "container"),
			    (const char *[]){ "exec", "--process", path.text });
	unlink(path.text);
	return pid < 0 ? -1 : 0;
}

static bool has_new_oom_kill(struct process *process, int events)
{
	char text[256] = "";
	const char *line = read_fully(events, text, sizeof(text) - 1, 0) > 0 ?
				   strstr(text, "\noom_kill ") :
				   NULL;
	unsigned long before = process->oom_kills;

	process->oom_kills = line ? strtoul(line + strlen("\noom_kill "), NULL, 10) : before;
	return process->oom_kills > before;
}

/* The end of the file in which a container may say why it has ended. */
static void add_report(const struct call *call)
{
	cleanup_close int fd = open(formatted(POD_REPORT, call->number), O_RDONLY | O_CLOEXEC);
	char bytes[REPORT_MAX];
	ssize_t size = fd < 0 ? -1 :
				read_fully(fd, bytes, REPORT_MAX,
					   MAX(lseek(fd, 0, SEEK_END) - REPORT_MAX, 0));

	if (size > 0)
		object_set(call->reply, (struct member)BYTES("report", bytes, size));
}

static struct process *find_locked(const struct call *call)
{
	guard(&lock);
	return find(call);
}

/* It answers with "oom" for each kill in the container, and at last with "status". */
int process_wait(const struct call *call)
{
	struct process *process = find_locked(call);
	bool is_first = process && process->number == process->container;
	cleanup_close int events = is_first ? open(cgroup_file(call->number, "memory.events").text,
						   O_RDONLY | O_CLOEXEC) :
					      -1;

	if (!process)
		return -1;
	for (struct pollfd waits[] = { { process->child->ended, POLLIN, 0 },
				       { events, POLLPRI, 0 } };
	     ; poll(waits, COUNT_OF(waits), -1)) {
		if (has_new_oom_kill(process, events)) {
			object_set(call->reply, (struct member)FLAG("oom", true));
			return 0;
		}
		if (waits[0].revents)
			break;
	}
	if (is_first)
		container_end(call->number);
	object_set(call->reply, (struct member)NUMBER("status", child_wait(process->child)));
	add_report(call);
	return 0;
}

static void signal_all(uint32_t container, int signal)
{
	cleanup_free char *pids =
		file_read(AT_FDCWD, cgroup_file(container, "cgroup.procs").text, MIB, NULL);
	pid_t pid;

	for (char *rest = pids; rest && (pid = strtol(rest, &rest, 10)) > 0;)
		kill(pid, signal);
}

int process_signal(const struct call *call)
{
	const int signal = number_at(call->request, "signal");
	const struct process *process;

	guard(&lock);
	process = find(call);
	if (process && flag_at(call->request, "all") && process->number == process->container)
		signal_all(call->number, signal);
	else if (process)
		child_signal(process->child, signal);
	return process ? 0 : -1;
}

int process_resize(const struct call *call)
{
	const struct winsize size = { .ws_row = number_at(call->request, "rows"),
				      .ws_col = number_at(call->request, "columns") };
	const struct process *process;

	guard(&lock);
	process = find(call);
	if (process)
		ioctl(process->terminal, TIOCSWINSZ, &size);
	return process ? 0 : -1;
}

static struct process *take_out(const struct call *call)
{
	struct process *process;

	guard(&lock);
	process = find(call);
	if (process)
		*place_of(call->number) = process->next;
	return process;
}

int process_remove(const struct call *call)
{
	cleanup_free struct process *process = take_out(call);

	if (!process)
		return -1;
	for (int i = 0; i < 3; i++)
		link_close(CHANNEL(call->number, i), NULL);
	child_forget(process->child);
	close_fd(&process->terminal);
	if (process->number == process->container)
		container_remove(call->number);
	return 0;
}
