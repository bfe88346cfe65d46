// SPDX-License-Identifier: BSD-2-Clause
/* Running dnsmasq for one guest, in namespaces of its own and under a system call filter. */
#include <fcntl.h>
#include <grp.h>
#include <netinet/ether.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netd.h"
#include "netlink.h"
#include "sandbox.h"

#define FILES_MAX 64
#define MEMORY_MAX (256 * MIB)
#define LABEL_MAX 63
#define LABEL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

#define CALL(name) { .number = SCMP_SYS(name) }
#define CALL_IF(name, ...)          \
	{                           \
		SCMP_SYS(name),     \
		{                   \
			__VA_ARGS__ \
		}                   \
	}

/* In the namespaces it is root, which is nobody outside them. */
static const char common_settings[] = "user=root\ngroup=root\nlog-facility=-\nport=0\nno-hosts\n"
				      "no-resolv\nno-ping\nleasefile-ro\ndhcp-authoritative\n"
				      "dhcp-broadcast\ndhcp-ignore-clid\ndhcp-ignore-names\n"
				      "quiet-dhcp\nquiet-dhcp6\n";

static int filter_calls(void)
{
	static const struct allowed_call calls[] = {
		CALL(access),
		CALL(alarm),
		CALL(arch_prctl),
		CALL(bind),
		CALL(capget),
		CALL(capset),
		CALL(clock_nanosleep),
		CALL(dup),
		CALL(execve),
		CALL(fcntl),
		CALL(fstat),
		CALL(futex),
		CALL(getdents64),
		CALL(geteuid),
		CALL(getpid),
		CALL(getsockname),
		CALL(getsockopt),
		CALL(gettimeofday),
		CALL(getuid),
		CALL(ioctl),
		CALL(lseek),
		CALL(mmap),
		CALL(mprotect),
		CALL(newfstatat),
		CALL(pipe2),
		CALL(poll),
		CALL(pread64),
		CALL(prlimit64),
		CALL(rt_sigaction),
		CALL(rt_sigreturn),
		CALL(set_tid_address),
		CALL(setsockopt),
		CALL(time),
		CALL(umask),
		CALL(uname),
		CALL(writev),
		CALL_IF(openat, 2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY),
		CALL_IF(socket, 0, SCMP_CMP_EQ, AF_INET, 0),
		CALL_IF(socket, 0, SCMP_CMP_EQ, AF_INET6, 0),
		CALL_IF(socket, 0, SCMP_CMP_EQ, AF_NETLINK, 0),
	};

	return sandbox_filter(calls, COUNT_OF(calls));
}

/* Its settings come once the namespaces are ready. */
static int become_dnsmasq(pid_t parent, int settings, int output)
{
	sigset_t none;

	sigemptyset(&none);
	if (dup2(settings, STDIN_FILENO) < 0 || dup2(output, STDOUT_FILENO) < 0 ||
	    dup2(output, STDERR_FILENO) < 0 || close_range(3, ~0U, 0) ||
	    poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, -1) < 0 || setgroups(0, NULL) ||
	    setresgid(0, 0, 0) || setresuid(0, 0, 0) || prctl(PR_SET_PDEATHSIG, SIGKILL) ||
	    sigprocmask(SIG_SETMASK, &none, NULL) ||
	    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ FILES_MAX, FILES_MAX }) ||
	    setrlimit(RLIMIT_AS, &(struct rlimit){ MEMORY_MAX, MEMORY_MAX }))
		return report("cannot give up root: %m");
	if (getppid() != parent || filter_calls())
		return -1;
	execle(NETWORK_DHCP_SERVER, "dnsmasq", "--no-daemon", "--conf-file=-", NULL,
	       (char *[]){ NULL });
	return report("cannot run " NETWORK_DHCP_SERVER " (is dnsmasq-base installed?): %m");
}

/* Up to the name's first dot, if that can be a host's name. */
static void write_name(FILE *settings, const struct member *member)
{
	cleanup_config struct chaos_config *holder = directory_find_holder(&member->address);
	const char *name = holder ? holder->name : "";
	int length = strcspn(name, ".");

	if (length && length <= LABEL_MAX && (int)strspn(name, LABEL_CHARACTERS) == length)
		fprintf(settings, "dhcp-option=12,\"%.*s\"\n", length, name);
}

static void write_mtu(FILE *settings, const struct member *member)
{
	struct ifreq request;
	char name[IFNAMSIZ];

	if (if_indextoname(member->index, name) && !netlink_ioctl(name, SIOCGIFMTU, &request))
		fprintf(settings, "dhcp-option=option:mtu,%d\n", request.ifr_mtu);
}

/* An address is its vif's for life, so no lease needs renewing. */
static void write_settings(FILE *settings, const struct member *member)
{
	struct prefix gateway = prefix_nth(&member->address, NETWORK_GATEWAY);
	struct prefix gateway6 = prefix_nth(&member->address6, NETWORK_GATEWAY);
	struct short_text router = prefix_address(&gateway), router6 = prefix_address(&gateway6);
	struct short_text domain = short_text("%s" DOMAIN_SUFFIX, member->network);
	const uint8_t *mac = member->mac;

	fputs(common_settings, settings);
	write_name(settings, member);
	write_mtu(settings, member);
	fprintf(settings, "dhcp-range=%s,static,infinite\n", router.text);
	fprintf(settings, "dhcp-option=option:dns-server,%s\n", router.text);
	fprintf(settings, "dhcp-option=option:domain-name,%s\n", domain.text);
	fprintf(settings, "dhcp-option=option:domain-search,%s\n", domain.text);
	fprintf(settings, "dhcp-host=%02x:%02x:%02x:%02x:%02x:%02x,%s", mac[0], mac[1], mac[2],
		mac[3], mac[4], mac[5], prefix_address(&member->address).text);
	if (member->address6.family) {
		fprintf(settings, ",[%s]\n", prefix_address(&member->address6).text);
		fprintf(settings, "dhcp-range=%s,static,64,infinite\n", router6.text);
		fprintf(settings, "dhcp-option=option6:dns-server,[%s]\n", router6.text);
		fprintf(settings, "dhcp-option=option6:domain-search,%s", domain.text);
	}
	fputc('\n', settings);
}

/* After a failure, both stay as they were. */
static void open_pipe(int *out, int *in)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return;
	*out = ends[0];
	*in = ends[1];
}

int dnsmasq_start(struct dnsmasq *dnsmasq, const struct member *member, struct chaos_error *error)
{
	cleanup_close int its_input = -1, its_output = -1, input = -1;
	cleanup_stdio FILE *settings = NULL;
	pid_t parent = getpid();

	*dnsmasq = (struct dnsmasq){ .output = -1, .sockets = { -1, -1 } };
	open_pipe(&its_input, &input);
	open_pipe(&dnsmasq->output, &its_output);
	if (input < 0 || its_output < 0)
		return error_errno(error, "cannot make a pipe");
	dnsmasq->pid = syscall(SYS_clone, CLONE_NEWUSER | CLONE_NEWNET | SIGCHLD, 0, 0, 0, 0);
	if (dnsmasq->pid < 0)
		return error_errno(error, "cannot make a user and a network namespace");
	if (!dnsmasq->pid)
		_exit(-become_dnsmasq(parent, its_input, its_output));
	if (!namespace_prepare(dnsmasq, member, error)) {
		settings = fdopen(input, "w");
		if (!settings)
			error_no_memory(error);
	}
	if (!settings) {
		dnsmasq_stop(dnsmasq);
		return -1;
	}
	take_fd(&input);
	write_settings(settings, member);
	return 0;
}

void dnsmasq_stop(struct dnsmasq *dnsmasq)
{
	if (dnsmasq->pid > 0 && !kill(dnsmasq->pid, SIGKILL))
		waitpid(dnsmasq->pid, NULL, 0);
	dnsmasq->pid = 0;
	close_fd(&dnsmasq->output);
	close_fd(&dnsmasq->sockets[0]);
	close_fd(&dnsmasq->sockets[1]);
}
