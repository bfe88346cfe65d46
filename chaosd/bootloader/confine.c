// SPDX-License-Identifier: BSD-2-Clause
/* All that is left to a bootloader, which the guest's disk may have taken over. */
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <linux/landlock.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "sandbox.h"

#define MEMORY_MIB 256
#define PROCESSES_MAX 8
#define OPEN_FILES_MAX 64

#define READ LANDLOCK_ACCESS_FS_READ_FILE
#define RUN (READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define WRITE (READ | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_TRUNCATE)
#define LIST LANDLOCK_ACCESS_FS_READ_DIR
#define ALL_ACCESS (2 * LANDLOCK_ACCESS_FS_TRUNCATE - 1)

#define NEW_NAMESPACES                                                                \
	(CLONE_NEWCGROUP | CLONE_NEWIPC | CLONE_NEWNET | CLONE_NEWNS | CLONE_NEWPID | \
	 CLONE_NEWUSER | CLONE_NEWUTS)

static const struct {
	const char *pattern;
	uint64_t access;
} paths[] = {
	{ "/{usr,bin,sbin,lib,lib64}", RUN | LIST },
	{ "/etc/ld.so.cache", READ },
	{ "/etc/python3*/", READ },
	{ "/dev/{null,zero}", WRITE },
	{ SCRATCH DISK, READ },
	{ SCRATCH OUTPUT,
	  WRITE | LIST | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE },
};

/* Enough for Python and for a shell script. There are no sockets, and no IPC but pipes. */
static const char calls[] =
	"access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range "
	"dup dup2 dup3 execve exit exit_group faccessat faccessat2 fadvise64 fchdir fcntl "
	"fdatasync fork fstat fstatfs fsync ftruncate futex getcwd getdents64 getegid geteuid "
	"getgid getgroups getpgrp getpid getppid getrandom getresgid getresuid getrlimit gettid "
	"gettimeofday getuid kill lseek lstat madvise mkdir mmap mprotect mremap munmap nanosleep "
	"newfstatat open openat pipe pipe2 poll ppoll pread64 prlimit64 pselect6 pwrite64 read "
	"readlink readlinkat readv rename renameat renameat2 restart_syscall rseq rt_sigaction "
	"rt_sigprocmask rt_sigreturn rt_sigsuspend sched_getaffinity sched_yield select "
	"set_robust_list set_tid_address sigaltstack stat statfs statx sysinfo tgkill time umask "
	"uname unlink unlinkat vfork wait4 waitid write writev";

static int limit(int resource, rlim_t most)
{
	return setrlimit(resource, &(struct rlimit){ most, most });
}

static int limit_resources(const struct sandbox *sandbox)
{
	static const char first_to_go[] = "1000";
	cleanup_close int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

	/* The tmpfs counts no holes, and so needs the limit on a file's size as well. */
	return write_fully(score, first_to_go, strlen(first_to_go)) ||
	       limit(RLIMIT_AS, MEMORY_MIB * MIB) || limit(RLIMIT_NPROC, PROCESSES_MAX) ||
	       limit(RLIMIT_NOFILE, OPEN_FILES_MAX) || limit(RLIMIT_CORE, 0) ||
	       limit(RLIMIT_FSIZE, (sandbox->output_mib + 1ULL) * MIB);
}

static int allow_path(int rules, const char *path, uint64_t access)
{
	cleanup_close int fd = open(path, O_PATH | O_CLOEXEC);
	const struct landlock_path_beneath_attr rule = { access, fd };

	return fd < 0 ? -1 :
			syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

static int allow_matches(int rules, const char *pattern, uint64_t access)
{
	glob_t found = { 0 };
	int result = 0;

	glob(pattern, GLOB_BRACE | GLOB_NOSORT, NULL, &found);
	for (size_t i = 0; !result && i < found.gl_pathc; i++)
		result = allow_path(rules, found.gl_pathv[i], access);
	globfree(&found);
	return result;
}

static int limit_files(const char *program)
{
	const struct landlock_ruleset_attr handled = { .handled_access_fs = ALL_ACCESS };
	cleanup_close int rules =
		syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	if (rules < 0 || allow_path(rules, program, RUN))
		return -1;
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		if (allow_matches(rules, paths[i].pattern, paths[i].access))
			return -1;
	return syscall(SYS_landlock_restrict_self, rules, 0);
}

/* Leaving root takes the capabilities too, unless our caller has set securebits. */
static int become(uid_t user)
{
	return prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0) || setgroups(0, NULL) ||
	       setresgid(user, user, user) || setresuid(user, user, user);
}

/* These two errors are the ones after which libraries try another way. */
static int limit_calls(void)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
	char names[sizeof(calls)], *rest = memcpy(names, calls, sizeof(calls));
	int result = filter ? 0 : -ENOMEM;

	while (!result && rest)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW,
					  seccomp_syscall_resolve_name(strsep(&rest, " ")), 0);
	if (!result)
		result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOTTY), SCMP_SYS(ioctl), 0);
	if (!result)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
					  SCMP_A0(SCMP_CMP_MASKED_EQ, NEW_NAMESPACES, 0));
	if (!result)
		result = seccomp_load(filter);
	seccomp_release(filter);
	errno = -result;
	return result;
}

int confine(const struct sandbox *sandbox, struct chaos_error *error)
{
	if (chdir("/") || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || limit_resources(sandbox))
		return error_errno(error, "cannot set its limits");
	if (limit_files(*sandbox->arguments))
		return error_errno(error, "cannot confine it with Landlock, of Linux 6.2 or later");
	if (become(sandbox->user))
		return error_errno(error, "cannot give it a user of its own");
	return limit_calls() ? error_errno(error, "cannot filter its system calls") : 0;
}
