// SPDX-License-Identifier: BSD-2-Clause
/* Linked into each program that runs in the lab under a sanitizer. */
#include <sys/resource.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
const char *__asan_default_options(void), *__ubsan_default_options(void),
	*__tsan_default_options(void);
int __real_setrlimit(int resource, const struct rlimit *limit),
	__wrap_setrlimit(int resource, const struct rlimit *limit);
_Noreturn void __real__exit(int status), __wrap__exit(int status);
__attribute__((weak)) void __lsan_do_leak_check(void);

/* The harness looks there after each test. */
#define REPORTS "log_path=/var/log/sanitizer"

/* The tests of Dom0's memory would take a large quarantine for a leak. */
const char *__asan_default_options(void)
{
	return REPORTS ":quarantine_size_mb=1:allocator_may_return_null=1";
}

const char *__ubsan_default_options(void)
{
	return REPORTS;
}

const char *__tsan_default_options(void)
{
	return REPORTS;
}

/* The shadow memory alone is past the PV helper's limit. */
int __wrap_setrlimit(int resource, const struct rlimit *limit)
{
	return resource == RLIMIT_DATA ? 0 : __real_setrlimit(resource, limit);
}

static pid_t first_process;

__attribute__((constructor)) static void note_first_process(void)
{
	first_process = getpid();
}

/* xendevd ends this way, which skips the check. A forked child lacks the threads that hold things.
 */
void __wrap__exit(int status)
{
	if (__lsan_do_leak_check && getpid() == first_process)
		__lsan_do_leak_check();
	__real__exit(status);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
