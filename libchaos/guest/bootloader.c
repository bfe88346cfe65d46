// SPDX-License-Identifier: BSD-2-Clause
#include "guest/bootloader.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define HELPER "chaos-bootloader"
/* After Debian's folder for the running Xen, and before PATH. */
#define FOLDERS "/usr/local/lib/xen/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin"
#define DEFAULT_TIMEOUT_S 120
#define OUTPUT_MAX_MIB 256U
#define LOOK_MS 10

struct programs {
	char helper[PATH_MAX];
	char bootloader[PATH_MAX];
};

static bool find_in(char path[PATH_MAX], const char *folders, const char *name)
{
	while (folders && *folders) {
		int length = strcspn(folders, ":");

		if (*folders == '/' &&
		    snprintf(path, PATH_MAX, "%.*s/%s", length, folders, name) < PATH_MAX &&
		    !access(path, X_OK))
			return true;
		folders += length + (folders[length] == ':');
	}
	return false;
}

static bool find(char path[PATH_MAX], const char *name)
{
	char high[16], low[16];

	if (*name == '/') {
		snprintf(path, PATH_MAX, "%s", name);
		return !access(path, X_OK);
	}
	read_line(high, sizeof(high), "/sys/hypervisor/version/major");
	read_line(low, sizeof(low), "/sys/hypervisor/version/minor");
	return find_in(path, formatted("/usr/lib/xen-%s.%s/bin:" FOLDERS, high, low), name) ||
	       find_in(path, secure_getenv("PATH"), name);
}

static int find_programs(struct programs *programs, const char *name, struct chaos_error *error)
{
	const char *advice = "";

	if (!find(programs->helper, HELPER))
		return error_unavailable(error,
					 "a bootloader needs " HELPER ", which is not installed");
	if (find(programs->bootloader, name))
		return 0;
	if (!strcmp(basename(name), "pygrub"))
		advice = *name == '/' ? " (write \"pygrub\" to get the running Xen's)" :
					" (install xen-utils)";
	return error_set(error, CHAOS_ERROR_NOT_FOUND,
			 "bootloader \"%.400s\" is missing or not executable%s", name, advice);
}

int bootloader_check(const struct chaos_config *config, struct chaos_error *error)
{
	struct programs programs;

	if (!config->disk_count)
		return error_invalid(error, "the config has a \"bootloader\" but no \"disk\"");
	return find_programs(&programs, config->bootloader, error);
}

/* It gets none of this process's other files, environment or ways with signals. Returns an errno.
 */
static int spawn(pid_t *helper, char *const *arguments, int disk, int channel)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t all;
	int failure = ENOMEM;

	sigfillset(&all);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
						      POSIX_SPAWN_SETSID);
	posix_spawn_file_actions_init(&actions);
	if (!posix_spawn_file_actions_adddup2(&actions, disk, STDIN_FILENO) &&
	    !posix_spawn_file_actions_adddup2(&actions, channel, STDOUT_FILENO) &&
	    !posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) &&
	    !posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1))
		failure = posix_spawn(helper, *arguments, &actions, &attributes, arguments,
				      (char *[]){ NULL });
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return failure;
}

/* Returns the socket on which it answers. It stops once that is closed. */
static int start_helper(const struct bootloader_job *job, struct programs *programs, pid_t *helper)
{
	const struct chaos_config *config = job->config;
	struct short_text seconds =
		short_text("%u", config->bootloader_timeout_s ?: DEFAULT_TIMEOUT_S);
	struct short_text mib = short_text("%u", MIN(config->memory_mib, OUTPUT_MAX_MIB));
	cleanup_free char *cmdline = NULL;
	char *arguments[CONFIG_BOOTLOADER_ARGS_MAX + 6] = { programs->helper, seconds.text,
							    mib.text, programs->bootloader };
	size_t count = 4;
	int ends[2];

	if (config->cmdline && asprintf(&cmdline, "--args=%s", config->cmdline) < 0) {
		cmdline = NULL;
		return -1;
	}
	if (cmdline)
		arguments[count++] = cmdline;
	for (uint32_t i = 0; i < config->bootloader_arg_count; i++)
		arguments[count++] = config->bootloader_args[i];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return -1;
	errno = spawn(helper, arguments, job->disk, ends[1]);
	close_fd(&ends[1]);
	if (errno)
		close_fd(&ends[0]);
	return ends[0];
}

static int await_answer(const struct bootloader_job *job, int channel, struct message *answer,
			struct chaos_error *error)
{
	struct pollfd source = { .fd = channel, .events = POLLIN };

	while (poll(&source, 1, LOOK_MS) <= 0)
		if (job->go_on(job->context, error))
			return -1;
	if (message_receive(channel, answer))
		return error_unavailable(error, HELPER " ended without an answer");
	if (answer->kind == REPLY_DONE)
		return 0;
	return error_set(error, message_number(answer, TAG_CODE),
			 "bootloader \"%.200s\" failed on disk \"%.200s\": %s",
			 job->config->bootloader, job->config->disks[0].target,
			 message_text(answer, TAG_TEXT));
}

int bootloader_run(const struct bootloader_job *job, struct message *answer,
		   struct chaos_error *error)
{
	struct programs programs;
	int channel, result;
	pid_t helper;

	if (find_programs(&programs, job->config->bootloader, error))
		return -1;
	channel = start_helper(job, &programs, &helper);
	if (channel < 0)
		return error_errno(error, "cannot start " HELPER);
	result = await_answer(job, channel, answer, error);
	close_fd(&channel);
	TEMP_FAILURE_RETRY(waitpid(helper, NULL, 0));
	return result;
}
