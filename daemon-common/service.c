// SPDX-License-Identifier: BSD-2-Clause
#include "service.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/system.h"
#include "base/text.h"

#define EXIT_USAGE 2
#define LINE_SIZE 2048

void service_log(const char *format, ...)
{
	char raw[LINE_SIZE], line[LINE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(raw, sizeof(raw), format, arguments);
	va_end(arguments);
	text_escape(line, sizeof(line), raw);
	fprintf(stderr, "%s: %s\n", program_invocation_short_name, line);
}

void service_fail(const struct chaos_error *error)
{
	service_log("%s", error->message);
	exit(EXIT_FAILURE);
}

static _Noreturn void refuse(const char *argument)
{
	service_log("bad argument \"%s\" (see --help)", argument);
	exit(EXIT_USAGE);
}

static int parse_descriptor(const char *text)
{
	char *end;
	long fd = strtol(text, &end, 10);

	if (end == text || *end || fd < 0 || fd > INT_MAX || fcntl(fd, F_GETFD) < 0)
		refuse(text);
	return fd;
}

static void parse_arguments(struct service *service, int argc, char **argv, const char *purpose)
{
	static const struct option options[] = {
		{ "ready-fd", required_argument, NULL, 'r' },
		{ "config", required_argument, NULL, 'c' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{ 0 },
	};
	int option;

	service->ready_fd = -1;
	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		switch (option) {
		case 'r':
			service->ready_fd = parse_descriptor(optarg);
			break;
		case 'c':
			if (!service->usual_config)
				refuse("--config");
			service->config = optarg;
			break;
		case 'h':
			printf("usage: %s [OPTION...]\n\n%s\n"
			       "It stays in the foreground, logs to standard error, and stops on SIGTERM.\n\n"
			       "  --ready-fd FD   once serving, write READY=1 to FD and close it\n",
			       program_invocation_short_name, purpose);
			if (service->usual_config)
				printf("  --config FILE   read FILE rather than %s\n",
				       service->usual_config);
			exit(EXIT_SUCCESS);
		case 'V':
			printf("%s %s\n", program_invocation_short_name, CHAOS_VERSION);
			exit(EXIT_SUCCESS);
		default:
			refuse(argv[optind > 1 ? optind - 1 : 1]);
		}
	}
	if (optind < argc)
		refuse(argv[optind]);
}

void service_start(struct service *service, int argc, char **argv, const char *purpose)
{
	struct chaos_error error;
	sigset_t stop;

	parse_arguments(service, argc, argv, purpose);
	umask(0077);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&stop);
	sigaddset(&stop, SIGTERM);
	sigaddset(&stop, SIGINT);
	sigprocmask(SIG_BLOCK, &stop, NULL);
	service->signals = signalfd(-1, &stop, SFD_CLOEXEC);
	if (service->signals < 0) {
		error_errno(&error, "cannot watch for signals");
		service_fail(&error);
	}
}

void service_ready(struct service *service)
{
	if (service->ready_fd >= 0)
		dprintf(service->ready_fd, "READY=1\n");
	close_fd(&service->ready_fd);
}
