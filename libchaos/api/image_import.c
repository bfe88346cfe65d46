// SPDX-License-Identifier: BSD-2-Clause
/* Importing and pulling a container image. chaos-oci fills the draft: see oci/main.c. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/image.h"
#include "format/oci_report.h"
#include "base/program.h"

#define PROGRESS_MS 100

struct arrival {
	char name[IMAGE_NAME_SIZE];
	char *verb; /* for chaos-oci */
	char *reference; /* for a pull, or NULL */
	int input; /* for an import, or -1 */
	chaos_progress *progress;
	void *context;

	struct image_draft draft;
	pid_t reader;
	int reports;
	struct oci_report last;
	int stored; /* holds the image if a pull finds it there, or -1 */
};

#define ARRIVAL(...) { .draft.folder = -1, .reports = -1, .stored = -1, __VA_ARGS__ }

/* Returns an errno. In a session of its own, one signal ends it with all its tools. */
static int spawn(struct arrival *arrival, int socket)
{
	char *const arguments[] = { "chaos-oci", arrival->verb, arrival->reference, NULL };
	int input = arrival->reference ? socket : arrival->input;

	if (input < 0)
		return EBADF;
	return program_spawn(&arrival->reader, *arguments, arguments, arrival->draft.folder,
			     (int[]){ input, socket, -1 }, POSIX_SPAWN_SETSID);
}

static int start_reader(struct arrival *arrival, struct chaos_error *error)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	arrival->reports = ends[0];
	errno = spawn(arrival, ends[1]);
	close_fd(&ends[1]);
	if (errno == ENOENT)
		return error_unavailable(error, "chaos-oci, a part of chaos, is not installed");
	return errno ? error_errno(error, "cannot start chaos-oci") : 0;
}

static void stop_reader(struct arrival *arrival)
{
	if (arrival->reader) {
		kill(-arrival->reader, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(arrival->reader, NULL, 0));
	}
	arrival->reader = 0;
	close_fd(&arrival->reports);
}

/* Returns 1 with the next report, or 0 if none has come in a while. */
static int receive(struct arrival *arrival, struct chaos_error *error)
{
	struct pollfd reports = { .fd = arrival->reports, .events = POLLIN };
	struct oci_report *report = &arrival->last;

	if (poll(&reports, 1, PROGRESS_MS) <= 0)
		return 0;
	if (TEMP_FAILURE_RETRY(recv(reports.fd, report, sizeof(*report), 0)) != sizeof(*report))
		return error_set(error, CHAOS_ERROR_SYSTEM, "chaos-oci ended without an answer");
	if (report->kind == OCI_FAILED)
		return error_set(error, report->error.code, "%s", report->error.message);
	return 1;
}

/* A pull waits to hear that the image is needed. */
static int answer(struct arrival *arrival, struct chaos_error *error)
{
	struct chaos_error cause;

	arrival->stored = image_store_hold(arrival->last.id, &cause);
	if (arrival->stored >= 0)
		return 0;
	if (cause.code != CHAOS_ERROR_NOT_FOUND)
		return error_set(error, cause.code, "%s", cause.message);
	send(arrival->reports, "y", 1, MSG_NOSIGNAL);
	return 0;
}

static int follow_reader(struct arrival *arrival, struct chaos_error *error)
{
	const struct oci_report *last = &arrival->last;

	while (last->kind != OCI_DONE && arrival->stored < 0) {
		int count = receive(arrival, error);

		if (count < 0 || (count && last->kind == OCI_FOUND && answer(arrival, error)))
			return -1;
		if (arrival->progress &&
		    arrival->progress(arrival->context, last->done, last->total))
			return error_set(error, CHAOS_ERROR_CANCELLED, "it was interrupted");
	}
	return 0;
}

static int fill_draft(struct arrival *arrival, struct chaos_error *error)
{
	if (image_draft_open(&arrival->draft, error) || start_reader(arrival, error) ||
	    follow_reader(arrival, error))
		return -1;
	stop_reader(arrival);
	return arrival->stored >= 0 ? 0 : image_draft_finish(&arrival->draft, error);
}

static int store_draft(struct chaos_host *host, struct arrival *arrival, struct chaos_error *error)
{
	cleanup_lock int store = image_store_lock(error);
	const char *id = arrival->last.id;
	int result;

	if (store < 0 ||
	    (arrival->stored < 0 && image_draft_commit(&arrival->draft, store, id, error)))
		return -1;
	result = image_store_name(store, arrival->name, id, error);
	image_draft_close(&arrival->draft);
	image_sweep(host, store);
	return result;
}

static void release(struct arrival *arrival)
{
	stop_reader(arrival);
	image_draft_close(&arrival->draft);
	close_fd(&arrival->stored);
	close_fd(&arrival->input);
}

static int import(struct chaos_host *host, struct arrival *arrival, const char *name,
		  const char *path, int fd, struct chaos_error *error)
{
	if (image_name_expand(name, arrival->name, error))
		return -1;
	/* A FIFO that has no writer yet must not hold this up. */
	arrival->input = path ? open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC) :
				fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (arrival->input < 0)
		return error_errno(error, "cannot open %.200s", path ?: "the input");
	if (fill_draft(arrival, error) || store_draft(host, arrival, error))
		return error_prefix(error, "cannot import %.200s", path ?: "the image");
	return 0;
}

int chaos_image_import(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup(release) struct arrival arrival =
		ARRIVAL(.verb = "import", .input = -1, .progress = progress, .context = context);

	return import(host, &arrival, name, path, fd, error);
}

int chaos_image_import_files(struct chaos_host *host, const char *name, const char *path, int fd,
			     chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup(release) struct arrival arrival =
		ARRIVAL(.verb = "files", .input = -1, .progress = progress, .context = context);

	return import(host, &arrival, name, path, fd, error);
}

int chaos_image_pull(struct chaos_host *host, const char *reference, const char *name,
		     chaos_progress *progress, void *context, struct chaos_error *error)
{
	char full[IMAGE_NAME_SIZE];
	cleanup(release) struct arrival arrival =
		ARRIVAL(.verb = "pull", .reference = full, .input = -1, .progress = progress,
			.context = context);

	if (image_name_expand(reference, full, error) ||
	    image_name_expand(name ?: reference, arrival.name, error))
		return -1;
	if (fill_draft(&arrival, error) || store_draft(host, &arrival, error))
		return error_prefix(error, "cannot pull %s", full);
	return 0;
}
