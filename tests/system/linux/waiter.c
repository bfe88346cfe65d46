// SPDX-License-Identifier: BSD-2-Clause
/*
 * Runs in a Linux guest. It waits in calls that fail with EINTR after a signal, and prints any that
 * returns. It also leaves unread what comes to port 24, until SIGUSR1 makes it print what each of
 * its sockets has.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sem.h>
#include <unistd.h>

#define PORT 24

static int checked(int fd)
{
	if (fd < 0)
		err(1, "cannot get a socket");
	return fd;
}

static int in_epoll(void)
{
	return epoll_wait(epoll_create1(0), &(struct epoll_event){ 0 }, 1, -1);
}

static int in_recv(void)
{
	const struct timeval hour = { .tv_sec = 3600 };
	int fd = checked(socket(AF_INET, SOCK_DGRAM, 0));

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &hour, sizeof(hour));
	return (int)recv(fd, &(char){ 0 }, 1, 0);
}

static int in_semop(void)
{
	return semop(semget(IPC_PRIVATE, 1, 0600), &(struct sembuf){ .sem_op = -1 }, 1);
}

static void start_waiting(const char *name, int (*wait)(void))
{
	if (fork())
		return;
	wait();
	err(1, "%s returned", name);
}

static struct sockaddr_in address_of(const char *host, uint16_t port)
{
	return (struct sockaddr_in){ AF_INET, htons(port), .sin_addr.s_addr = inet_addr(host) };
}

static int bound(int type, const char *host)
{
	struct sockaddr_in address = address_of(host, PORT);
	int fd = checked(socket(AF_INET, type, 0)), yes = 1;

	if (setsockopt(fd, SOL_SOCKET, SO_REUSEPORT, &yes, sizeof(yes)) ||
	    bind(fd, (struct sockaddr *)&address, sizeof(address)) ||
	    (type == SOCK_STREAM && listen(fd, 4)))
		err(1, "cannot bind");
	return fd;
}

static int connected(int type, const char *host)
{
	struct sockaddr_in address = address_of(host, PORT);
	int fd = checked(socket(AF_INET, type, 0));

	if (connect(fd, (struct sockaddr *)&address, sizeof(address)))
		err(1, "cannot connect");
	return fd;
}

static void show(const char *name, int fd)
{
	char text[64] = "";

	if (recv(fd, text, sizeof(text) - 1, MSG_DONTWAIT) < 0)
		dprintf(STDOUT_FILENO, "%s: %s\n", name, strerrorname_np(errno));
	else
		dprintf(STDOUT_FILENO, "%s: %s\n", name, text);
}

int main(void)
{
	int datagrams, talking, listener, local, accepted;
	sigset_t signals;

	start_waiting("epoll_wait", in_epoll);
	start_waiting("recv", in_recv);
	start_waiting("semop", in_semop);
	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	datagrams = bound(SOCK_DGRAM, "0.0.0.0");
	talking = connected(SOCK_DGRAM, "198.18.0.1");
	listener = bound(SOCK_STREAM, "0.0.0.0");
	dprintf(connected(SOCK_STREAM, "127.0.0.1"), "local");
	local = checked(accept(listener, NULL, NULL));
	dprintf(STDOUT_FILENO, "listening\n");
	accepted = checked(accept(listener, NULL, NULL));
	if (sigwaitinfo(&signals, NULL) < 0)
		err(1, "sigwaitinfo returned");

	show("loopback", local);
	show("accepted", accepted);
	show("backlog", checked(accept(listener, NULL, NULL)));
	show("datagram", datagrams);
	show("connected datagram", talking);
	return 0;
}
