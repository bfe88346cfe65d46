// SPDX-License-Identifier: BSD-2-Clause
#include "migrations.h"

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "../pools.h"
#include "internal.h"
#include "listener.h"
#include "policy.h"
#include "service.h"
#include "thread.h"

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

	pthread_mutex_t lock;
	pthread_cond_t ended;
	unsigned int threads;
	unsigned int incoming;
};

/* With a session, a pump. Without one, a reception. */
struct task {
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

static bool count_in(struct migrations *migrations, unsigned int *count, unsigned int most)
{
	bool has_room;

	pthread_mutex_lock(&migrations->lock);
	has_room = *count < most;
	*count += has_room;
	pthread_mutex_unlock(&migrations->lock);
	return has_room;
}

static void count_out(struct migrations *migrations, unsigned int *count)
{
	pthread_mutex_lock(&migrations->lock);
	--*count;
	pthread_cond_signal(&migrations->ended);
	pthread_mutex_unlock(&migrations->lock);
}

static int admit(void *context, const struct chaos_config *config, struct chaos_error *error)
{
	struct caller *caller = context;
	struct migrations *migrations = caller->migrations;
	const struct conf *conf = &caller->setup->conf;

	caller->is_counted = count_in(migrations, &migrations->incoming, conf->incoming_max);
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

static int is_stopping(void *context, uint64_t done, uint64_t total)
{
	(void)done;
	(void)total;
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
	};
	int result = receive_guest(&reception, error);

	setup_drop(caller.setup);
	if (caller.is_counted)
		count_out(migrations, &migrations->incoming);
	if (result)
		service_log("a migration from %s failed: %s", peer, error->message);
	return result;
}

static void *run_task(void *context)
{
	struct task *task = context;
	struct migrations *migrations = task->migrations;
	struct chaos_error error;

	if (task->tls) {
		tls_pump(task->tls, task->plain, migrations->stop);
	} else {
		migrations_receive(migrations, task->plain, task->plain, task->peer, &error);
		close_fd(&task->plain);
	}
	free(task);
	/* Or else it would do so while the process exits. */
	OPENSSL_thread_stop();
	count_out(migrations, &migrations->threads);
	return NULL;
}

/* It takes over the session and the socket, even if it fails. */
static int start_task(struct migrations *migrations, SSL *tls, int plain, const char *peer,
		      struct chaos_error *error)
{
	struct task *task = malloc(sizeof(*task));
	pthread_t thread;

	if (!task) {
		error_no_memory(error);
	} else if (!count_in(migrations, &migrations->threads, THREADS_MAX)) {
		error_set(error, CHAOS_ERROR_UNAVAILABLE, "too many migrations are under way");
	} else {
		*task = (struct task){ migrations, tls, plain, "" };
		snprintf(task->peer, sizeof(task->peer), "%s", peer);
		if (!thread_start(&thread, run_task, task, error))
			return pthread_detach(thread);
		count_out(migrations, &migrations->threads);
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
	struct setup *setup = setup_hold();
	SSL *tls = dial(migrations, setup->tls, destination, error);
	int socket = *plain;

	setup_drop(setup);
	if (!tls)
		return -1;
	*plain = -1;
	return start_task(migrations, tls, socket, "", error);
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
	int result = 0;

	pthread_mutex_lock(&migrations->listener_lock);
	if (!migrations->listener ||
	    !listen_alike(&migrations->listener_setup->conf, &setup->conf)) {
		stop_listening(migrations);
		result = start_listening(migrations, setup, error);
	}
	pthread_mutex_unlock(&migrations->listener_lock);
	return result;
}

int migrations_start(struct chaosd *daemon, struct chaos_error *error)
{
	struct migrations *migrations = calloc(1, sizeof(*migrations));
	struct setup *setup;
	int result;

	if (!migrations)
		return error_no_memory(error);
	daemon->migrations = migrations;
	migrations->daemon = daemon;
	pthread_mutex_init(&migrations->lock, NULL);
	pthread_mutex_init(&migrations->listener_lock, NULL);
	pthread_cond_init(&migrations->ended, NULL);
	migrations->stop = eventfd(0, EFD_CLOEXEC);
	migrations->listener_stop = eventfd(0, EFD_CLOEXEC);
	if (migrations->stop < 0 || migrations->listener_stop < 0)
		return error_errno(error, "cannot make an eventfd");
	setup = setup_hold();
	result = migrations_listen(migrations, setup, error);
	setup_drop(setup);
	return result;
}

void migrations_interrupt(struct migrations *migrations)
{
	migrations->stopping = true;
	eventfd_write(migrations->stop, 1);
	pthread_mutex_lock(&migrations->listener_lock);
	stop_listening(migrations);
	pthread_mutex_unlock(&migrations->listener_lock);
}

void migrations_stop(struct migrations *migrations)
{
	pthread_mutex_lock(&migrations->lock);
	while (migrations->threads)
		pthread_cond_wait(&migrations->ended, &migrations->lock);
	pthread_mutex_unlock(&migrations->lock);
	close_fd(&migrations->listener_stop);
	close_fd(&migrations->stop);
	free(migrations);
}
