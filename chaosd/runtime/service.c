// SPDX-License-Identifier: BSD-2-Clause
#include "service.h"

#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "process.h"

#define EXIT_USAGE 2

void service_fail(const struct chaos_error *error)
{
	log_line(LOG_ERR, "%s", error->message);
	exit(EXIT_FAILURE);
}

void log_lost_output(const char *guest, int cause)
{
	errno = cause;
	service_log("%s: losing console output: cannot write its log: %m", guest);
}

static _Noreturn void refuse(const char *argument)
{
	log_line(LOG_ERR, "bad argument \"%s\" (see --help)", argument);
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
		{ "reload", no_argument, NULL, 'R' },
		{ "check", no_argument, NULL, 'C' },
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
		case 'R':
			if (!service->usual_config)
				refuse("--reload");
			service->only_reload = true;
			break;
		case 'C':
			if (!service->usual_config)
				refuse("--check");
			service->only_check = true;
			break;
		case 'h':
			printf("usage: %s [OPTION...]\n\n%s\n"
			       "It stays in the foreground, logs to standard error, reloads on SIGHUP and stops\n"
			       "on SIGTERM.\n\n"
			       "  --ready-fd FD   once serving, write READY=1 to FD and close it\n",
			       program_invocation_short_name, purpose);
			if (service->usual_config)
				printf("  --config FILE   read FILE rather than %s\n"
				       "  --check         say whether that file is right, and exit\n"
				       "  --reload        have the running daemon read its file again, and exit\n",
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

static int on_hangup(UNUSED sd_event_source *source, UNUSED const struct signalfd_siginfo *signal,
		     void *context)
{
	const struct service *service = context;

	sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%jd", (intmax_t)monotonic_ns() / 1000);
	if (service->reload)
		service->reload(service->context);
	sd_notify(0, "READY=1");
	return 0;
}

void service_start(struct service *service, int argc, char **argv, const char *purpose)
{
	struct chaos_error error;

	parse_arguments(service, argc, argv, purpose);
	umask(0077);
	signals_hold();
	service->loop = event_loop_open_main(on_hangup, service, &error);
	if (!service->loop)
		service_fail(&error);
}

void service_run(struct service *service)
{
	service_ready(service);
	sd_event_loop(service->loop);
	service_stopping(service);
}

void service_stopping(struct service *service)
{
	sd_notify(0, "STOPPING=1");
	service->loop = sd_event_unref(service->loop);
}

void service_ready(struct service *service)
{
	if (service->ready_fd >= 0)
		dprintf(service->ready_fd, "READY=1\n");
	close_fd(&service->ready_fd);
	sd_notify(0, "READY=1");
}
