// SPDX-License-Identifier: BSD-2-Clause
/* libxenguest wants a plain descriptor, so it runs on a thread behind a socket. */
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xenguest.h>

#include "state/lease.h"
#include "state/record_config.h"
#include "xen/control.h"
#include "xen/machine.h"
#include "xen/private.h"
#include "xen/pv_live.h"

#define CHUNK_SIZE (256 * 1024)

struct worker {
	struct chaos_host *host;
	void (*work)(struct worker *worker);
	struct pv_job job;
	pthread_t thread;
	int ours, theirs;
};

static void note_result(struct pv_job *job, int result)
{
	job->result = result;
	snprintf(job->complaint, sizeof(job->complaint), "%s", xen_complaint());
}

static void *run(void *context)
{
	struct worker *worker = context;

	worker->work(worker);
	close_fd(&worker->theirs);
	return NULL;
}

static int start(struct worker *worker, struct chaos_error *error)
{
	const int buffer = CHUNK_SIZE;

	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return error_errno(error, "cannot make a socket");
	for (int i = 0; i < 2; i++)
		setsockopt(ends[i], SOL_SOCKET, SO_SNDBUFFORCE, &buffer, sizeof(buffer));
	worker->ours = ends[0];
	worker->theirs = ends[1];
	if (!thread_start_quiet(&worker->thread, run, worker))
		return 0;
	close_fd(&worker->ours);
	close_fd(&worker->theirs);
	return error_errno(error, "cannot start a thread");
}

/* A failure of the caller's own is the cause of any that the worker then has. */
static int finish(struct worker *worker, int result, const char *verb, struct chaos_error *error)
{
	close_fd(&worker->ours);
	pthread_join(worker->thread, NULL);
	if (result || !worker->job.result)
		return result;
	return error_set(error, CHAOS_ERROR_SYSTEM, "Xen cannot %s the guest: %s", verb,
			 worker->job.complaint);
}

static int is_suspended_already(void *context)
{
	(void)context;
	return 1;
}

static void save(struct worker *worker)
{
	struct save_callbacks callbacks = { .suspend = is_suspended_already };

	note_result(&worker->job,
		    xc_domain_save(worker->host->xen, worker->theirs, worker->job.domid, 0,
				   &callbacks, XC_STREAM_PLAIN, -1));
}

static int break_off(void *has_got_there)
{
	*(bool *)has_got_there = true;
	return 0;
}

/* All that comes before the pages is written before libxenguest asks for the suspend. */
static void save_beginning(struct worker *worker)
{
	bool is_whole = false;
	struct save_callbacks callbacks = { .suspend = break_off, .data = &is_whole };

	xc_domain_save(worker->host->xen, worker->theirs, worker->job.domid, 0, &callbacks,
		       XC_STREAM_PLAIN, -1);
	note_result(&worker->job, is_whole ? 0 : -1);
}

static struct pv_live *write_live(const struct outgoing *domain, struct chaos_error *error)
{
	struct worker worker = { .host = domain->host,
				 .job.domid = domain->record->facts.domid,
				 .work = save_beginning };
	cleanup_pv_live struct pv_live *live = pv_live_new(domain, error);

	if (!live || start(&worker, error) ||
	    finish(&worker, pv_live_begin(live, worker.ours, error), "save", error) ||
	    pv_live_copy(live, error))
		return NULL;
	return take_pointer(live);
}

/* From a socket or a file. */
static ssize_t read_chunk(int from, char *chunk)
{
	ssize_t size = TEMP_FAILURE_RETRY(recv(from, chunk, CHUNK_SIZE, MSG_WAITALL));

	return size < 0 && errno == ENOTSOCK ? read(from, chunk, CHUNK_SIZE) : size;
}

static int copy_out(int from, struct stream *stream, struct chaos_error *error)
{
	cleanup_free char *chunk = allocate(CHUNK_SIZE, error);

	while (chunk) {
		ssize_t size = read_chunk(from, chunk);

		if (size <= 0)
			return size ? error_errno(error,
						  "cannot take the guest's memory from Xen") :
				      0;
		stream->done = MIN(stream->done + size, stream->total);
		if (stream_put(stream, SAVE_LIBXC, chunk, size, NULL, 0, error) ||
		    stream_report(stream, error))
			break;
	}
	return -1;
}

int transfer_write_spooled(const struct outgoing *domain, int fd, struct chaos_error *error)
{
	return cpu_policy_write(domain->host, domain->record->facts.domid, domain->stream, error) ?:
		       copy_out(fd, domain->stream, error);
}

static int set_paused(const struct outgoing *domain, bool paused, struct chaos_error *error)
{
	uint32_t domid = domain->record->facts.domid;
	int failed;

	if (lease_lock(domain->record))
		return record_lease_failed(error);
	failed = paused ? domain_pause(domain->host, domid) : domain_unpause(domain->host, domid);
	lease_unlock(domain->record);
	return failed ? error_errno(error, "cannot pause the guest") : 0;
}

int pv_write(const struct outgoing *domain, struct chaos_error *error)
{
	struct worker worker = { .host = domain->host,
				 .job.domid = domain->record->facts.domid,
				 .work = save };
	cleanup_pv_live struct pv_live *live =
		domain->await_reader ? write_live(domain, error) : NULL;
	int result;

	if ((domain->await_reader && !live) || domain->suspend(domain->context, error))
		return -1;
	/* Unless it is paused, a page table that maps a granted page is dropped in silence. */
	if (set_paused(domain, true, error))
		return -1;
	result = start(&worker, error);
	if (!result) {
		result = live ? pv_live_finish(live, worker.ours, error) :
				copy_out(worker.ours, domain->stream, error);
		result = finish(&worker, result, "save", error);
	}
	set_paused(domain, false, NULL);
	return result;
}

void pv_restore_here(struct chaos_host *host, int fd, struct pv_job *job)
{
	struct restore_callbacks callbacks = { 0 };

	note_result(job,
		    xc_domain_restore(host->xen, fd, job->domid, job->store_port, &job->store_frame,
				      0, job->console_port, &job->console_frame, 0, XC_STREAM_PLAIN,
				      &callbacks, -1));
}

static void restore(struct worker *worker)
{
	if (worker->host->pv_restore_apart)
		worker->host->pv_restore_apart(worker->theirs, &worker->job);
	else
		pv_restore_here(worker->host, worker->theirs, &worker->job);
}

/* If the worker has stopped, the rest is still read: a damaged record may be the cause. */
static int copy_in(struct worker *worker, const struct incoming *domain, struct stream *stream,
		   struct chaos_error *error)
{
	while (!stream_get(stream, error)) {
		ssize_t count = 0;

		if (stream->type != SAVE_LIBXC)
			return stream->type == SAVE_END ? 0 : stream_refuse(stream, error);
		if (domain->make_room(domain->host, domain->flavour, error))
			return -1;
		for (size_t sent = 0; sent < stream->length && count >= 0; sent += count)
			count = TEMP_FAILURE_RETRY(send(worker->ours,
							(char *)stream->payload + sent,
							stream->length - sent, MSG_NOSIGNAL));
	}
	return -1;
}

int pv_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error)
{
	const struct record_facts *facts = domain->facts;
	struct worker worker = { .host = domain->host,
				 .work = restore,
				 .job = { .domid = facts->domid,
					  .maxmem_mib = domain->flavour->maxmem_mib,
					  .store_port = facts->store_port,
					  .console_port = facts->console_port } };

	if (start(&worker, error) ||
	    finish(&worker, copy_in(&worker, domain, stream, error), "restore", error))
		return -1;
	domain->loader->console_gfn = worker.job.console_frame;
	domain->loader->store_gfn = worker.job.store_frame;
	return 0;
}
