// SPDX-License-Identifier: BSD-2-Clause
/* xl keeps no list of its monitors. Each says in its log, its standard error, whom it waits for. */
#include "guest/xl_monitor.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "xen/control.h"

#define LOG_PREFIX "/var/log/xen/xl-"
#define LOG_TAIL 16384
#define START_TIME_FIELD 22

struct search {
	struct chaos_host *host;
	uint32_t domid;
	const char *name;
	pid_t found;
	pid_t unknown; /* one that does not say */
};

/* With its id, this tells a process from all others. 0 if it has gone. */
static uint64_t start_time(pid_t pid)
{
	char line[1024], *at;

	read_line(line, sizeof(line), "/proc/%d/stat", pid);
	at = strrchr(line, ')');
	for (int field = 2; at && field < START_TIME_FIELD; field++)
		at = strchr(at + 1, ' ');
	return at ? strtoull(at, NULL, 10) : 0;
}

/* xl takes any unique start of a verb. */
static bool runs_verb(pid_t pid, const char *verb, size_t shortest)
{
	cleanup_close int fd = open(formatted("/proc/%d/cmdline", pid), O_RDONLY | O_CLOEXEC);
	char words[PATH_MAX] = "", *word = words;

	if (fd < 0 || read_fully(fd, words, sizeof(words) - 2, 0) < 0)
		return false;
	do
		word += strlen(word) + 1;
	while (*word == '-');
	return strlen(word) >= shortest && !strncmp(verb, word, strlen(word));
}

static bool has_restored(pid_t pid)
{
	return runs_verb(pid, "restore", strlen("rest")) ||
	       runs_verb(pid, "migrate-receive", strlen("migrate-"));
}

/* The id in its last "Waiting for domain NAME (domid ID) to die", or 0. */
static uint32_t awaited_id(pid_t pid)
{
	const struct short_text path = short_text("/proc/%d/fd/2", pid);
	char tail[LOG_TAIL + 1] = "", *end;
	cleanup_close int fd = -1;
	struct stat status;
	uint32_t domid = 0;
	ssize_t size;

	if (stat(path.text, &status) || !S_ISREG(status.st_mode))
		return 0;
	fd = open(path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	size = read_fully(fd, tail, LOG_TAIL, MAX(status.st_size - LOG_TAIL, 0));
	for (const char *at = tail; size > 0 && (at = strstr(at, "(domid ")); at = end) {
		unsigned long id = strtoul(at + strlen("(domid "), &end, 10);
		const struct short_text rest = short_text(") to die [pid %d]", pid);

		if (!strncmp(end, rest.text, strlen(rest.text)))
			domid = id;
	}
	return domid;
}

static const char *read_link(char target[PATH_MAX], pid_t pid, const char *link)
{
	ssize_t length = readlink(formatted("/proc/%d/%s", pid, link), target, PATH_MAX - 1);

	target[MAX(length, 0)] = '\0';
	return target;
}

static void look_at(const char *entry, void *context)
{
	struct search *search = context;
	pid_t pid = strtoul(entry, NULL, 10);
	struct domain_info info;
	char path[PATH_MAX];
	const char *program;
	uint32_t domid;

	program = pid ? basename(read_link(path, pid, "exe")) : "";
	if (strcmp(program, "xl") != 0 && strcmp(program, "xl (deleted)") != 0)
		return;
	domid = awaited_id(pid);
	if (domid == search->domid) {
		search->found = pid;
	} else if (domid && domain_get(search->host, domid, &info) > 0 && !info.is_shut_down) {
		return;
	} else if (starts_with(read_link(path, pid, "fd/2"), LOG_PREFIX)) {
		/* It has yet to write that line, or its log has been emptied. */
		if (!search->found &&
		    starts_with(path, formatted(LOG_PREFIX "%s.log", search->name)))
			search->found = pid;
	} else if (runs_verb(pid, "create", strlen("cr")) || has_restored(pid)) {
		search->unknown = pid;
	}
}

int xl_monitor_find(struct chaos_host *host, uint32_t domid, const char *name,
		    struct record_facts *facts, struct chaos_error *error)
{
	struct search search = { host, domid, .name = name };

	if (folder_visit(AT_FDCWD, "/proc", look_at, &search))
		return error_errno(error, "cannot look for xl's process");
	if (!search.found && search.unknown)
		return error_unavailable(
			error,
			"process %d of xl runs in the foreground, and may be the one that restarts "
			"this guest (let it finish, or end it with SIGKILL)",
			search.unknown);
	facts->monitor_pid = search.found;
	facts->monitor_start = search.found ? start_time(search.found) : 0;
	facts->was_restored = search.found && has_restored(search.found);
	return 0;
}

static void note_waiter(const char *entry, void *found)
{
	pid_t pid = strtoul(entry, NULL, 10);
	char name[sizeof("xl") + 2];

	/* chaosd may not read another process's link to its program. */
	if (pid && read_line(name, sizeof(name), "/proc/%d/comm", pid) && !strcmp(name, "xl"))
		*(bool *)found |= runs_verb(pid, "shutdown", strlen("shu")) ||
				  runs_verb(pid, "reboot", strlen("reb"));
}

bool xl_may_await_endings(void)
{
	bool found = false;

	folder_visit(AT_FDCWD, "/proc", note_waiter, &found);
	return found;
}

int xl_monitor_kill(const struct record_facts *facts)
{
	if (!facts->monitor_start || start_time(facts->monitor_pid) != facts->monitor_start)
		return 0;
	return kill(facts->monitor_pid, SIGKILL) && errno != ESRCH ? -1 : 0;
}
