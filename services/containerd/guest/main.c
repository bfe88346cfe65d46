// SPDX-License-Identifier: BSD-2-Clause
/* It gets the name of the conduit that the shim will call. The guest ends when this does. */
#include <malloc.h>
#include <signal.h>

#include "crun.h"

static const struct verb {
	const char *name;
	answer *run;
} verbs[] = {
	{ "set-up", system_set_up },   { "name-link", network_name_link },
	{ "netlink", network_replay }, { "connect", network_connect },
	{ "mount", volume_mount },     { "mount-kept", volume_mount_kept },
	{ "flush", volumes_flush },    { "listen", resolver_listen },
	{ "query", resolver_query },   { "answer", resolver_answer },
	{ "copy", copy_take },	       { "start", container_start },
	{ "share-pids", pids_share },  { "exec", process_exec },
	{ "wait", process_wait },      { "signal", process_signal },
	{ "resize", process_resize },  { "remove", process_remove },
	{ "freeze", cgroup_freeze },   { "measure", cgroup_measure },
};

/* Each call is answered with it, as the shim keeps no console. */
static struct chaos_error failure;

static int dispatch(const struct call *call)
{
	const char *name = text_at(call->request, "do");

	if (failure.code)
		return error_invalid(call->error, "%s", failure.message);
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		if (!strcmp(name, verbs[i].name))
			return verbs[i].run(call);
	return error_unsupported(call->error, "the guest does not know the call \"%.40s\"", name);
}

static void *serve(void *context)
{
	cleanup_json struct json_object *request = context;
	cleanup_json struct json_object *reply = OBJECT(NUMBER("call", number_at(request, "call")));
	struct chaos_error error;

	if (dispatch(&(struct call){ request, reply, number_at(request, "number"), &error }))
		object_set(reply, (struct member)TEXT("error", error.message));
	link_send(reply);
	return NULL;
}

static void take(struct json_object *request)
{
	thread_detach(serve, request);
}

static void lose(bool is_broken)
{
	_exit(is_broken);
}

int main(int argc, char **argv)
{
	static const struct link_end end = { LINK_MESSAGE_MAX, take, lose };
	sigset_t ends;
	int conduit;

	if (argc != 2)
		return argc && !strcmp(*argv, "/pause") ? pids_pause() : EXIT_USAGE;
	mallopt(M_ARENA_MAX, 1);
	signal(SIGPIPE, SIG_IGN);
	sigemptyset(&ends);
	sigaddset(&ends, SIGCHLD);
	sigprocmask(SIG_BLOCK, &ends, NULL);
	system_prepare(&failure);
	conduit = open("/dev/conduit", O_RDWR | O_CLOEXEC);
	if (conduit < 0 || dprintf(conduit, "accept %s", argv[1]) < 0)
		return -report("cannot wait for the shim: %m");
	link_start(conduit, &end);
	children_reap_for_good(&ends);
}
