// SPDX-License-Identifier: BSD-2-Clause
#include "guest/fork.h"

#include <fcntl.h>
#include <string.h>

#include "base/error.h"
#include "format/page_file.h"
#include "guest/reap.h"
#include "guest/sharing.h"
#include "guest/template.h"
#include "state/lease.h"
#include "state/record_config.h"
#include "xen/control.h"
#include "xen/snapshot.h"
#include "xen/transfer.h"

/* It stays pending, so whoever finds it abandoned destroys it and ends the parent's loan. */
static int make_holder(struct fork *fork, struct chaos_error *error)
{
	const struct flavour least = { CONFIG_PVH, .vcpus = 1 };
	struct record_facts *facts = &fork->holder.facts;

	if (room_make(fork->host, domain_pages_to_build(&least, 1), ROOM_FOR_GUEST, error))
		return -1;
	if (record_create(&fork->holder, fork->host->run))
		return record_failed(error);
	if (domain_create(fork->host, &least, 0, 0, facts->token, &facts->domid, error))
		return -1;
	memcpy(facts->lender, fork->parent.token, UUID_SIZE);
	return record_save(&fork->holder, NULL) ? record_failed(error) : 0;
}

static int begin_loan(struct fork *fork, struct record *parent, struct chaos_error *error)
{
	const struct flavour flavour = flavour_of(fork->config);
	int result;

	if (snapshot_populate(fork->host, parent->facts.domid, &flavour))
		return error_errno(error, "cannot back the guest's memory");
	if (lease_lock(parent))
		return record_lease_failed(error);
	result = sharing_begin_loan(fork->host, parent, fork->config, error);
	lease_unlock(parent);
	return result;
}

static int seal(struct fork *fork, struct capture *capture, struct chaos_error *error)
{
	cleanup_stream struct stream state = { 0 };
	struct chaos_host *host = fork->host;
	uint32_t domid = fork->parent.domid;

	if (make_holder(fork, error) || template_state(&fork->holder, &state, error) ||
	    transfer_write_policy(host, domid, &state, error) ||
	    begin_loan(fork, capture->record, error) || capture_suspend(capture, error))
		return -1;
	/* Again, for what it has written since. */
	if (sharing_begin_loan(host, capture->record, fork->config, error))
		return -1;
	if (snapshot_seal(host, domid, fork->holder.facts.domid))
		return error_errno(error, "Xen cannot make a snapshot of the guest's memory");
	return transfer_write_state(host, domid, &state, error);
}

static int write_files(struct fork *fork, struct capture *capture, struct chaos_error *error)
{
	cleanup_close int folder = folders_open_state(STATE_FOLDER, error);
	struct stream *stream = capture->stream;
	struct page_file pages = { 0 };
	int result;

	if (folder < 0)
		return -1;
	fork->state = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	fork->memory = openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (fork->state < 0 || fork->memory < 0)
		return error_errno(error, "cannot make a file in " STATE_FOLDER);
	stream->fd = fork->state;
	stream->noun = "a file in " STATE_FOLDER;
	stream->format = &baked_format;
	stream->pages = &pages;
	pages.fd = fork->memory;
	result = capture_memory(capture, error);
	stream->pages = NULL;
	return result;
}

int fork_capture(struct fork *fork, struct capture *capture, struct chaos_error *error)
{
	fork->parent = capture->record->facts;
	fork->config = config_copy(capture->config, error);
	if (!fork->config)
		return -1;
	fork->disks =
		(struct disk_fork){ &fork->parent, fork->config, .progress = capture->stream };
	if (disk_fork_prepare(&fork->disks, error) ||
	    (snapshots_are_supported(fork->host) ? seal(fork, capture, error) :
						   write_files(fork, capture, error)) ||
	    disk_fork_freeze(&fork->disks, error))
		return record_explain(capture->record, error);
	return capture_resume(capture, false, error);
}

/*
 * The children run by now, so they must not wait for another's long work on the parent. The holder
 * then stays pending. The fork that is ahead of this one removes it, or else the next command.
 */
static void release_holder(struct fork *fork)
{
	struct record_facts *facts = &fork->holder.facts;
	bool has_ended = false;

	if (facts->domid) {
		domain_destroy(fork->host, facts->domid);
		has_ended = !sharing_end_loan(fork->host, fork->parent.token, RECORD_SEIZE);
	}
	if (has_ended)
		facts->lender[0] = '\0';
	reap_destroy(fork->host, &fork->holder, NULL);
	record_close(&fork->holder);
	if (has_ended)
		reap_holders(fork->host, fork->parent.token);
}

void fork_release(struct fork *fork)
{
	shell_discard(fork->host, take_pointer(fork->second));
	if (fork->holder.fd >= 0)
		release_holder(fork);
	close_fd(&fork->memory);
	close_fd(&fork->state);
	disk_fork_release(&fork->disks);
	config_free(take_pointer(fork->config));
}
