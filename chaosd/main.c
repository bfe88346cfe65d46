// SPDX-License-Identifier: BSD-2-Clause
/* chaosd: the shell pool, console logs, what happens when a guest ends, and migrations. */
#include <malloc.h>

#include "metrics.h"
#include "migration/migrations.h"
#include "process.h"

static void adopt(const char *name, void *daemon)
{
	guests_announced(daemon, FOLDER_NAMES, name);
}

static void resume_restart(const char *token, UNUSED void *context)
{
	reaper_submit(token, CHAOS_STORE_FOREIGN);
}

/* Otherwise glibc raises these limits, and each thread keeps room for a decompressed kernel. */
static void give_large_blocks_back(void)
{
	mallopt(M_MMAP_THRESHOLD, MIB);
	mallopt(M_TRIM_THRESHOLD, 2 * MIB);
}

/* Guests matter more than figures, so a file that cannot be written stops nothing. */
static int start_metrics(struct chaosd *daemon, struct chaos_error *error)
{
	cleanup_setup struct setup *setup = setup_hold();

	if (metrics_start(daemon->host, error))
		return -1;
	if (metrics_set_file(setup->conf.metrics_file, error))
		service_log("%s", error->message);
	return 0;
}

/* The two locks stay with the process until it exits. */
static int start(struct chaosd *daemon, struct chaos_error *error)
{
	raise_file_limit(); /* A worker may hold a descriptor for each of a guest's disks. */
	give_large_blocks_back();
	daemon->host = chaos_host_open(error);
	if (!daemon->host || !store_choose(daemon->host, CONFIG_STORE_AUTO, true, error) ||
	    daemon_claim(daemon->host->run, "chaosd", error) < 0)
		return -1;
	daemon->host->pv_restore_apart = pv_helper_run;
	foreign_watch(daemon->host);
	if (reap_claim_shells(daemon->host, true) < 0)
		return error_errno(error, "cannot lock %s/%s", RUN_FOLDER, FOLDER_SHELLS);

	spool_sweep(daemon->host->run);

	if (release_start(daemon->host, error) || templates_start_sweeping(daemon->host, error))
		return -1;
	daemon->pools = pools_start(daemon->host, error);
	if (!daemon->pools || notices_open(daemon, error) || consoles_start(daemon->host, error) ||
	    mirror_start(daemon->host, error) || reaper_start(daemon, error) ||
	    xenstore_notices_start(daemon, error) || migrations_start(daemon, error) ||
	    start_metrics(daemon, error) || server_start(daemon, error))
		return -1;
	/* Only now, so that a guest which another process is creating is found or announced. */
	if (folder_visit(daemon->host->run, FOLDER_NAMES, adopt, daemon) ||
	    folder_visit(daemon->host->run, FOLDER_RESTARTING, resume_restart, NULL))
		return error_errno(error, "cannot list the guests");
	consoles_take_duty();
	return 0;
}

/* Unlike a signal, this tells the caller how it went. */
static int ask_to_reload(void)
{
	cleanup_call struct call call = { 0 };
	struct chaos_error error;

	if (client_call(&call, REQUEST_RELOAD, NULL, NULL, &error) != CLIENT_DONE)
		service_fail(&error);
	return EXIT_SUCCESS;
}

static int check_settings(const char *path)
{
	struct chaos_error error;

	if (setup_open(path, &error))
		service_fail(&error);
	setup_close();
	log_line(LOG_INFO, "%s has no mistake", path ?: CONF_PATH);
	return EXIT_SUCCESS;
}

static void reload(void *daemon)
{
	struct chaos_error error;

	if (setup_reload(daemon, &error))
		log_line(LOG_ERR, "%s", error.message);
}

/* A notice comes while a client waits for its guest, so it is spared a turn of the event loop. */
static void serve(struct chaosd *daemon, struct service *service)
{
	service_ready(service);
	while (sd_event_get_state(service->loop) != SD_EVENT_FINISHED) {
		notices_serve(daemon, sd_event_get_fd(service->loop));
		while (sd_event_run(service->loop, 0) > 0)
			continue;
	}
	service_stopping(service);
}

int main(int argc, char **argv)
{
	struct chaosd daemon = { 0 };
	struct chaos_error error;
	struct service service = { .usual_config = CONF_PATH,
				   .reload = reload,
				   .context = &daemon };

	if (argc == 2 && !strcmp(argv[1], PV_HELPER_ARGUMENT))
		return pv_helper_main();
	if (argc == 2 && !strcmp(argv[1], SCRIPT_ARGUMENT))
		return script_main();
	service_start(
		&service, argc, argv,
		"Keeps the pool of shells, logs consoles, reaps ended guests, and takes migrations.");
	if (service.only_check)
		return check_settings(service.config);
	if (service.only_reload)
		return ask_to_reload();
	if (setup_open(service.config, &error) || start(&daemon, &error))
		service_fail(&error);
	serve(&daemon, &service);

	/* Guests run on. Shells cannot outlive the process that built them. */
	pools_interrupt(daemon.pools);
	migrations_interrupt(daemon.migrations);
	server_stop();
	migrations_stop(daemon.migrations);
	xenstore_notices_stop();
	reaper_stop();
	templates_stop_sweeping();
	metrics_stop();
	mirror_stop();
	guests_close();
	consoles_stop();
	xenstore_notices_close();
	close_fd(&daemon.notices);
	pools_stop(daemon.pools);
	templates_expire(daemon.host, 0);
	release_stop();
	chaos_host_close(daemon.host);
	setup_close();
	return EXIT_SUCCESS;
}
