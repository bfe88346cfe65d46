// SPDX-License-Identifier: GPL-2.0-only
/* Conduits' names, and matching the ends that wait on each. */
#include "conduit.h"

#include <linux/hashtable.h>
#include <linux/slab.h>
#include <linux/stringhash.h>

#define HASH_ORDER 10

DEFINE_MUTEX(conduit_lock);
static DEFINE_HASHTABLE(names, HASH_ORDER);

bool conduit_name_is_valid(const char *text)
{
	size_t length = strnlen(text, NOXS_CONDUIT_NAME_SIZE);
	size_t mark = *text == NOXS_CONDUIT_PRIVATE;

	return length > mark && length < NOXS_CONDUIT_NAME_SIZE &&
	       mark + strspn(text + mark, NOXS_CONDUIT_NAME_CHARACTERS) == length;
}

struct conduit_name *conduit_name_get(const char *text, struct noxs_backend *scope)
{
	u32 hash = full_name_hash(scope, text, strlen(text));
	struct conduit_name *name;

	lockdep_assert_held(&conduit_lock);
	hash_for_each_possible(names, name, hashed, hash) {
		if (name->scope == scope && !strcmp(name->text, text)) {
			name->users++;
			return name;
		}
	}
	name = kzalloc(sizeof(*name), GFP_KERNEL);
	if (!name)
		return NULL;
	strscpy(name->text, text);
	name->users = 1;
	name->scope = scope;
	name->listener = scope;
	name->order = NOXS_VCHAN_ORDER;
	INIT_LIST_HEAD(&name->sibling);
	name->last_call = get_jiffies_64();
	init_waitqueue_head(&name->standin_wait);
	INIT_LIST_HEAD(&name->callers);
	INIT_LIST_HEAD(&name->acceptors);
	hash_add(names, &name->hashed, hash);
	return name;
}

void conduit_name_put(struct conduit_name *name)
{
	if (--name->users)
		return;
	hash_del(&name->hashed);
	list_del(&name->sibling);
	kfree(name);
}

static void leave_name(struct conduit_end *end)
{
	struct conduit_name *name = end->name;

	list_del_init(&end->queued);
	if (end->is_caller) {
		name->calls--;
		name->last_call = get_jiffies_64();
	}
	end->name = NULL;
	conduit_name_put(name);
}

static void set_state(struct conduit_end *end, enum noxs_conduit_state state)
{
	smp_store_release(&end->state, state);
	end->tell(end);
}

static void finish(struct conduit_end *end, enum noxs_conduit_state state)
{
	end->peer = NULL;
	leave_name(end);
	set_state(end, state);
}

static struct conduit_end *first_of(struct list_head *ends)
{
	return list_first_entry_or_null(ends, struct conduit_end, queued);
}

void conduit_name_refuse(struct conduit_name *name)
{
	while (!list_empty(&name->callers))
		finish(first_of(&name->callers), NOXS_CONDUIT_REFUSED);
}

/* The caller goes on waiting, so it can still be handed to the next acceptor. */
static void offer(struct conduit_end *caller, struct conduit_end *acceptor)
{
	acceptor->peer_domid = caller->domid;
	if (conduit_pages_attach(acceptor, NULL)) {
		finish(caller, NOXS_CONDUIT_BUSY);
		return;
	}
	list_del_init(&caller->queued);
	list_del_init(&acceptor->queued);
	caller->peer = acceptor;
	acceptor->peer = caller;
	set_state(acceptor, NOXS_CONDUIT_OPEN);
}

void conduit_name_settle(struct conduit_name *name)
{
	name->users++;
	while (!name->is_held && !list_empty(&name->callers) && !list_empty(&name->acceptors))
		offer(first_of(&name->callers), first_of(&name->acceptors));
	if (!name->listener && !name->has_standin)
		conduit_name_refuse(name);
	if (!list_empty(&name->callers))
		wake_up_interruptible(&name->standin_wait);
	conduit_name_put(name);
}

static void join_name(struct conduit_end *end, struct conduit_name *name, bool is_caller)
{
	end->peer_domid = 0;
	end->peer_port = 0;
	end->state = NOXS_CONDUIT_WAITING;
	end->is_caller = is_caller;
	end->name = name;
	INIT_LIST_HEAD(&end->queued);
	name->users++;
	name->calls += is_caller;
}

void conduit_take_caller(struct conduit_end *acceptor, struct conduit_name *name)
{
	join_name(acceptor, name, false);
	if (!list_empty(&name->callers))
		offer(first_of(&name->callers), acceptor);
}

void conduit_wait_for_peer(struct conduit_end *end, struct conduit_name *name, bool is_caller)
{
	join_name(end, name, is_caller);
	list_add_tail(&end->queued, is_caller ? &name->callers : &name->acceptors);
	conduit_name_settle(name);
}

void conduit_confirm(struct conduit_end *acceptor, evtchn_port_t port)
{
	struct conduit_end *caller = acceptor->peer;

	if (!caller || caller->state != NOXS_CONDUIT_WAITING)
		return;
	if (conduit_pages_attach(caller, acceptor->pages)) {
		finish(caller, NOXS_CONDUIT_BUSY);
		finish(acceptor, NOXS_CONDUIT_ENDED);
		return;
	}
	caller->peer_domid = acceptor->domid;
	caller->peer_port = port;
	set_state(caller, NOXS_CONDUIT_OPEN);
}

/* An acceptor can answer and close so fast that its port is never seen. */
static bool has_answered(const struct conduit_end *acceptor)
{
	const struct noxs_vchan *shared = conduit_pages_address(acceptor);

	return !READ_ONCE(shared->live[1]) || READ_ONCE(shared->rings[1].produced);
}

void conduit_hang_up(struct conduit_end *end)
{
	struct conduit_end *peer;

	lockdep_assert_held(&conduit_lock);
	if (end->peer && !end->is_caller && has_answered(end))
		conduit_confirm(end, 0);
	peer = end->peer;
	if (!end->name)
		return;
	end->peer = NULL;
	leave_name(end);
	if (peer && peer->state == NOXS_CONDUIT_WAITING) {
		peer->peer = NULL;
		list_add(&peer->queued, &peer->name->callers);
		conduit_name_settle(peer->name);
	} else if (peer) {
		WRITE_ONCE(conduit_pages_address(peer)->live[peer->is_caller], 0);
		finish(peer, NOXS_CONDUIT_ENDED);
	}
}
