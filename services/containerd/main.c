// SPDX-License-Identifier: BSD-2-Clause
/*
 * containerd runs this in a task's bundle: with "start" for a process that serves the task, and
 * with "delete" once that process has gone.
 */
#include <getopt.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "events.h"
#include "guest_image.h"
#include "service.h"
#include "snapshot.h"
#include "task.h"

#define PROGRAM "containerd-shim-chaos-v2"
#define SOCKETS_TOP "/run/containerd"
#define SOCKETS SOCKETS_TOP "/s"
#define LAST_CALLS_MS 5000
#define LAST_EVENTS_MS 5000
#define LOWEST_PRIORITY 19

const char *shim_namespace = "";
static const char *id = "", *address = "", *bundle = ".";
static int listener = -1;

/* A pod's containers are served by the shim of its sandbox. */
static struct short_text socket_path(const char *owner)
{
	cleanup_free char *group = text_new("%s/%s/%s", address, shim_namespace, owner);

	return short_text(SOCKETS "/chaos-%s", digest_text(group).text);
}

/* containerd waits for the first streams to close. It reads the FIFO "log" only while it runs. */
static void detach(void)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	int log = open("log", O_RDWR | O_NONBLOCK | O_APPEND | O_CLOEXEC);

	setsid();
	if (nothing < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(nothing, STDOUT_FILENO) < 0 ||
	    dup2(log < 0 ? nothing : log, STDERR_FILENO) < 0)
		_exit(EXIT_FAILURE);
	close_fd(&nothing);
	close_fd(&log);
}

static void *serve(void *context UNUSED)
{
	ttrpc_serve(listener, service_answer);
}

static int prune(void)
{
	struct chaos_error error;
	struct chaos_host *host = vm_host(&error);

	return host ? snapshots_prune(host) : report("%s", error.message);
}

static int prepare(void)
{
	struct chaos_error error;
	struct chaos_host *host = vm_host(&error);

	return host && !guest_image_provide(host, &error) ? 0 : report("%s", error.message);
}

/* "delete" removes the socket, as containerd may start the next shim before this one is done. */
static __attribute__((noreturn)) void run_shim(const char *events_socket)
{
	detach();
	signal(SIGPIPE, SIG_IGN);
	mallopt(M_ARENA_MAX, 1);
	events_start(events_socket);
	thread_detach(serve, NULL);
	tasks_await_close();
	ttrpc_drain(LAST_CALLS_MS);
	events_flush(LAST_EVENTS_MS);
	setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
	prune();
	_exit(EXIT_SUCCESS);
}

/* containerd reads this file when it has restarted. */
static int note_address(const char *path)
{
	cleanup_close int fd = open("address", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);

	return fd < 0 || dprintf(fd, "unix://%s", path) < 0 ? -1 : 0;
}

static int start_shim(const char *path, const char *events_socket)
{
	pid_t pid;

	mkdir(SOCKETS_TOP, 0711);
	mkdir(SOCKETS, 0700);
	listener = ttrpc_listen(path);
	if (listener < 0)
		return report("cannot listen on %s: %m", path);
	pid = fork();
	if (!pid)
		run_shim(events_socket);
	if (pid > 0)
		return 0;
	report("cannot start: %m");
	unlink(path);
	return -1;
}

static int find_shim(const char *path)
{
	cleanup_close int fd = ttrpc_connect(path);

	return fd < 0 ? report("the container's pod is not running") : 0;
}

static int start(void)
{
	const char *events_socket = getenv("TTRPC_ADDRESS");
	const char *most = getenv("MAX_SHIM_VERSION") ?: "2";
	cleanup_free char *sandbox = spec_sandbox_of(".");
	const struct short_text path = socket_path(sandbox ?: id);

	if (!events_socket || !*id || !*shim_namespace)
		return report(
			"start is for containerd, which gives -id, -namespace and TTRPC_ADDRESS");
	if (note_address(path.text))
		return report("cannot write to the bundle: %m");
	if (sandbox ? find_shim(path.text) : start_shim(path.text, events_socket))
		return -1;
	printf("{\"version\":%d,\"address\":\"unix://%s\",\"protocol\":\"ttrpc\"}\n",
	       strtol(most, NULL, 10) >= 3 ? 3 : 2, path.text);
	return 0;
}

/* containerd reports this status for a task that it still has. */
static int clear_up(void)
{
	Containerd__Task__V2__DeleteResponse response = CONTAINERD__TASK__V2__DELETE_RESPONSE__INIT;
	Google__Protobuf__Timestamp now = message_time(realtime_ns());
	cleanup_free uint8_t *bytes = NULL;
	ProtobufCBinaryData packed;
	struct chaos_error error;

	unlink(socket_path(id).text);
	root_unmount(bundle);
	if (vm_clear_bundle(bundle, &error))
		return report("%s", error.message);
	response.exit_status = STATUS_KILLED;
	response.exited_at = &now;
	packed = message_pack(&response);
	bytes = packed.data;
	return write_fully(STDOUT_FILENO, bytes, packed.len);
}

static int usage(FILE *out, int status)
{
	fputs("usage: " PROGRAM " prepare|prune\n\n"
	      "containerd runs this for the runtime io.containerd.chaos.v2. \"prepare\" makes the\n"
	      "image " GUEST_IMAGE ", for a pool. \"prune\" removes the images whose snapshots\n"
	      "containerd no longer has.\n",
	      out);
	return status;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "namespace", required_argument, NULL, 'n' },
		{ "id", required_argument, NULL, 'i' },
		{ "address", required_argument, NULL, 'a' },
		{ "bundle", required_argument, NULL, 'b' },
		{ "publish-binary", required_argument, NULL, 0 },
		{ "debug", no_argument, NULL, 0 },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'v' },
		{ 0 },
	};
	const char *verb;

	for (int flag; (flag = getopt_long_only(argc, argv, "+", options, NULL)) != -1;) {
		if (flag == 'n')
			shim_namespace = optarg;
		else if (flag == 'i')
			id = optarg;
		else if (flag == 'a')
			address = optarg;
		else if (flag == 'b')
			bundle = optarg;
		else if (flag == 'v')
			return printf(PROGRAM " %s\n", chaos_version()) < 0;
		else if (flag)
			return flag == 'h' ? usage(stdout, 0) : usage(stderr, EXIT_USAGE);
	}
	verb = optind == argc - 1 ? argv[optind] : "";
	if (!strcmp(verb, "start"))
		return -start();
	if (!strcmp(verb, "delete"))
		return -clear_up();
	if (!strcmp(verb, "prepare"))
		return -prepare();
	return !strcmp(verb, "prune") ? -prune() : usage(stderr, EXIT_USAGE);
}
