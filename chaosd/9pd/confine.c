// SPDX-License-Identifier: BSD-2-Clause
/* All that is left to a file server, which its guest may have taken over. */
#include "confine.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "internal.h"
#include "sandbox.h"

#define SPARE_FILES 64

/* Not CAP_MKNOD, CAP_SETFCAP or CAP_FSETID, without which a write clears setuid and setgid. */
#define CAPABILITIES                                                                  \
	(1 << CAP_CHOWN | 1 << CAP_DAC_OVERRIDE | 1 << CAP_FOWNER | 1 << CAP_SETUID | \
	 1 << CAP_SETGID)

#define ANY(name) { .number = SCMP_SYS(name) }
#define IOCTLS(letter) { SCMP_SYS(ioctl), { 1, SCMP_CMP_MASKED_EQ, 0xff00, (letter) << 8 } }

static const struct allowed_call calls[] = {
	ANY(chmod),	 ANY(fchownat),	  ANY(fcntl),	    ANY(fdatasync), ANY(fstat),
	ANY(fstatfs),	 ANY(fsync),	  ANY(getdents64),  ANY(getxattr),  ANY(linkat),
	ANY(listxattr),	 ANY(lseek),	  ANY(madvise),	    ANY(mkdirat),   ANY(mknodat),
	ANY(newfstatat), ANY(openat),	  ANY(openat2),	    ANY(poll),	    ANY(pread64),
	ANY(pwrite64),	 ANY(readlinkat), ANY(removexattr), ANY(renameat),  ANY(restart_syscall),
	ANY(setfsgid),	 ANY(setfsuid),	  ANY(setxattr),    ANY(symlinkat), ANY(truncate),
	ANY(unlinkat),	 ANY(utimensat),  IOCTLS('n'), /* conduits */
	IOCTLS('G'), /* grants */
	IOCTLS('E'), /* event channels */
};

/* With a lower hard limit that cannot be raised, the guest just gets EMFILE sooner. */
static void limit_resources(void)
{
	const rlim_t most = FIDS_MAX + LOCKS_MAX + SPARE_FILES;
	struct rlimit files = { most, most };

	if (setrlimit(RLIMIT_NOFILE, &files) && !getrlimit(RLIMIT_NOFILE, &files))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
}

static int limit_capabilities(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {
		{ .effective = CAPABILITIES, .permitted = CAPABILITIES },
	};

	return setgroups(0, NULL) || prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) ||
	       syscall(SYS_capset, &header, sets);
}

int confine(struct chaos_error *error)
{
	/* The guest has applied its own. */
	umask(0);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	limit_resources();
	if (limit_capabilities())
		return error_errno(error, "cannot limit its server's capabilities");
	if (sandbox_filter(calls, COUNT_OF(calls)))
		return error_errno(error, "cannot filter its server's system calls");
	return 0;
}
