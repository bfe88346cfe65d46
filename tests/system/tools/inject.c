// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: inject fail|kill OPERATION FIRST STRIDE CONFIG [KEY=VALUE...]
 *
 * Do the operation again and again, and each time have one of its calls to the C library fail,
 * or kill it there: the FIRST, and then every STRIDE-th. The next command must then find the
 * guest working, or wholly gone with nothing lost, and the handle that met the failure must still
 * serve. Stop chaosd first, which would do the work. It prints the number of calls that it struck.
 */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../trial/faults.h"
#include "../trial/trial.h"

#define SAVED "saved"
#define BAKED "baked"
#define SHELF "/var/lib/chaos/baked"
#define DISK "vdev=xvdz,target=attached"

enum outcome {
	DONE,
	FAILED,
	KILLED,
};

static struct holdings without_guest, with_guest;
static struct chaos_guest *guest;

static int create(void)
{
	guest = chaos_guest_create(host, config, 0, &error);
	return !guest;
}

static int restore(void)
{
	guest = chaos_guest_restore(host, SAVED, NULL, 0, &error);
	return !guest;
}

static void after_start(enum outcome outcome)
{
	expect(outcome == KILLED || (outcome == DONE) == !!guest, "the result is not the truth");
	if (guest) {
		trial_check(guest);
		trial_destroy(guest);
	}
	guest = NULL;
	holdings_await(&without_guest, stage);
}

static int destroy(void)
{
	return chaos_guest_destroy(guest, &error);
}

static void after_destroy(enum outcome outcome)
{
	expect(outcome != DONE || !guest, "the guest is still there");
	if (guest) {
		trial_check(guest);
		trial_destroy(guest);
	}
	holdings_await(&without_guest, stage);
	guest = trial_create();
}

static int save(void)
{
	return chaos_guest_save(guest, SAVED, 0, PATIENCE_MS, NULL, NULL, &error);
}

static void after_save(enum outcome outcome)
{
	expect(outcome != DONE || !guest, "the guest is still there");
	if (guest) {
		expect(outcome == KILLED || access(SAVED, F_OK) ||
			       strstr(error.message, "is whole"),
		       "a file is left");
		trial_check(guest);
	} else {
		holdings_await(&without_guest, stage);
		guest = trial_restore(SAVED);
	}
	unlink(SAVED);
	holdings_await(&with_guest, stage);
}

static int attach_vif(void)
{
	return chaos_device_attach(guest, CHAOS_DEVICE_VIF, "devid=9", &error) < 0;
}

static int attach_disk(void)
{
	return chaos_device_attach(guest, CHAOS_DEVICE_DISK, DISK, &error) < 0;
}

static void after_attach(enum outcome outcome, enum chaos_device_type type, const char *which)
{
	bool was_there;

	expect(guest, "the guest has gone");
	was_there = !chaos_device_detach(guest, type, which, CHAOS_DETACH_FORCE, &error);
	expect(was_there || error.code == CHAOS_ERROR_NOT_FOUND, "cannot detach");
	expect(outcome == KILLED || (outcome == DONE) == was_there, "the result is not the truth");
	trial_check(guest);
	holdings_await(&with_guest, stage);
}

static void after_vif(enum outcome outcome)
{
	after_attach(outcome, CHAOS_DEVICE_VIF, "9");
}

static void after_disk(enum outcome outcome)
{
	after_attach(outcome, CHAOS_DEVICE_DISK, "xvdz");
}

static int bake(void)
{
	return chaos_baked_create(host, config, BAKED, PATIENCE_MS, NULL, NULL, &error);
}

static void after_bake(enum outcome outcome)
{
	/* A listing clears away what a killed bake left. */
	struct chaos_baked **images = chaos_baked_list(host, &error);

	expect(images, "cannot list the images");
	expect(outcome == KILLED || (outcome == DONE) == !!*images, "the result is not the truth");
	if (*images) {
		expect(!chaos_baked_export(host, BAKED, SAVED, -1, NULL, NULL, &error),
		       "the image is not whole");
		expect(!chaos_baked_remove(host, BAKED, &error), "cannot remove the image");
	}
	chaos_baked_list_free(images);
	expect(!rmdir(SHELF), "something is left on the shelf");
	holdings_await(&without_guest, stage);
}

static const struct operation {
	const char *name;
	int (*run)(void);
	/* With `guest` as the next command finds it. It must get ready for the next round. */
	void (*judge)(enum outcome outcome);
} operations[] = {
	{ "create", create, after_start },
	{ "restore", restore, after_start },
	{ "destroy", destroy, after_destroy },
	{ "save", save, after_save },
	{ "attach-vif", attach_vif, after_vif },
	{ "attach-disk", attach_disk, after_disk },
	{ "bake", bake, after_bake },
};

/* Both give the name of what was struck, or NULL. */
static const char *run_failing(const struct operation *operation, long step, enum outcome *outcome)
{
	const char *struck;

	memset(&error, 0, sizeof(error));
	fault_arm(step, false);
	*outcome = operation->run() ? FAILED : DONE;
	struck = fault_disarm();
	expect(*outcome == DONE || (struck && error.code && error.message[0]),
	       "it failed without a cause");
	expect(*outcome == DONE || error.code != CHAOS_ERROR_TIMEOUT,
	       "it missed the failure, and waited in vain");
	return struck;
}

static const char *run_killed(const struct operation *operation, long step, enum outcome *outcome)
{
	pid_t child = fork();
	int status = 0;

	if (!child) {
		/* Hypercall buffers do not outlive a fork, so the parent's host must not be
		 * touched. */
		host = NULL;
		trial_reopen();
		guest = trial_find();
		fault_arm(step, true);
		status = operation->run();
		fault_disarm();
		expect(!status, "it failed");
		_exit(EXIT_SUCCESS);
	}
	expect(child > 0 && waitpid(child, &status, 0) == child, "cannot run a child");
	expect(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL), "the child failed");
	*outcome = status ? KILLED : DONE;
	return status ? "killed" : NULL;
}

static void prepare(const struct operation *operation)
{
	close(open("attached", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
	expect(!truncate("attached", 1 << 20), "cannot make a disk");
	without_guest = holdings_count();
	if (operation->run == bake)
		return;
	guest = trial_create();
	with_guest = holdings_count();
	if (operation->judge != after_start)
		return;
	if (operation->run == restore)
		trial_save(guest, SAVED);
	else
		trial_destroy(guest);
	guest = NULL;
}

/* Opening a host clears up. On a new handle, an operation makes the same calls each time. */
static void next_command(bool keeps_handle)
{
	const struct chaos_error last = error;

	chaos_guest_free(guest);
	if (keeps_handle)
		chaos_host_close(chaos_host_open(NULL));
	else
		trial_reopen();
	guest = trial_find();
	error = last;
}

static long run_all(const struct operation *operation, bool kills, long step, long stride)
{
	for (long count = 0, descriptors = 0;; count++, step += stride) {
		enum outcome outcome;
		const char *struck;

		snprintf(stage, sizeof(stage), "%s, call %ld", operation->name, step);
		struck = (kills ? run_killed : run_failing)(operation, step, &outcome);
		snprintf(stage, sizeof(stage), "%s, call %ld (%s)", operation->name, step,
			 struck ?: "none");
		next_command(true);
		operation->judge(outcome);
		if (!struck)
			return count;
		next_command(false);
		descriptors = descriptors ?: count_entries("/proc/self/fd", "");
		/* The connection to xenstored is made only for a name that chaos does not know. */
		expect(count_entries("/proc/self/fd", "") <= descriptors + 1,
		       "descriptors are left open");
	}
}

int main(int argc, char **argv)
{
	for (size_t i = 0; argc > 5 && i < sizeof(operations) / sizeof(*operations); i++) {
		if (strcmp(argv[2], operations[i].name) != 0)
			continue;
		trial_begin(argv + 5);
		prepare(&operations[i]);
		printf("%ld\n", run_all(&operations[i], !strcmp(argv[1], "kill"), number(argv[3]),
					number(argv[4])));
		if (guest)
			trial_destroy(guest);
		unlink(SAVED);
		return EXIT_SUCCESS;
	}
	errx(2, "bad arguments");
}
