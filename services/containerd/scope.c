// SPDX-License-Identifier: BSD-2-Clause
/*
 * The kubelet kills a pod whose cgroup lacks a controller, and systemd takes those away from a
 * slice in which no unit wants them. So a pod's slice gets a scope with all of them. The shim stays
 * out of it, as the pod's limits are not meant for its work, such as making an image.
 */
#include <fnmatch.h>

#include "base/program.h"
#include "task.h"

/* The scope's one process is a cat, which ends with the shim as it reads from that. */
int scope_start(const struct task *task, struct chaos_error *error)
{
	const char *path = text_at(object_at(task->spec.json, "linux"), "cgroupsPath");
	cleanup_free char *slice = text_new("--slice=%.*s", (int)strcspn(path, ":"), path);
	const struct short_text unit =
		short_text("--unit=chaos-%s", digest_text(task->bundle).text);
	const char *const arguments[] = {
		"systemd-run", "--quiet", "--collect", "--scope", "--property=Delegate=yes",
		slice,	       unit.text, "cat",       NULL
	};
	struct program program = { 0 };
	int in[2], out[2], failed;

	if (task->spec.role != ROLE_SANDBOX || fnmatch("*.slice:*:*", path, 0) ||
	    access("/run/systemd/system", F_OK))
		return 0;
	if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC) || write(in[1], "", 1) != 1)
		return error_errno(error, "cannot make a pipe");
	failed = program_start(&program, arguments, in[0], out[1], error);
	close(in[0]);
	close(out[1]);
	if (!failed && TEMP_FAILURE_RETRY(read(out[0], &(char){ 0 }, 1)) != 1)
		failed = program_finish(&program, error) ?: error_invalid(error, "cat has ended");
	close(out[0]);
	return failed ? error_prefix(error, "cannot make a scope in the pod's slice") : 0;
}
