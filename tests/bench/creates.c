// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: creates [OPTION...] CASE COUNT CONFIG [KEY=VALUE...]
 *
 * Create COUNT guests, one after the other, and print "MEASURE/CASE NUMBER MICROSECONDS":
 *
 *   create     from the command's or the call's start until the guest is ready, or answers
 *   destroy    the command or the call
 *   refill     Dom0's CPU time in the pause after the create
 *   teardown   the same after the destroy
 *   total      with -p 0, all creates, and the wait until the pools are full again
 *
 *   -c TOOL     run "TOOL create" and "TOOL destroy", and do not call libchaos
 *   -b BRIDGE   the guest is daytime: wait for its first TCP answer, on this bridge
 *   -a ADDRESS  with -b, that of guest 0. The others follow, in a /20
 *   -m          the same on a managed network, where asking for the address is part of the time
 *   -k FIRST    keep the guests, and number them from FIRST
 *   -p MS       pause for this long between the steps (50), and then until the pools are full
 *   -s SHELL    fail unless each guest had this enum chaos_shell
 *   -w WORK     start these words with the second guest, and stop once that command has ended
 *               and no domain is dying
 */
#include <arpa/inet.h>
#include <err.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "chaos.h"
#include "timing.h"

#define WORDS_MAX 24
#define READY_MS 60000
#define REFILL_POLL_US 2000

struct run {
	struct chaos_host *host;
	char *tool, *work, *config, **settings;
	const char *label;
	int announcements; /* or -1 */
	struct in_addr first_address;
	long first, pause_ms, shell;
	bool keeps, is_managed;
};

static _Noreturn void die(const struct chaos_error *error)
{
	errx(EXIT_FAILURE, "%s", error->message);
}

static struct chaos_guest *find(const struct run *run, const char *name)
{
	struct chaos_error error;
	struct chaos_guest *guest = chaos_guest_find(run->host, name, &error);

	if (!guest)
		die(&error);
	return guest;
}

static void print(const struct run *run, const char *measure, long number, double us)
{
	printf("%s/%s %ld %.0f\n", measure, run->label, number, us);
}

static double dom0_cpu_us(const struct run *run)
{
	struct chaos_guest *dom0 = find(run, "0");
	double us = (double)chaos_guest_cpu_ns(dom0) / 1000;

	chaos_guest_free(dom0);
	return us;
}

static bool pools_are_full(const struct run *run)
{
	struct chaos_error error;
	struct chaos_pool **pools = chaos_pool_list(run->host, &error);
	bool full = true;

	if (!pools)
		die(&error);
	for (struct chaos_pool **pool = pools; *pool; pool++) {
		if (chaos_pool_failure(*pool))
			errx(EXIT_FAILURE, "%s", chaos_pool_failure(*pool));
		full &= chaos_pool_ready(*pool) == chaos_pool_target(*pool);
	}
	chaos_pool_list_free(pools);
	return full;
}

static void await_pools(const struct run *run)
{
	while (!pools_are_full(run))
		usleep(REFILL_POLL_US);
}

/* Let the work that was put off be done, and print what it took. */
static void settle(const struct run *run, const char *measure, long number)
{
	double before;

	if (!run->pause_ms)
		return;
	before = dom0_cpu_us(run);
	usleep(run->pause_ms * 1000);
	await_pools(run);
	print(run, measure, number, dom0_cpu_us(run) - before);
}

static struct in_addr address_of(const struct chaos_guest *guest)
{
	struct chaos_error error;
	char *words = chaos_guest_addresses(guest, &error);
	struct in_addr address;

	if (!words)
		die(&error);
	words[strcspn(words, " ")] = '\0';
	if (inet_pton(AF_INET, words, &address) != 1)
		errx(EXIT_FAILURE, "the guest has no address");
	free(words);
	return address;
}

/* These two return the microseconds. The library's config is read before the clock starts. */
static double create_by_library(const struct run *run, char **settings, struct in_addr address)
{
	struct chaos_error error;
	struct chaos_config *config =
		chaos_config_load(run->config, (const char *const *)settings, &error);
	char answer[ANSWER_SIZE];
	double start = now_us(), end;
	struct chaos_guest *guest =
		config ? chaos_guest_create(run->host, config, 0, &error) : NULL;

	if (!guest || (run->announcements < 0 && chaos_guest_wait_ready(guest, READY_MS, &error)))
		die(&error);
	if (run->is_managed)
		address = address_of(guest);
	end = run->announcements < 0 ? now_us() :
				       answer_await(run->announcements, address, 0, answer);
	chaos_guest_free(guest);
	chaos_config_free(config);
	return end - start;
}

static double create_by_command(const struct run *run, char **words, struct in_addr address)
{
	char answer[ANSWER_SIZE];
	double start = now_us();
	pid_t command = command_start(words);

	if (run->announcements >= 0)
		return answer_await(run->announcements, address, command, answer) - start;
	command_finish(command);
	return now_us() - start;
}

static void create(const struct run *run, const char *name, long number)
{
	struct in_addr address = { htonl(ntohl(run->first_address.s_addr) + run->keeps * number) };
	char *words[WORDS_MAX] = { run->tool, "create", "-q", run->config }, **settings = words + 4;
	char naming[64], addressing[64], **next = settings;

	snprintf(naming, sizeof(naming), "name=\"%s\"", name);
	snprintf(addressing, sizeof(addressing), "extra=\"ip=%s/20\"", inet_ntoa(address));
	*next++ = naming;
	if (run->announcements >= 0 && !run->is_managed)
		*next++ = addressing;
	for (char **setting = run->settings; *setting && next < words + WORDS_MAX - 1; setting++)
		*next++ = *setting;
	print(run, "create", number,
	      run->tool ? create_by_command(run, words, address) :
			  create_by_library(run, settings, address));
}

static void check_shell(const struct run *run, const char *name)
{
	struct chaos_guest *guest = find(run, name);

	if (chaos_guest_shell(guest) != run->shell)
		errx(EXIT_FAILURE, "%s: %s had shell %d", run->label, name,
		     chaos_guest_shell(guest));
	chaos_guest_free(guest);
}

static void destroy(const struct run *run, char *name, long number)
{
	struct chaos_guest *guest = find(run, name);
	struct chaos_error error;
	double start = now_us();

	if (run->tool)
		command_finish(command_start((char *[]){ run->tool, "destroy", name, NULL }));
	else if (chaos_guest_destroy(guest, &error))
		die(&error);
	print(run, "destroy", number, now_us() - start);
	chaos_guest_free(guest);
}

static pid_t work_start(char *text)
{
	char *words[WORDS_MAX] = { text };

	for (int count = 0; text && count < WORDS_MAX - 1; count++)
		words[count] = strsep(&text, " ");
	return command_start(words);
}

static bool work_is_done(pid_t work)
{
	siginfo_t end = { 0 };
	glob_t dying;

	if (waitid(P_PID, work, &end, WEXITED | WNOHANG | WNOWAIT) || !end.si_pid)
		return false;
	if (glob("/run/chaos/dying/*", 0, NULL, &dying))
		return true;
	globfree(&dying);
	return false;
}

static void read_options(struct run *run, int argc, char **argv)
{
	for (int option; (option = getopt(argc, argv, "+a:b:c:k:mp:s:w:")) != -1;) {
		long number = optarg ? strtol(optarg, NULL, 10) : 0;

		if (option == 'b') {
			run->announcements = announcements_open(optarg);
		} else if (option == 'm') {
			run->announcements = announcements_open(NULL);
			run->is_managed = true;
		} else if (option == 'c') {
			run->tool = optarg;
		} else if (option == 'k') {
			run->keeps = true;
			run->first = number;
		} else if (option == 'p') {
			run->pause_ms = number;
		} else if (option == 's') {
			run->shell = number;
		} else if (option == 'w') {
			run->work = optarg;
		} else if (option != 'a' || inet_pton(AF_INET, optarg, &run->first_address) != 1) {
			errx(2, "bad option");
		}
	}
	if (argc - optind < 3 || (run->tool && run->is_managed))
		errx(2, "usage: creates [OPTION...] CASE COUNT CONFIG [KEY=VALUE...]");
}

int main(int argc, char **argv)
{
	struct run run = { .announcements = -1, .pause_ms = 50, .shell = -1 };
	struct chaos_error error;
	double start;
	pid_t work = 0;
	long count;

	read_options(&run, argc, argv);
	run.label = argv[optind];
	count = strtol(argv[optind + 1], NULL, 10);
	run.config = argv[optind + 2];
	run.settings = argv + optind + 3;
	run.host = chaos_host_open(&error);
	if (!run.host)
		die(&error);

	start = now_us();
	for (long number = run.first; number < run.first + count; number++) {
		char name[32];

		snprintf(name, sizeof(name), "bench-%ld", run.keeps ? number : 0);
		if (run.work && number == run.first + 1)
			work = work_start(run.work);
		create(&run, name, number);
		settle(&run, "refill", number);
		if (run.shell >= 0)
			check_shell(&run, name);
		if (!run.keeps) {
			destroy(&run, name, number);
			settle(&run, "teardown", number);
		}
		if (work && work_is_done(work))
			break;
	}
	command_finish(work);
	if (!run.pause_ms) {
		await_pools(&run);
		print(&run, "total", count, now_us() - start);
	}
	chaos_host_close(run.host);
	return EXIT_SUCCESS;
}
