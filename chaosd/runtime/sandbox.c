// SPDX-License-Identifier: BSD-2-Clause
#include "sandbox.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/system.h"
#include "log.h"

static const int allowed[] = {
	SCMP_SYS(accept4),	   SCMP_SYS(brk),	SCMP_SYS(clock_gettime),
	SCMP_SYS(close),	   SCMP_SYS(epoll_ctl), SCMP_SYS(epoll_wait),
	SCMP_SYS(exit_group),	   SCMP_SYS(getrandom), SCMP_SYS(gettid),
	SCMP_SYS(munmap),	   SCMP_SYS(read),	SCMP_SYS(recvfrom),
	SCMP_SYS(recvmsg),	   SCMP_SYS(sendmsg),	SCMP_SYS(sendto),
	SCMP_SYS(timerfd_settime), SCMP_SYS(write),
};

int sandbox_filter(const struct allowed_call *more, size_t count)
{
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	int result = filter ? 0 : -ENOMEM;

	for (size_t i = 0; i < COUNT_OF(allowed) && !result; i++)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, allowed[i], 0);
	for (size_t i = 0; i < count && !result; i++)
		result = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, more[i].number,
						!!more[i].only.op, &more[i].only);
	if (!result)
		result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(mmap), 1,
					  SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
	if (!result)
		result = seccomp_load(filter);
	seccomp_release(filter);
	errno = -result;
	return result ? report("cannot filter system calls: %m") : 0;
}

int sandbox_become(const char *name)
{
	const struct passwd *user = getpwnam(name);

	if (!user || !user->pw_uid)
		return report("reading packets takes a user other than root, not \"%s\"", name);
	if (setgroups(0, NULL) || setgid(user->pw_gid) || setuid(user->pw_uid) ||
	    prctl(PR_SET_DUMPABLE, 0))
		return report("cannot become \"%s\": %m", name);
	return 0;
}
