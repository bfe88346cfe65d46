// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: post-steadily PORT COUNT MICROSECONDS ROUNDS
 *
 * Send chaos-compute COUNT programs at that interval, each of which counts to ROUNDS. For each,
 * print "served" or "refused", its number, and the microseconds from when it was due. Print "took"
 * last.
 */
#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "pace.h"

struct job {
	long number;
	double due_us;
	int fd;
	size_t size;
	char reply[1024];
};

static struct sockaddr_in service = { .sin_family = AF_INET };
static char *program, *output;
static struct job *jobs;
static int waits;
static long finished;

static void send_next(long number, double due_us)
{
	struct job *job = &jobs[number];
	int fd = socket(AF_INET, SOCK_STREAM, 0);

	if (fd < 0 || connect(fd, &service, sizeof(service)) ||
	    dprintf(fd, "POST /run HTTP/1.1\r\nHost: lab\r\nContent-Length: %zu\r\n\r\n%s",
		    strlen(program), program) < 0 ||
	    epoll_ctl(waits, EPOLL_CTL_ADD, fd, &(struct epoll_event){ EPOLLIN, { job } }))
		err(EXIT_FAILURE, "cannot send a request");
	*job = (struct job){ number, due_us, fd, 0, "" };
}

static void finish(struct job *job)
{
	bool is_refused = strstr(job->reply, "HTTP/1.1 503");

	if (!is_refused && !strstr(job->reply, output))
		errx(EXIT_FAILURE, "a wrong reply: %s", job->reply);
	printf("%s %ld %.0f\n", is_refused ? "refused" : "served", job->number,
	       now_us() - job->due_us);
	finished++;
	close(job->fd);
}

static bool receive(void)
{
	struct epoll_event event;
	struct job *job;
	ssize_t size;

	if (epoll_wait(waits, &event, 1, 0) < 1)
		return false;
	job = event.data.ptr;
	size = read(job->fd, job->reply + job->size, sizeof(job->reply) - 1 - job->size);
	if (size <= 0)
		errx(EXIT_FAILURE, "a reply was cut short");
	job->size += size;
	if (strstr(job->reply, "}\n"))
		finish(job);
	return true;
}

int main(int argc, char **argv)
{
	long count;
	double us;

	if (argc != 5)
		errx(2, "usage: post-steadily PORT COUNT MICROSECONDS ROUNDS");
	service.sin_port = htons(strtol(argv[1], NULL, 10));
	service.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	count = strtol(argv[2], NULL, 10);
	waits = epoll_create1(0);
	jobs = calloc(count, sizeof(*jobs));
	if (!jobs ||
	    asprintf(&program, "n = 0\nfor _ in range(%s):\n n += 1\nprint(n)", argv[4]) < 0 ||
	    asprintf(&output, "\"output\": \"%s\\n\"", argv[4]) < 0)
		err(EXIT_FAILURE, "cannot make the program");
	us = pace_run(
		&(struct pace){ count, strtod(argv[3], NULL), 5e6, waits, send_next, receive });
	if (finished < count)
		errx(EXIT_FAILURE, "%ld requests got no reply", count - finished);
	printf("took %ld %.0f\n", count, us);
	return EXIT_SUCCESS;
}
