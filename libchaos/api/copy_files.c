// SPDX-License-Identifier: BSD-2-Clause
/* Copying files to and from a guest, between its agent's tar and chaos-tar. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/process.h"
#include "base/program.h"
#include "guest/reap.h"

#define ARCHIVER "chaos-tar"
#define LOOK_MS 100

struct copying {
	const struct chaos_guest *guest;
	chaos_progress *progress;
	void *context;
	const struct chaos_guest
		*stand_in; /* which runs the tools for one that has ended, or NULL */
};

/* A path as its folder and its last part, which is "." for all that the folder holds. */
struct parts {
	char folder[PATH_MAX], name[PATH_MAX];
};

enum kind {
	ABSENT,
	NO_FOLDER,
	FOLDER
};

static int split(struct parts *parts, const char *path, struct chaos_error *error)
{
	char copy[PATH_MAX];

	if (!*path || strlcpy(copy, path, sizeof(copy)) >= sizeof(copy))
		return error_invalid(error, "a path must have from 1 to %d bytes", PATH_MAX - 1);
	strlcpy(parts->name, basename(copy), sizeof(parts->name));
	strlcpy(copy, path, sizeof(copy));
	strlcpy(parts->folder, dirname(copy), sizeof(parts->folder));
	if (!strcmp(parts->name, "/") || !strcmp(parts->name, "..")) {
		strlcpy(parts->folder, path, sizeof(parts->folder));
		strlcpy(parts->name, ".", sizeof(parts->name));
	}
	return 0;
}

/* Docker's rules, which are those of cp -a. */
static int find_target(struct parts *target, const struct parts *source, enum kind source_kind,
		       const char *to, enum kind to_kind, struct chaos_error *error)
{
	if (split(target, to, error))
		return -1;
	if (to_kind == FOLDER) {
		strlcpy(target->folder, to, sizeof(target->folder));
		strlcpy(target->name, source->name, sizeof(target->name));
	} else if (source_kind == FOLDER && to_kind == NO_FOLDER) {
		return error_invalid(error, "cannot copy a directory onto the file \"%.400s\"", to);
	} else if (source_kind != FOLDER && strchr(to, '\0')[-1] == '/') {
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "there is no directory \"%.400s\"",
				 to);
	}
	return 0;
}

static int await_exit(const struct copying *copying, struct chaos_process *process,
		      struct chaos_error *error)
{
	struct chaos_error failure;
	struct chaos_exit exit;

	while (chaos_process_wait(process, LOOK_MS, &exit, &failure)) {
		if (failure.code != CHAOS_ERROR_TIMEOUT)
			return error_set(error, failure.code, "%s", failure.message);
		if (copying->progress && copying->progress(copying->context, 0, 0))
			return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	}
	return exit.status;
}

/* Returns its status, or -1. Unless that is 0, the error is filled in. */
static int run_tool(const struct copying *copying, const char *const *arguments, int in, int out,
		    struct chaos_error *error)
{
	cleanup_close int complaints = complaints_open();
	cleanup_process struct chaos_process *process =
		exec_tool(copying->stand_in ?: copying->guest, arguments,
			  (int[]){ in, out, complaints }, error);
	int status = process ? await_exit(copying, process, error) : -1;

	if (status > 0) {
		const struct short_text line = complaints_read(complaints);

		error_set(error, CHAOS_ERROR_SYSTEM, "%s",
			  *line.text ? line.text :
				       formatted("its tar ended with status %d", status));
		guest_blame(copying->guest, true, error);
	}
	return status;
}

/* Returns an enum kind, or -1. A link counts as what it leads to only if `follows`. */
static int kind_in_guest(const struct copying *copying, const char *path, bool follows,
			 struct chaos_error *error)
{
	static const char script[] =
		"[ -L \"$1\" ] && [ -z \"$2\" ] && exit 1; [ -d \"$1\" ] && exit 2; "
		"[ -e \"$1\" ] || [ -L \"$1\" ] && exit 1; exit 0";
	int status = run_tool(
		copying,
		(const char *[]){ "sh", "-c", script, "sh", path, follows ? "y" : "", NULL }, -1,
		-1, error);

	return status > FOLDER ? -1 : status;
}

static enum kind kind_on_host(const char *path, int flags)
{
	struct stat status;

	if (fstatat(AT_FDCWD, path, &status, flags))
		return ABSENT;
	return S_ISDIR(status.st_mode) ? FOLDER : NO_FOLDER;
}

/* Files belong to root in the guest, as with Docker. */
static int unpack_in_guest(const struct copying *copying, const char *folder, int in,
			   struct chaos_error *error)
{
	return run_tool(copying, (const char *[]){ "tar", "-xof", "-", "-C", folder, NULL }, in, -1,
			error) ?
		       -1 :
		       0;
}

static int pack_in_guest(const struct copying *copying, const struct parts *source, int out,
			 struct chaos_error *error)
{
	const char *const arguments[] = { "tar",	  "-cf", "-",	       "-C",
					  source->folder, "--",	 source->name, NULL };

	return run_tool(copying, arguments, -1, out, error) ? -1 : 0;
}

int chaos_guest_copy_to(const struct chaos_guest *guest, const char *from, int fd, const char *to,
			chaos_progress *progress, void *context, struct chaos_error *error)
{
	const struct copying copying = { guest, progress, context, NULL };
	cleanup_program struct program packer = { 0 };
	cleanup_close int in = -1, out = -1;
	struct parts source, target;
	int ends[2], kind;

	if (!from)
		return unpack_in_guest(&copying, to, fd, error);
	if (split(&source, from, error))
		return -1;
	if (!kind_on_host(from, AT_SYMLINK_NOFOLLOW))
		return error_errno(error, "cannot copy \"%.400s\"", from);
	kind = kind_in_guest(&copying, to, true, error);
	if (kind < 0 ||
	    find_target(&target, &source, kind_on_host(from, AT_SYMLINK_NOFOLLOW), to, kind, error))
		return -1;
	if (pipe2(ends, O_CLOEXEC))
		return error_errno(error, "cannot make a pipe");
	in = ends[0];
	out = ends[1];
	if (program_start(&packer, (const char *[]){ ARCHIVER, "pack", from, target.name, NULL },
			  -1, out, error))
		return -1;
	close_fd(&out);
	if (unpack_in_guest(&copying, target.folder, in, error))
		return -1;
	/* A guest that has not read it all must not keep the packer waiting. */
	close_fd(&in);
	return program_finish(&packer, error);
}

/* A file is replaced, not written to. So a link is followed first, and a device is refused. */
static const char *resolve_target(const char *to, char resolved[PATH_MAX],
				  struct chaos_error *error)
{
	struct stat status;

	if (stat(to, &status) || S_ISDIR(status.st_mode))
		return to;
	if (S_ISREG(status.st_mode) && realpath(to, resolved))
		return resolved;
	error_invalid(error, "\"%.400s\" is neither a directory nor a plain file", to);
	return NULL;
}

static int copy_out(const struct copying copying, const char *from, const char *to, int fd,
		    struct chaos_error *error)
{
	const struct chaos_guest *guest = copying.guest;
	cleanup_program struct program unpacker = { 0 };
	cleanup_close int in = -1, out = -1;
	struct parts source, target;
	int ends[2],
		kind = split(&source, from, error) ?: kind_in_guest(&copying, from, false, error);

	if (kind == ABSENT)
		return guest_blame(
			guest,
			error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no \"%.400s\"", from),
			error);
	if (kind < 0 || !to)
		return kind < 0 ? -1 : pack_in_guest(&copying, &source, fd, error);
	if (find_target(&target, &source, kind, to, kind_on_host(to, 0), error))
		return -1;
	if (pipe2(ends, O_CLOEXEC))
		return error_errno(error, "cannot make a pipe");
	in = ends[0];
	out = ends[1];
	if (program_start(&unpacker,
			  (const char *[]){ ARCHIVER, "unpack", target.folder, source.name,
					    target.name, NULL },
			  in, -1, error))
		return -1;
	/* It reads to the end whatever goes wrong, so that no write raises SIGPIPE here. */
	close_fd(&in);
	if (pack_in_guest(&copying, &source, out, error))
		return -1;
	close_fd(&out);
	return program_finish(&unpacker, error);
}

/* The handle may be from before its end. */
static bool is_ended_container(const struct chaos_guest *guest)
{
	cleanup_record struct record record = RECORD_CLOSED;

	return guest->status.facts.is_container && !guest_open(guest, &record, RECORD_WAIT, NULL) &&
	       reap_if_due(guest->host, &record, NULL) == REAP_STAYS && record.facts.is_retained;
}

int chaos_guest_copy_from(const struct chaos_guest *guest, const char *from, const char *to, int fd,
			  chaos_progress *progress, void *context, struct chaos_error *error)
{
	struct copying copying = { guest, progress, context, NULL };
	cleanup_process struct chaos_process *reader = NULL;
	char resolved[PATH_MAX];
	const char *target = to ? resolve_target(to, resolved, error) : NULL;

	if (to && !target)
		return -1;
	if (is_ended_container(guest)) {
		reader = old_layer_show(guest, from, error);
		if (!reader)
			return -1;
		copying.stand_in = &reader->guest;
	}
	return copy_out(copying, from, target, fd, error);
}
