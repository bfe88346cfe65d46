// SPDX-License-Identifier: BSD-2-Clause
/* chaosd: the shell pool, console logs, what happens when a guest ends, and migrations. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/error.h"
#include "base/system.h"
#include "chaosd.h"
#include "guest/reap.h"
#include "migration/migrations.h"
#include "pools.h"
#include "service.h"

static void adopt(const char *name, void *daemon)
{
	guests_adopt(daemon, FOLDER_NAMES, name);
}

static void resume_restart(const char *token, void *daemon)
{
	reaper_submit(((struct chaosd *)daemon)->reaper, token);
}

/* A worker may hold a descriptor for each of a guest's disks. */
static void raise_file_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

/* The two locks stay with the process until it exits. */
static int start(struct chaosd *daemon, struct chaos_error *error)
{
	raise_file_limit();
	daemon->host = chaos_host_open(error);
	if (!daemon->host || !store_choose(daemon->host, CONFIG_STORE_AUTO, true, error) ||
	    daemon_claim(daemon->host->run, "chaosd", error) < 0)
		return -1;
	daemon->host->pv_restore_apart = pv_helper_run;
	if (reap_claim_shells(daemon->host, true) < 0)
		return error_errno(error, "cannot lock %s/%s", RUN_FOLDER, FOLDER_SHELLS);

	daemon->pools = pools_start(daemon->host, error);
	if (!daemon->pools || notices_open(daemon, error) || guests_open(daemon, error) ||
	    reaper_start(daemon, error) || migrations_start(daemon, error) ||
	    server_start(daemon, error))
		return -1;
	/* Only now, so that a guest which another process is creating is found or announced. */
	if (folder_visit(daemon->host->run, FOLDER_NAMES, adopt, daemon) ||
	    folder_visit(daemon->host->run, FOLDER_RESTARTING, resume_restart, daemon))
		return error_errno(error, "cannot list the guests");
	return 0;
}

int main(int argc, char **argv)
{
	struct chaosd daemon = { 0 };
	struct chaos_error error;
	struct service service = { .usual_config = CONF_PATH };

	if (argc == 2 && !strcmp(argv[1], PV_HELPER_ARGUMENT))
		return pv_helper_main();
	service_start(
		&service, argc, argv,
		"Keeps the pool of shells, logs consoles, reaps ended guests, and takes migrations.");
	if (conf_load(&daemon.conf, service.config, &error) || start(&daemon, &error))
		service_fail(&error);
	service_ready(&service);
	guests_serve(&daemon, service.signals);

	/* Guests run on. Shells cannot outlive the process that built them. */
	pools_interrupt(daemon.pools);
	migrations_interrupt(daemon.migrations);
	server_stop(daemon.server);
	migrations_stop(daemon.migrations);
	reaper_stop(daemon.reaper);
	guests_close(&daemon);
	notices_close(daemon.notices);
	pools_stop(daemon.pools);
	chaos_host_close(daemon.host);
	conf_release(&daemon.conf);
	return EXIT_SUCCESS;
}
