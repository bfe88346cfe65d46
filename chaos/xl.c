// SPDX-License-Identifier: BSD-2-Clause
/* Standing in for xl, and handing to Xen's own xl what is not chaos's to do. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "cli.h"

/* Where Debian's wrapper finds it. /usr/sbin/xl, or any on the PATH, may be this program. */
#define XL_PATH "/usr/lib/xen-%.8s.%.8s/bin/xl"
#define VERSION_FOLDER "/sys/hypervisor/version/"
/* Set for that xl, so that there is no loop even if it has been replaced by chaos. */
#define HANDED_OVER "CHAOS_HANDED_TO_XL"
#define XL_SAVE_MAGIC "Xen saved domain"

static char *const *arguments;

void xl_note_arguments(int argc, char *const *argv)
{
	arguments =
		memcpy(need_memory(calloc(argc + 1, sizeof(*argv))), argv, argc * sizeof(*argv));
}

bool xl_is_our_name(void)
{
	return !strcmp(program_invocation_short_name, "xl");
}

/* As much as fits, as a string. It is empty after a failure. */
static const char *read_start(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	ssize_t length = fd < 0 ? 0 : pread(fd, text, size - 1, 0);

	text[length > 0 ? length : 0] = '\0';
	text[strcspn(text, "\n")] = '\0';
	if (fd >= 0)
		close(fd);
	return text;
}

static bool has_xenstored(void)
{
	return !access("/run/xenstored/socket", F_OK) || !access("/run/xenstore.pid", F_OK);
}

static int become(char *const *argv)
{
	const char *handed_over_by = getenv(HANDED_OVER);
	char major[16], minor[16], path[64], self[16];

	if (!*read_start(VERSION_FOLDER "major", major, sizeof(major)))
		return fail_as(CHAOS_ERROR_UNAVAILABLE,
			       "this is for Xen's own xl, and this machine does not run Xen");
	snprintf(path, sizeof(path), XL_PATH, major,
		 read_start(VERSION_FOLDER "minor", minor, sizeof(minor)));
	/* The scripts that xl runs inherit the variable, but have other ids. */
	snprintf(self, sizeof(self), "%d", getpid());
	if (handed_over_by && !strcmp(handed_over_by, self))
		return fail_with("this is for Xen's own xl, but %s leads back to chaos", path);
	/* Without xenstored, xl would ask through the kernel and wait for ever. This way it fails.
	 */
	if (!has_xenstored())
		setenv("XENSTORED_PATH", "/dev/null", 0);
	fflush(stdout);
	if (!setenv(HANDED_OVER, self, 1))
		execv(path, argv);
	return fail_as(CHAOS_ERROR_UNAVAILABLE, "this is for Xen's own xl, and %s cannot run: %m",
		       path);
}

int xl_hand_over(void)
{
	return become(arguments);
}

int xl_ask(const char *verb, bool wait, const struct chaos_guest *guest)
{
	char id[16];
	char *argv[] = { "xl", (char *)verb, wait ? "-w" : "--", id, NULL };
	pid_t child;
	int status;

	snprintf(id, sizeof(id), "%" PRIu32, chaos_guest_id(guest));
	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (!child)
		_exit(become(argv));
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return fail_with("cannot run xl: %m");
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* Returns the store of the guest that a word names, or -1 if it names none. */
static int store_named(const char *word)
{
	cleanup_guest struct chaos_guest *guest = chaos_guest_find(need_host(), word, NULL);

	return guest ? (int)chaos_guest_store(guest) : -1;
}

bool xl_may_take(const char *const *words)
{
	if (!xl_is_our_name())
		return false;
	for (; *words; words++)
		if (store_named(*words) > CHAOS_STORE_FOREIGN)
			return false;
	return true;
}

bool xl_owns_guest(const struct command *command)
{
	const char *usage = command->verb->usage;
	bool takes_several = !strncmp(usage + (*usage == '['), "GUEST...", strlen("GUEST..."));

	if (!xl_is_our_name() || !command->count || given(command, "--json") ||
	    strncmp(usage + (*usage == '['), "GUEST", strlen("GUEST")) != 0)
		return false;
	return store_named(command->words[0]) == CHAOS_STORE_FOREIGN && has_xenstored() &&
	       (!takes_several || xl_may_take(command->words));
}

bool xl_owns_save(const char *path)
{
	char magic[sizeof(XL_SAVE_MAGIC)];

	return xl_is_our_name() && !strcmp(read_start(path, magic, sizeof(magic)), XL_SAVE_MAGIC);
}

static void keep_unsupported(void *cause, const struct chaos_error *fault)
{
	struct chaos_error *kept = cause;

	if (!kept->code && fault->code == CHAOS_ERROR_UNSUPPORTED)
		*kept = *fault;
}

/* A pipe cannot be read a second time. */
bool xl_owns_config(const char *path, const char *const *settings, struct chaos_error *cause)
{
	struct stat status;

	if (!xl_is_our_name() || (path && (stat(path, &status) || !S_ISREG(status.st_mode))))
		return false;
	*cause = (struct chaos_error){ .message = "" };
	chaos_config_free(chaos_config_read(path, settings, keep_unsupported, cause, NULL));
	return cause->code;
}
