// SPDX-License-Identifier: BSD-2-Clause
#include "setup.h"

#include "metrics.h"
#include "migration/policy.h"
#include "migration/migrations.h"
#include "migration/tls.h"

static const char *conf_path;
static pthread_mutex_t reload_lock = PTHREAD_MUTEX_INITIALIZER; /* taken first */
static pthread_mutex_t present_lock = PTHREAD_MUTEX_INITIALIZER;
static struct setup *present;

static struct setup *load(struct chaos_error *error)
{
	cleanup_setup struct setup *setup = allocate(sizeof(*setup), error);

	if (!setup)
		return NULL;
	setup->holders = 1;
	if (conf_load(&setup->conf, conf_path, error))
		return NULL;
	if (setup->conf.has_key)
		setup->tls = tls_context(&setup->conf, error);
	return setup->conf.has_key && !setup->tls ? NULL : take_pointer(setup);
}

int setup_open(const char *path, struct chaos_error *error)
{
	conf_path = path;
	present = load(error);
	return present ? 0 : -1;
}

void setup_close(void)
{
	setup_drop(present);
}

struct setup *setup_hold(void)
{
	guard(&present_lock);
	present->holders++;
	return present;
}

void setup_drop(struct setup *setup)
{
	if (!setup || --setup->holders)
		return;
	SSL_CTX_free(setup->tls);
	conf_release(&setup->conf);
	free(setup);
}

static int apply(struct chaosd *daemon, struct setup *setup, struct chaos_error *error)
{
	if (migrations_listen(daemon->migrations, setup, error))
		return -1;
	return metrics_set_file(setup->conf.metrics_file, error);
}

static int replace(struct chaosd *daemon, struct chaos_error *error)
{
	struct setup *old = present, *fresh = load(error);
	struct chaos_error relapse;

	if (!fresh)
		return -1;
	if (apply(daemon, fresh, error)) {
		if (apply(daemon, old, &relapse))
			log_line(LOG_ERR, "%s", relapse.message);
		setup_drop(fresh);
		return -1;
	}
	pthread_mutex_lock(&present_lock);
	present = fresh;
	pthread_mutex_unlock(&present_lock);
	setup_drop(old);
	return 0;
}

int setup_reload(struct chaosd *daemon, struct chaos_error *error)
{
	guard(&reload_lock);
	if (replace(daemon, error))
		return error_prefix(error, "keeping the old settings");
	log_line(LOG_INFO, "reloaded %s", conf_path ?: CONF_PATH);
	return 0;
}

static int open_by_policy(UNUSED void *context, enum file_role role, const char *what,
			  const char *path, struct chaos_error *error)
{
	cleanup_setup struct setup *setup = setup_hold();

	return policy_open(&setup->conf, role, what, path, error);
}

const struct opener setup_opener = { open_by_policy, NULL };

int setup_admit_size(const struct chaos_config *config, struct chaos_error *error)
{
	cleanup_setup struct setup *setup = setup_hold();

	return policy_admit_size(&setup->conf, config, error);
}
