// SPDX-License-Identifier: BSD-2-Clause
#include "migrations.h"

#include <netinet/in.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "../pools.h"
#include "policy.h"
#include "tls.h"

/* A link to another host takes one, and a guest that comes over it another. */
#define THREADS_MAX 128

struct migrations {
	struct chaosd *daemon;
	int stop;
	atomic_bool stopping;

	pthread_mutex_t listener_lock; /* these three */
	struct listener *listener;
	struct setup *listener_setup;
	int listener_stop;

	struct workers workers;
	atomic_uint threads, incoming;
};

/* With a session, a pump. Without one, a reception. */
struct task {
	struct job job;
	struct migrations *migrations;
	SSL *tls;
	int plain;
	char peer[INET6_ADDRSTRLEN];
};

struct caller {
	struct migrations *migrations;
	struct setup *setup;
	const char *peer;
	bool is_counted;
};

static bool count_in(atomic_uint *count, unsigned int most)
{
	unsigned int seen = *count;

	while (seen < most)
		if (atomic_compare_exchange_weak(count, &seen, seen + 1))
			return true;
	return false;
}

static int admit(void *context, const struct chaos_config *config, struct chaos_error *error)
{
	struct caller *caller = context;
	struct migrations *migrations = caller->migrations;
	const struct conf *conf = &caller->setup->conf;

	caller->is_counted = count_in(&migrations->incoming, conf->incoming_max);
	if (!caller->is_counted)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "it takes %u guests at a time (incoming_max in chaosd.conf)",
				 conf->incoming_max);
	return policy_admit(conf, config, error);
}

static void arrived(void *context, const struct record_facts *guest)
{
	const struct caller *caller = context;

	guests_watch(caller->migrations->daemon, guest);
	log_line(LOG_INFO, "%s: came from %s", guest->name, caller->peer);
}

static int is_stopping(void *context, UNUSED uint64_t done, UNUSED uint64_t total)
{
	return ((const struct caller *)context)->migrations->stopping;
}

int migrations_receive(struct migrations *migrations, int in, int out, const char *peer,
		       struct chaos_error *error)
{
	struct caller caller = { migrations, setup_hold(), peer, false };
	const struct opener opener = { policy_open, &caller.setup->conf };
	const struct reception reception = {
		migrations->daemon->host,
		peer,
		in,
		out,
		&opener,
		&caller,
		admit,
		arrived,
		is_stopping,
		caller.setup->conf.disk_max_mib,
	};
	int result = receive_guest(&reception, error);

	setup_drop(caller.setup);
	if (caller.is_counted)
		migrations->incoming--;
	if (result)
		service_log("a migration from %s failed: %s", peer, error->message);
	return result;
}

static void run_task(struct job *job)
{
	cleanup_free struct task *task = JOB_OWNER(job, struct task);
	struct migrations *migrations = task->migrations;
	struct chaos_error error;

	if (task->tls) {
		tls_pump(task->tls, task->plain, migrations->stop);
	} else {
		migrations_receive(migrations, task->plain, task->plain, task->peer, &error);
		close_fd(&task->plain);
	}
	migrations->threads--;
}

/* It takes over the session and the socket, even if it fails. */
static int start_task(struct migrations *migrations, SSL *tls, int plain, const char *peer,
		      struct chaos_error *error)
{
	struct task *task = malloc(sizeof(*task));

	if (!task) {
		error_no_memory(error);
	} else if (!count_in(&migrations->threads, THREADS_MAX)) {
		error_set(error, CHAOS_ERROR_UNAVAILABLE, "too many migrations are under way");
	} else {
		*task = (struct task){ .migrations = migrations, .tls = tls, .plain = plain };
		snprintf(task->peer, sizeof(task->peer), "%s", peer);
		if (!workers_submit(&migrations->workers, &task->job))
			return 0;
		error_errno(error, "cannot start a thread");
		migrations->threads--;
	}
	free(task);
	SSL_free(tls);
	close_fd(&plain);
	return -1;
}

static void take_call(void *context, SSL *tls, const char *address)
{
	struct chaos_error error;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
		error_errno(&error, "cannot make a socket");
		SSL_free(tls);
	} else if (start_task(context, tls, ends[0], address, &error)) {
		close_fd(&ends[1]);
	} else if (!start_task(context, NULL, ends[1], address, &error)) {
		return;
	}
	service_log("turned %s away: %s", address, error.message);
}

static SSL *dial(struct migrations *migrations, SSL_CTX *context, const char *destination,
		 struct chaos_error *error)
{
	struct endpoint peer;
	SSL *tls;

	if (!context) {
		error_set(error, CHAOS_ERROR_UNAVAILABLE,
			  "this host's chaosd.conf has no migration_key (set one, or use -s ssh)");
		return NULL;
	}
	if (endpoint_parse(&peer, destination, error))
		return NULL;
	tls = tls_dial(context, &peer, migrations->stop, error);
	if (!tls)
		error_prefix(error, "cannot connect to %s", peer.host);
	return tls;
}

int migrations_tunnel(struct migrations *migrations, const char *destination, int *plain,
		      struct chaos_error *error)
{
	cleanup_setup struct setup *setup = setup_hold();
	SSL *tls = dial(migrations, setup->tls, destination, error);

	return tls ? start_task(migrations, tls, take_fd(plain), "", error) : -1;
}

/* These two need the listener's lock. */
static void stop_listening(struct migrations *migrations)
{
	eventfd_t count;

	eventfd_write(migrations->listener_stop, 1);
	listener_join(migrations->listener);
	eventfd_read(migrations->listener_stop, &count);
	setup_drop(migrations->listener_setup);
	migrations->listener = NULL;
	migrations->listener_setup = NULL;
}

static int start_listening(struct migrations *migrations, struct setup *setup,
			   struct chaos_error *error)
{
	if (migrations->stopping || !setup->conf.listen.host[0])
		return 0;
	migrations->listener = listener_start(&setup->conf, setup->tls, migrations->listener_stop,
					      take_call, migrations, error);
	if (!migrations->listener)
		return -1;
	setup->holders++;
	migrations->listener_setup = setup;
	return 0;
}

static bool listen_alike(const struct conf *a, const struct conf *b)
{
	return !strcmp(a->listen.host, b->listen.host) && !strcmp(a->listen.port, b->listen.port) &&
	       !memcmp(a->key, b->key, sizeof(a->key)) && a->timeout_s == b->timeout_s;
}

int migrations_listen(struct migrations *migrations, struct setup *setup, struct chaos_error *error)
{
	guard(&migrations->listener_lock);
	if (migrations->listener && listen_alike(&migrations->listener_setup->conf, &setup->conf))
		return 0;
	stop_listening(migrations);
	return start_listening(migrations, setup, error);
}

int migrations_start(struct chaosd *daemon, struct chaos_error *error)
{
	struct migrations *migrations = allocate(sizeof(*migrations), error);
	cleanup_setup struct setup *setup = setup_hold();

	if (!migrations)
		return -1;
	daemon->migrations = migrations;
	migrations->daemon = daemon;
	pthread_mutex_init(&migrations->listener_lock, NULL);
	migrations->workers = (struct workers){ .run = run_task, .most = THREADS_MAX };
	workers_start(&migrations->workers, NULL);
	migrations->stop = eventfd(0, EFD_CLOEXEC);
	migrations->listener_stop = eventfd(0, EFD_CLOEXEC);
	if (migrations->stop < 0 || migrations->listener_stop < 0)
		return error_errno(error, "cannot make an eventfd");
	return migrations_listen(migrations, setup, error);
}

void migrations_interrupt(struct migrations *migrations)
{
	migrations->stopping = true;
	eventfd_write(migrations->stop, 1);
	guard(&migrations->listener_lock);
	stop_listening(migrations);
}

void migrations_stop(struct migrations *migrations)
{
	workers_stop(&migrations->workers, NEVER);
	close_fd(&migrations->listener_stop);
	close_fd(&migrations->stop);
	free(migrations);
}
