// SPDX-License-Identifier: BSD-2-Clause
/*
 * Keeping the kernel as the networks and their vifs need it. A host gets no rule and no forwarding
 * until its first vif joins one.
 */
#include <linux/rtnetlink.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#include "managed.h"
#include "state/reservation.h"

/* Interfaces change in bursts. */
#define SETTLE_MS 100
#define RETRY_MS 5000

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct vector networks, uplinks; /* as the rules have them */
static bool is_in_use, has_rules;
static size_t member_count;

static sd_event *main_loop;
static sd_event_source *settle_timer;
static int folder_news, reserved_news, first_use; /* inotify twice, and an eventfd */
static bool is_watching, has_lost_rules;

static bool has_ipv6(const struct vector *all)
{
	for (const struct network *each = all->items; each && each->name[0]; each++)
		if (each->subnet6.family)
			return true;
	return false;
}

static bool differs(const struct vector *a, const struct vector *b, size_t size)
{
	return a->count != b->count ||
	       (a->count && memcmp(a->items, b->items, a->count * size) != 0);
}

static void swap(struct vector *a, struct vector *b)
{
	struct vector first = *a;

	*a = *b;
	*b = first;
}

/* One network that is damaged, or that the host cannot carry, does not hold up the others. */
static int update(struct chaos_error *error)
{
	cleanup_vector struct vector now = { 0 }, links = { 0 };
	struct chaos_error flaw;

	if (networks_list(&now, &flaw))
		service_log("%s", flaw.message);
	if (gateways_set(&now, &flaw))
		service_log("%s", flaw.message);
	if (!is_in_use) {
		/* That is slow, and at boot all guests' plugs would wait for the first to do it. */
		if (now.count)
			guard_install(&flaw);
		return 0;
	}
	if (guard_install(error) || uplinks_open(has_ipv6(&now), &links, error))
		return -1;
	if (has_rules && !differs(&now, &networks, sizeof(struct network)) &&
	    !differs(&links, &uplinks, IFNAMSIZ))
		return 0;
	if (rules_load(&now, &links, error))
		return -1;
	swap(&networks, &now);
	swap(&uplinks, &links);
	if (!has_rules)
		rules_get_past_docker();
	has_rules = true;
	return 0;
}

static void leave(const struct member *member)
{
	struct chaos_error error;

	if (access_revoke(member, &error))
		service_log("%s: %s", prefix_address(&member->address).text, error.message);
	else if (!member_erase(member->index) && member_count)
		member_count--;
}

static void leave_if_gone(const char *index, UNUSED void *context)
{
	struct member member;
	char name[IFNAMSIZ];

	if (!member_read(&member, (int)strtol(index, NULL, 10)) &&
	    !if_indextoname(member.index, name) && errno == ENXIO)
		leave(&member);
}

static void restore(const char *index, UNUSED void *context)
{
	struct chaos_error error;
	struct member member;
	struct link link;

	if (member_read(&member, (int)strtol(index, NULL, 10)) || link_find(&link, member.index))
		return;
	member_count++;
	if (access_grant(&member, &error) || path_open(&member, &link, false, &error))
		service_log("%s: cannot put it back: %s", link.name, error.message);
}

static int restore_all(struct chaos_error *error)
{
	has_rules = false;
	if (update(error))
		return -1;
	/* Those first, as a vif that is still here may have their address or their port by now. */
	folder_visit(AT_FDCWD, MEMBERS_FOLDER, leave_if_gone, NULL);
	member_count = 0;
	folder_visit(AT_FDCWD, MEMBERS_FOLDER, restore, NULL);
	return 0;
}

static bool is_known(const struct member *member)
{
	for (const struct network *each = networks.items; each && each->name[0]; each++)
		if (!strcmp(each->name, member->network))
			return each->subnet.bits == member->address.bits &&
			       prefix_contains(&each->subnet, &member->address) &&
			       each->subnet6.family == member->address6.family;
	return false;
}

/* The loop may be yet to hear of a network that was just added, or added again in another form. */
static bool is_current(const struct member *member)
{
	struct network stored;

	if (!has_rules || !is_known(member) || network_read(&stored, member->network, NULL))
		return false;
	return memmem(networks.items, networks.count * sizeof(stored), &stored, sizeof(stored));
}

static int begin_use(struct chaos_error *error)
{
	if (mkdir(MEMBERS_FOLDER, 0700) && errno != EEXIST)
		return error_errno(error, "cannot make " MEMBERS_FOLDER);
	if (!is_in_use)
		eventfd_write(first_use, 1);
	is_in_use = true;
	return 0;
}

static int admit(const struct member *member, const struct link *link, struct chaos_error *error)
{
	guard(&lock);
	if (!is_current(member) && (begin_use(error) || update(error)))
		return -1;
	if (!is_known(member))
		return error_set(error, CHAOS_ERROR_NOT_FOUND, "network \"%s\" does not exist",
				 member->network);
	if (member_write(member))
		return error_errno(error, "cannot write to " MEMBERS_FOLDER);
	rules_make_room(++member_count);
	if (!access_grant(member, error) && !path_open(member, link, true, error))
		return 0;
	/* Its interface may have gone before its file was there. */
	leave(member);
	return -1;
}

int managed_join(const struct hotplug *request, struct link *link, struct chaos_error *error)
{
	const char *record = hotplug_key(request, "record");
	struct member member = { .index = link->index };

	if (!member_describe(&member, hotplug_key(request, "managed"), hotplug_key(request, "mac"),
			     hotplug_key(request, "ip")))
		return error_invalid(error, "it names no network, MAC address or ip");
	if (record && member_add_rules(&member, record, request->device.id, error))
		return -1;
	if (!link->mtu)
		link->mtu = NETWORK_DEFAULT_MTU;
	return link_place(link, NULL, false, error) ?: admit(&member, link, error);
}

void managed_leave(int index, const struct link *link)
{
	struct member member;

	guard(&lock);
	if (!is_in_use || member_read(&member, index))
		return;
	leave(&member);
	if (link)
		path_close(&member, link);
}

static void on_loss(void)
{
	log_line(LOG_NOTICE, "another program has changed our nftables rules; loading them again");
	has_lost_rules = true;
	timer_start(settle_timer, 0);
}

static int on_news(UNUSED sd_event_source *source, int fd, UNUSED uint32_t events,
		   UNUSED void *context)
{
	discard_input(fd);
	timer_start(settle_timer, fd == folder_news || fd == first_use ? 0 : SETTLE_MS);
	return 0;
}

static int watch_kernel(struct chaos_error *error)
{
	static struct nft_watcher watcher = { on_loss, .on_filter = rules_get_past_docker };
	cleanup_close int links = link_watch_host(RTMGRP_LINK | RTMGRP_IPV4_ROUTE);

	if (links < 0)
		return error_errno(error, "cannot watch the host's interfaces");
	if (nft_watch(&watcher, error) || !event_loop_watch(main_loop, links, on_news, NULL, error))
		return -1;
	take_fd(&links);
	is_watching = true;
	/* They may have been flushed before that. */
	has_lost_rules = true;
	return 0;
}

static int settle(struct chaos_error *error)
{
	guard(&lock);
	/* It may have been moved into place just now. */
	inotify_add_watch(folder_news, NETWORKS_FOLDER, IN_DELETE | IN_MOVED_TO);
	is_in_use |= !access(MEMBERS_FOLDER, F_OK);
	if (!is_in_use && reserved_exist() && begin_use(error))
		return -1;
	if (is_in_use && !is_watching && watch_kernel(error))
		return -1;
	if (has_lost_rules ? restore_all(error) : update(error))
		return -1;
	has_lost_rules = false;
	return is_in_use ? reserved_publish(error) : 0;
}

static int on_settled(UNUSED sd_event_source *source, UNUSED uint64_t time, UNUSED void *context)
{
	struct chaos_error error;

	if (settle(&error)) {
		service_log("managed networks: %s", error.message);
		timer_start(settle_timer, RETRY_MS);
	}
	return 0;
}

void managed_check_all(void)
{
	has_lost_rules = true;
	on_settled(NULL, 0, NULL);
}

int managed_start(sd_event *loop, struct chaos_error *error)
{
	main_loop = loop;
	mkdir(STATE_FOLDER, 0755);
	folder_news = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	first_use = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (first_use < 0 || folder_news < 0 ||
	    inotify_add_watch(folder_news, STATE_FOLDER, IN_MOVED_TO) < 0)
		return error_errno(error, "cannot watch " STATE_FOLDER);
	/* The close that ends a reservation is reported just before its lock goes. */
	reserved_news = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	if (inotify_add_watch(reserved_news, RESERVED_FOLDER, IN_CREATE | IN_CLOSE_WRITE) < 0)
		return error_errno(error, "cannot watch " RESERVED_FOLDER);
	settle_timer = event_loop_add_timer(loop, on_settled, NULL, error);
	if (!settle_timer || !event_loop_watch(loop, first_use, on_news, NULL, error) ||
	    !event_loop_watch(loop, reserved_news, on_news, NULL, error))
		return -1;
	return event_loop_watch(loop, folder_news, on_news, NULL, error) ? 0 : -1;
}
