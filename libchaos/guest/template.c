// SPDX-License-Identifier: BSD-2-Clause
#include "guest/template.h"

#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "format/page_file.h"
#include "guest/reap.h"
#include "guest/sharing.h"
#include "guest/templates.h"
#include "state/record_config.h"
#include "xen/control.h"
#include "xen/snapshot.h"
#include "xen/transfer.h"

/* For another process that is making it, which takes as long as reading the image. */
#define PATIENCE_MS 600000

int template_state(const struct record *record, struct stream *stream, struct chaos_error *error)
{
	*stream = (struct stream){ .fd = record->fd, .noun = "the template's state" };
	if (lseek(record->fd, RECORD_STATE_OFFSET, SEEK_SET) < 0)
		return error_errno(error, "cannot find %s", stream->noun);
	return 0;
}

int template_fill(struct start *start, const struct record *record, uint32_t holder,
		  struct chaos_error *error)
{
	cleanup_stream struct stream state = { 0 };
	struct shell *shell = start->shell;
	const struct flavour *flavour = &shell->flavour;
	uint32_t domid = shell->record.facts.domid;
	const struct incoming domain = { start->host, &shell->record.facts, flavour,
					 .loader = &shell->loader };
	uint32_t mib = flavour->private_mib;

	/* First, so that Xen copies no more ahead than it may have. */
	if (mib &&
	    sharing_reserve(start->host, &shell->record,
			    mib < flavour->memory_mib ? mib * PAGES_PER_MIB : domain_limit_of(mib),
			    start->plan.user, error))
		return -1;
	if (mib ? snapshot_share(start->host, domid, holder) :
		  snapshot_copy(start->host, domid, holder))
		return error_errno(error, "Xen cannot give it its template's memory");
	if (template_state(record, &state, error))
		return -1;
	return transfer_read_state(&domain, &state, error);
}

int template_read_image(struct chaos_host *host, struct shell *shell, const struct baked *baked,
			struct chaos_error *error)
{
	cleanup_close int memory = baked_file_open(baked, BAKED_MEMORY, error);
	cleanup_close int state = memory < 0 ? -1 : baked_file_open(baked, BAKED_STATE, error);
	struct page_file pages = { .fd = memory };
	cleanup_stream struct stream stream = {
		.fd = state, .noun = "its state", .format = &baked_format, .pages = &pages
	};

	return state < 0 ? -1 : shell_read(host, shell, &stream, error);
}

/* Returns 1 if another has got there first. */
static int load(struct chaos_host *host, struct shell *shell, const struct baked *baked,
		const char *key, struct chaos_error *error)
{
	cleanup_stream struct stream state = { 0 };
	struct record *record = &shell->record;
	uint32_t domid = record->facts.domid;

	memcpy(record->facts.template_key, key, strnlen(key, CONFIG_NAME_MAX));
	if (record_save(record, NULL))
		return record_failed(error);
	if (record_link(record, FOLDER_TEMPLATES, key))
		return errno == EEXIST ? 1 : record_failed(error);
	if (template_read_image(host, shell, baked, error) ||
	    template_state(record, &state, error) ||
	    transfer_write_policy(host, domid, &state, error) ||
	    transfer_write_state(host, domid, &state, error))
		return -1;
	if (domain_claim_pages(host, domid, 0) || snapshot_seal(host, domid, domid))
		return error_errno(error, "Xen cannot make a template of it");
	return record_commit(record) ? record_failed(error) : 0;
}

static int make(struct start *start, const struct baked *baked, const char *key,
		struct chaos_error *error)
{
	const struct shell *copy = start->shell;
	struct shell_plan plan = start->plan;
	struct shell *shell;
	int result;

	plan.nodes = copy->nodes;
	/* A copy that shares nothing can do without one. */
	plan.user = copy->flavour.private_mib ? plan.user : ROOM_FOR_SHELL;
	plan.flavour.private_mib = 0;
	shell = shell_build(start->host, start->config, &plan, &start->steps, error);
	if (!shell)
		return -1;
	result = load(start->host, shell, baked, key, error);
	if (result) {
		shell_discard(start->host, shell);
	} else {
		record_close(&shell->record);
		free(shell);
	}
	if (!result && start->host->on_template)
		start->host->on_template();
	return result < 0 ? -1 : 0;
}

/* Fails with ENOENT if there is none, and with EWOULDBLOCK while another changes it. */
static int try_open(struct chaos_host *host, const char *key, struct record *record)
{
	struct domain_info info;

	if (record_open(record, host->run, FOLDER_TEMPLATES, key, RECORD_PEEK))
		return -1;
	if (!flock(record->fd, LOCK_SH | LOCK_NB) && !record_is_pending(record) &&
	    domain_find_alive(host, &record->facts, &info) > 0) {
		futimens(record->fd, NULL);
		return 0;
	}
	record_close(record);
	/* Its maker may have been killed, or someone may have destroyed it. */
	reap_key_if_free(host, FOLDER_TEMPLATES, key);
	errno = EWOULDBLOCK;
	return -1;
}

int template_open(struct start *start, const struct baked *baked, struct record *record,
		  struct chaos_error *error)
{
	const struct shell *shell = start->shell;
	struct patience patience = { .limit_ms = PATIENCE_MS };
	const struct short_text key =
		short_text("%s%016llx-%llx-%s", templates_prefix(baked->folder).text,
			   (unsigned long long)baked->id,
			   shell->flavour.private_mib ? (unsigned long long)shell->nodes : 0,
			   shell->flavour.private_mib ? start->config->tenant : "");

	for (bool has_tried = false; try_open(start->host, key.text, record); has_tried = true) {
		bool is_missing = errno == ENOENT;

		if ((!is_missing && errno != EWOULDBLOCK) || (has_tried && patience_nap(&patience)))
			return error_errno(error, "cannot open its template");
		if (start->progress && start->progress(start->context, 0, 0))
			return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
		if (is_missing && make(start, baked, key.text, error))
			return -1;
	}
	return 0;
}
