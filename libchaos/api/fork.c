// SPDX-License-Identifier: BSD-2-Clause
/* Forking a running guest. */
#include "guest/fork.h"

#include <string.h>

#include "api/client.h"
#include "api/create.h"
#include "api/guest.h"
#include "base/error.h"
#include "guest/check.h"

struct forking {
	struct fork fork;
	const char *const *names;
	const char *const *overrides;
	unsigned int flags;
	size_t count;
};

static int count_names(struct forking *forking, struct chaos_error *error)
{
	const char *const *names = forking->names;

	for (; names && names[forking->count]; forking->count++) {
		if (forking->count == CHAOS_FORK_CHILDREN_MAX)
			return error_invalid(error, "one fork makes at most %d children",
					     CHAOS_FORK_CHILDREN_MAX);
		for (size_t i = 0; i < forking->count; i++)
			if (!strcmp(names[i], names[forking->count]))
				return error_invalid(error, "the name \"%.200s\" is given twice",
						     names[i]);
	}
	return forking->count ? 0 : error_invalid(error, "a fork needs a name for its child");
}

/* Before the parent's record is locked, as one of them may be its own. */
static int check_names(const struct forking *forking, struct chaos_error *error)
{
	for (const char *const *name = forking->names; *name; name++) {
		if (config_check_name(*name, error))
			return -1;
		if (check_name(forking->fork.host, *name, error))
			return error_prefix(error, "%s", *name);
	}
	return 0;
}

/* Until a fork has been captured, this refuses what it can and starts nothing. */
static int open_child(struct forking *forking, const struct chaos_config *parent, size_t index,
		      struct start *start, struct chaos_error *error)
{
	*start = (struct start){ forking->fork.host, .flags = forking->flags,
				 .is_from_peer = forking->fork.parent.is_from_peer,
				 .steps = steps_begin() };
	start->config =
		child_config(start->host, parent, forking->names[index], forking->overrides, error);
	return start->config ? child_open(start, &forking->fork, error) : -1;
}

static struct chaos_guest *start_child(struct forking *forking, size_t index,
				       struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest = guest_new(forking->fork.host, error);
	cleanup_start struct start start = { forking->fork.host, .config = NULL };
	bool failed = !guest || open_child(forking, forking->fork.config, index, &start, error) ||
		      start_guest(&start, error);

	if (failed) {
		error_prefix(error, "%s", forking->names[index]);
	} else {
		client_announce(start.host, &start.guest);
		create_describe(guest, &start);
	}
	config_free(start.config);
	return failed ? NULL : take_pointer(guest);
}

static int capture_parent(struct forking *forking, const struct chaos_guest *guest, int timeout_ms,
			  struct chaos_error *error)
{
	cleanup_stream struct stream stream = { .fd = -1 };
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_capture struct capture capture = { .host = guest->host,
						   .record = &record,
						   .stream = &stream,
						   .is_fork = true,
						   .timeout_ms = timeout_ms };
	cleanup_start struct start trial = { guest->host, .config = NULL };
	bool failed;

	if (guest_await_container(guest, timeout_ms, error) ||
	    guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	failed = capture_begin(&capture, CHAOS_PHASE_FORKING, error) ||
		 open_child(forking, capture.config, 0, &trial, error) ||
		 fork_capture(&forking->fork, &capture, error);
	config_free(trial.config);
	return guest_blame(guest, failed, error);
}

static void destroy_children(struct chaos_guest **children)
{
	for (struct chaos_guest **child = children; *child; child++)
		chaos_guest_destroy(*child, NULL);
	chaos_guest_list_free(children);
}

static void release(struct forking *forking)
{
	fork_release(&forking->fork);
}

struct chaos_guest **chaos_guest_fork(const struct chaos_guest *guest, const char *const *names,
				      const char *const *overrides, unsigned int flags,
				      int timeout_ms, struct chaos_error *error)
{
	cleanup(release) struct forking forking = { FORK_INIT(guest->host), names, overrides,
						    .flags = flags };
	struct chaos_guest **children;

	if (flags & ~(CHAOS_CREATE_PAUSED | CHAOS_CREATE_NEEDS_READY | CHAOS_CREATE_NO_LOG)) {
		error_invalid(error, "unknown fork flags %#x", flags);
		return NULL;
	}
	if (count_names(&forking, error) || check_names(&forking, error) ||
	    capture_parent(&forking, guest, timeout_ms, error))
		return NULL;
	children = allocate((forking.count + 1) * sizeof(struct chaos_guest *), error);
	for (size_t i = 0; children && i < forking.count; i++) {
		children[i] = start_child(&forking, i, error);
		if (!children[i])
			destroy_children(take_pointer(children));
	}
	return children;
}
