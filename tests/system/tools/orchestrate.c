// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: orchestrate SCENE ARGUMENT
 *
 * Use libchaos as a program with one poll() loop does. Each scene checks its own results.
 */
#include <ctype.h>
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "chaos.h"

#define PATIENCE_MS 60000
#define check(condition) \
	((condition) ? (void)0 : errx(1, "line %d: %s (%s)", __LINE__, #condition, error.message))

static struct chaos_error error;
static struct chaos_host *host;
static struct chaos_config *config;
static const char *argument;

static int is_readable(int fd, int timeout_ms)
{
	return poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, timeout_ms) == 1;
}

/* Returns the job's error code, or 0. */
static int await(struct chaos_job *job, struct chaos_guest **guest)
{
	int failed;

	check(job && is_readable(chaos_job_fd(job), PATIENCE_MS));
	failed = chaos_job_finish(job, guest, &error);
	chaos_job_free(job);
	return failed ? error.code : 0;
}

static void cancel(struct chaos_job *job)
{
	check(job && !is_readable(chaos_job_fd(job), 0));
	chaos_job_cancel(job);
	check(await(job, NULL) == CHAOS_ERROR_CANCELLED);
}

static struct chaos_guest *start(void)
{
	struct chaos_guest *guest;

	check(!await(chaos_job_create(host, config, 0, &error), &guest) && guest);
	check(!await(chaos_job_wait_ready(guest, -1, &error), NULL));
	return guest;
}

static void finds_again(const struct chaos_guest *guest)
{
	struct chaos_guest *found, *now;
	char uuid[40] = "";

	for (int i = 0; chaos_guest_uuid(guest)[i]; i++)
		uuid[i] = toupper(chaos_guest_uuid(guest)[i]);
	found = chaos_guest_find_uuid(host, uuid, &error);
	check(found && chaos_guest_id(found) == chaos_guest_id(guest));
	check(!chaos_guest_find_uuid(host, "../names/x", &error) &&
	      error.code == CHAOS_ERROR_NOT_FOUND);
	check(!chaos_guest_rename(guest, "renamed", &error));
	now = chaos_guest_refresh(guest, &error);
	check(now && !strcmp(chaos_guest_name(now), "renamed"));
	chaos_guest_free(now);
	chaos_guest_free(found);
}

static void life(void)
{
	struct chaos_guest *guest = start(), *restored;
	struct chaos_job *job;
	uint64_t done, total;

	check(!strcmp(chaos_version(), CHAOS_VERSION));
	check(await(chaos_job_create(host, config, 0, &error), NULL) == CHAOS_ERROR_EXISTS);
	finds_again(guest);
	check(await(chaos_job_wait_ended(guest, 10, &error), NULL) == CHAOS_ERROR_TIMEOUT);
	cancel(chaos_job_wait_ended(guest, -1, &error));

	/* The job keeps to the folder that it began in. */
	job = chaos_job_save(guest, "saved", 0, -1, &error);
	check(job && !chdir("..") && is_readable(chaos_job_fd(job), PATIENCE_MS));
	chaos_job_progress(job, &done, &total);
	check(total && done == total && !await(job, NULL) && !chdir(getenv("PWD") ?: ""));
	check(!await(chaos_job_restore(host, "saved", NULL, 0, &error), &restored));
	/* It has the UUID, and is another guest. */
	check(!strcmp(chaos_guest_uuid(restored), chaos_guest_uuid(guest)));
	check(!chaos_guest_refresh(guest, &error) && error.code == CHAOS_ERROR_NOT_FOUND);
	job = chaos_job_wait_ended(restored, -1, &error);
	check(!chaos_guest_destroy(restored, &error) && !await(job, NULL));
	chaos_guest_free(restored);
	chaos_guest_free(guest);
}

static void cancel_transfers(void)
{
	struct chaos_guest *guest = start();
	int silent[2];

	check(!socketpair(AF_UNIX, SOCK_STREAM, 0, silent));
	cancel(chaos_job_migrate(guest, "nowhere", silent[0], 0, -1, &error));
	check(!chaos_guest_save(guest, "saved", 0, -1, NULL, NULL, &error));
	cancel(chaos_job_pool_add(host, config, 100, &error));
	chaos_guest_free(guest);
}

/* Over TLS, after one try that is refused. */
static void migrate(void)
{
	struct chaos_guest *guest =
		chaos_guest_find(host, chaos_config_get_string(config, "name", 0), &error);
	uint64_t done = 0, total = 0;
	struct chaos_job *job;

	check(guest);
	check(await(chaos_job_migrate(guest, "peer:1", -1, 0, -1, &error), NULL) ==
	      CHAOS_ERROR_UNAVAILABLE);
	job = chaos_job_migrate(guest, "peer", -1, 0, -1, &error);
	check(job && is_readable(chaos_job_fd(job), PATIENCE_MS));
	chaos_job_progress(job, &done, &total);
	check(!await(job, NULL) && done && done <= total);
	check(!chaos_guest_refresh(guest, &error) && error.code == CHAOS_ERROR_NOT_FOUND);
	chaos_guest_free(guest);
}

static void create_from(struct chaos_settings *settings, const char *name, const char *label)
{
	struct chaos_config *made;
	struct chaos_guest *guest = NULL;

	check(!chaos_settings_set(settings, "name", name, &error));
	check(!chaos_settings_add(settings, "labels", label, &error));
	made = chaos_config_new(settings, &error);
	check(made && !await(chaos_job_create(host, made, 0, &error), &guest));
	chaos_guest_free(guest);
	chaos_config_free(made);
	chaos_settings_free(settings);
}

/* Start "first" from the config's text, and "second" from a copy that outlives those settings. */
static void twins(void)
{
	char *text = chaos_config_format(config, &error);
	struct chaos_settings *first = text ? chaos_settings_parse(text, "text", &error) : NULL;
	struct chaos_settings *second;

	check(first && !chaos_settings_add(first, "labels", "both=a\", \"b=c", &error));
	check(chaos_settings_add(first, "vif", "bridge=a", &error) &&
	      error.code == CHAOS_ERROR_INVALID);
	check(!chaos_settings_parse("name = [", "text", &error) && strstr(error.message, "text:1"));
	second = chaos_settings_copy(first, &error);
	check(second);
	create_from(first, "first", "one=1");
	create_from(second, "second", "two=2");
	free(text);
}

static void cancel_create(void)
{
	cancel(chaos_job_create(host, config, 0, &error));
}

static void images(void)
{
	check(!await(chaos_job_bake(host, config, "first", -1, &error), NULL));
	check(!await(chaos_job_export(host, "first", "export", -1, &error), NULL));
	check(!await(chaos_job_import(host, "second", "export", -1, &error), NULL));
}

/* Print the log until the guest ends, and "idle" on standard error whenever there is no more. */
static void follow(void)
{
	struct chaos_log *log = chaos_log_open(host, argument, CHAOS_LOG_POLL, &error);
	char bytes[64];
	ssize_t count;

	do {
		check(log && is_readable(chaos_log_fd(log), PATIENCE_MS));
		while ((count = chaos_log_read(log, bytes, sizeof(bytes), &error)) > 0)
			check(write(STDOUT_FILENO, bytes, count) == count);
		check(!count ||
		      (error.code == CHAOS_ERROR_TIMEOUT && fputs("idle\n", stderr) >= 0));
	} while (count);
	chaos_log_close(log);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenes[] = { { "life", life },
		       { "cancel-transfers", cancel_transfers },
		       { "cancel-create", cancel_create },
		       { "images", images },
		       { "migrate", migrate },
		       { "twins", twins },
		       { "follow", follow } };

	for (size_t i = 0; argc == 3 && i < sizeof(scenes) / sizeof(*scenes); i++) {
		if (strcmp(argv[1], scenes[i].name) != 0)
			continue;
		argument = argv[2];
		host = chaos_host_open(&error);
		config = chaos_config_load(argument, NULL, &error);
		check(host && (config || scenes[i].play == follow));
		scenes[i].play();
		chaos_config_free(config);
		chaos_host_close(host);
		return EXIT_SUCCESS;
	}
	errx(2, "bad arguments");
}
