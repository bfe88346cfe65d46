// SPDX-License-Identifier: BSD-2-Clause
/*
 * Xen can log a PV guest's writes only with shadow paging, which is deprecated and which Debian
 * leaves out. So this keeps a hash of each page that it has sent, and finds changes by reading all
 * pages again. The reader gets an ordinary stream of libxenguest's, in which a page may come
 * several times. Xen's docs/specs/libxc-migration-stream.pandoc has its layout.
 */
#include "xen/pv_live.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>
#include <xenguest.h>

#include "format/link.h"
#include "xen/control.h"
#include "xen/machine.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define BALLOON_LOOK_MS 250
#define BALLOON_PATIENCE_MS 30000
#define FEW_PAGES 256 /* to send while the guest waits */
#define BATCH_PAGES 256
#define READ_AHEAD (256 * 1024)

#define LIBXC_HEADERS_SIZE 40
#define LIBXC_ALIGNMENT 8
#define LIBXC_BATCH_MAX 1024
#define LIBXC_TYPE_SHIFT 32 /* of a page's type, in its entry */

enum libxc_type {
	LIBXC_PAGE_DATA = 0x01,
	LIBXC_P2M_FRAMES = 0x03,
	LIBXC_STATIC_DATA_END = 0x10,
};

struct libxc_record {
	uint32_t type;
	uint32_t length;
};

/* What follows the head of LIBXC_PAGE_DATA. Then come the pages of those entries that have one. */
struct libxc_pages {
	uint32_t count;
	uint32_t zero;
};

struct pv_live {
	const struct outgoing *domain;
	uint8_t keys[2][XXH3_SECRET_DEFAULT_SIZE]; /* random, so that no guest can aim at them */
	uint64_t frame_count; /* that the reader knows of */
	uint64_t *hashes; /* of what it has in each, or 0 */
	uint64_t changes; /* in this round */

	/* The record that is being filled. */
	struct {
		struct libxc_record record;
		struct libxc_pages pages;
		uint64_t entries[BATCH_PAGES];
	} head;
	uint32_t page_count;
	char pages[BATCH_PAGES][XC_PAGE_SIZE];
	char read_ahead[READ_AHEAD];
};

struct pv_live *pv_live_new(const struct outgoing *domain, struct chaos_error *error)
{
	cleanup_free struct pv_live *live = allocate(sizeof(*live), error);

	if (!live)
		return NULL;
	live->domain = domain;
	if (!random_bytes(live->keys[0], sizeof(live->keys[0])) &&
	    !random_bytes(live->keys[1], sizeof(live->keys[1])))
		return take_pointer(live);
	error_errno(error, "cannot get random bytes");
	return NULL;
}

void pv_live_free(struct pv_live *live)
{
	if (live)
		free(live->hashes);
	free(live);
}

static int put(struct pv_live *live, const void *bytes, size_t size, struct chaos_error *error)
{
	return stream_put(live->domain->stream, SAVE_LIBXC, bytes, size, NULL, 0, error);
}

static int flush(struct pv_live *live, struct chaos_error *error)
{
	size_t head_size = sizeof(live->head.pages) + live->head.pages.count * sizeof(uint64_t);
	size_t pages_size = live->page_count * XC_PAGE_SIZE;

	live->head.record = (struct libxc_record){ LIBXC_PAGE_DATA, head_size + pages_size };
	if (live->head.pages.count &&
	    stream_put(live->domain->stream, SAVE_LIBXC, &live->head,
		       sizeof(live->head.record) + head_size, live->pages, pages_size, error))
		return -1;
	live->head.pages.count = live->page_count = 0;
	return 0;
}

static bool has_page(uint64_t entry)
{
	uint32_t type = entry >> LIBXC_TYPE_SHIFT;

	return type != XEN_DOMCTL_PFINFO_XTAB && type != XEN_DOMCTL_PFINFO_XALLOC &&
	       type != XEN_DOMCTL_PFINFO_BROKEN;
}

/* Where the next entry's page goes. */
static char *next_page(struct pv_live *live)
{
	return live->pages[live->page_count];
}

/*
 * XXH3 multiplies 32-bit halves, so under one key it misses about one in 2^32 changes of some
 * everyday kinds, such as two words that swap places. Two keys make that one in 2^64.
 */
static uint64_t hash_of(const struct pv_live *live, const char *page)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < COUNT_OF(live->keys); i++)
		hash ^= XXH3_64bits_withSecret(page, XC_PAGE_SIZE, live->keys[i],
					       sizeof(live->keys[i]));
	return hash ?: 1;
}

static int add(struct pv_live *live, uint64_t entry, struct chaos_error *error)
{
	uint64_t frame = (uint32_t)entry;

	/* An entry with a type, such as a page table's, is past every frame, and is always sent. */
	if (entry < live->frame_count) {
		uint64_t hash = hash_of(live, next_page(live));

		if (hash == live->hashes[entry])
			return 0;
		live->hashes[entry] = hash;
	} else if (!has_page(entry) && frame < live->frame_count && live->hashes[frame]) {
		/* No record takes a page back, so it would be lost to the guest and to its new
		 * host. */
		return error_unavailable(error,
					 "the guest gave up memory that had been sent (try again)");
	}
	live->changes++;
	live->page_count += has_page(entry);
	live->head.entries[live->head.pages.count++] = entry;
	return live->head.pages.count == BATCH_PAGES ? flush(live, error) : 0;
}

static int report(struct pv_live *live, uint64_t pages, struct chaos_error *error)
{
	struct stream *stream = live->domain->stream;

	stream->done = MIN(stream->done + pages * XC_PAGE_SIZE, stream->total);
	return stream_report(stream, error);
}

/* Page tables wait for libxenguest, which rewrites them. */
static int copy_batch(struct pv_live *live, const struct xc_domain_meminfo *memory, uint64_t first,
		      uint64_t end, struct chaos_error *error)
{
	xenforeignmemory_handle *mapper = live->domain->host->memory;
	xen_pfn_t frames[BATCH_PAGES], host_frames[BATCH_PAGES];
	int failures[BATCH_PAGES], result = 0;
	size_t count = 0;
	char *pages;

	for (uint64_t frame = first; frame < end; frame++) {
		if (memory->pfn_type[frame] & XEN_DOMCTL_PFINFO_LTAB_MASK)
			continue;
		frames[count] = frame;
		host_frames[count++] = memory->p2m_table[frame];
	}
	if (!count)
		return 0;
	pages = xenforeignmemory_map(mapper, live->domain->record->facts.domid, PROT_READ, count,
				     host_frames, failures);
	if (!pages)
		return error_errno(error, "cannot read the guest's memory");
	for (size_t i = 0; i < count && !result; i++) {
		/* The guest may just have given it up. */
		if (failures[i])
			continue;
		/* The hash must be that of what is sent, and the guest is still writing. */
		memcpy(next_page(live), pages + i * XC_PAGE_SIZE, XC_PAGE_SIZE);
		result = add(live, frames[i], error);
	}
	xenforeignmemory_unmap(mapper, pages, count);
	return result ?: report(live, count, error);
}

static int copy_round(struct pv_live *live, struct chaos_error *error)
{
	const struct outgoing *domain = live->domain;
	struct xc_domain_meminfo memory = { 0 };
	uint64_t end;
	int result = 0;

	xen_complaint_clear();
	if (xc_map_domain_meminfo(domain->host->xen, domain->record->facts.domid, &memory))
		return error_set(error, CHAOS_ERROR_SYSTEM, "cannot find the guest's memory: %s",
				 xen_complaint());
	end = memory.guest_width == sizeof(xen_pfn_t) ? MIN(memory.p2m_size, live->frame_count) : 0;
	live->changes = domain->stream->done = 0;
	for (uint64_t first = 0; first < end && !result; first += BATCH_PAGES)
		result = copy_batch(live, &memory, first, MIN(first + BATCH_PAGES, end), error);
	xc_unmap_domain_meminfo(domain->host->xen, &memory);
	return result ?: flush(live, error);
}

/* A guest may still be obeying a mem-set. One that does not shrink is not waited for. */
static int await_balloon(struct pv_live *live, struct chaos_error *error)
{
	const struct outgoing *domain = live->domain;
	int64_t deadline_ms = monotonic_ms() + BALLOON_PATIENCE_MS;
	uint64_t before = UINT64_MAX;
	struct domain_info info;

	while (domain_find(domain->host, &domain->record->facts, &info) > 0 &&
	       info.pages > (uint64_t)domain->flavour.memory_mib * PAGES_PER_MIB &&
	       info.pages < before && monotonic_ms() < deadline_ms) {
		before = info.pages;
		usleep(BALLOON_LOOK_MS * 1000);
		if (stream_report(domain->stream, error))
			return -1;
	}
	return 0;
}

/* Stop when little is left, or when the guest writes as fast as this copies. */
int pv_live_copy(struct pv_live *live, struct chaos_error *error)
{
	const struct outgoing *domain = live->domain;
	uint64_t before = UINT64_MAX;

	if (await_balloon(live, error))
		return -1;
	for (int round = 0; round < MIGRATE_PV_ROUNDS_MAX; round++) {
		if (copy_round(live, error) || domain->await_reader(domain->context, error))
			return -1;
		if (live->changes <= FEW_PAGES || live->changes >= before)
			break;
		before = live->changes;
	}
	return 0;
}

/* A stream that ends early is no error here, as the thread that writes it knows the cause. */
static bool get(FILE *from, void *bytes, size_t size)
{
	return fread_unlocked(bytes, 1, size, from) == size;
}

static int relay_pages(struct pv_live *live, FILE *from, struct chaos_error *error)
{
	uint64_t entries[LIBXC_BATCH_MAX];
	struct libxc_pages pages;

	if (!get(from, &pages, sizeof(pages)))
		return 0;
	if (pages.count > LIBXC_BATCH_MAX)
		return error_unsupported(error, "libxenguest wrote %u pages at once", pages.count);
	if (!get(from, entries, pages.count * sizeof(*entries)))
		return 0;
	for (uint32_t i = 0; i < pages.count; i++) {
		if (has_page(entries[i]) && !get(from, next_page(live), XC_PAGE_SIZE))
			return 0;
		if (add(live, entries[i], error))
			return -1;
	}
	return report(live, pages.count, error);
}

/* That record starts with the guest's first frame and its last. */
static int note_frames(struct pv_live *live, const uint32_t *range, struct chaos_error *error)
{
	live->hashes = calloc(range[1] + 1ULL, sizeof(*live->hashes));
	if (!live->hashes)
		return error_no_memory(error);
	live->frame_count = range[1] + 1ULL;
	return 0;
}

static int relay_other(struct pv_live *live, FILE *from, const struct libxc_record *record,
		       bool is_wanted, struct chaos_error *error)
{
	size_t left = roundup((size_t)record->length, LIBXC_ALIGNMENT), size;

	if (flush(live, error) || (is_wanted && put(live, record, sizeof(*record), error)))
		return -1;
	for (; (size = MIN(left, sizeof(live->pages))) && get(from, live->pages, size);
	     left -= size) {
		if (record->type == LIBXC_P2M_FRAMES && !live->hashes &&
		    note_frames(live, (void *)live->pages, error))
			return -1;
		if (is_wanted && put(live, live->pages, size, error))
			return -1;
	}
	return 0;
}

/* Both streams start with the same headers and static records, which the reader takes once. */
static int relay_records(struct pv_live *live, FILE *from, bool is_wanted,
			 struct chaos_error *error)
{
	char headers[LIBXC_HEADERS_SIZE];
	struct libxc_record record;

	if (get(from, headers, sizeof(headers)) && is_wanted &&
	    put(live, headers, sizeof(headers), error))
		return -1;
	while (get(from, &record, sizeof(record))) {
		if (record.type == LIBXC_PAGE_DATA ?
			    relay_pages(live, from, error) :
			    relay_other(live, from, &record, is_wanted, error))
			return -1;
		is_wanted |= record.type == LIBXC_STATIC_DATA_END;
	}
	return ferror(from) ? error_errno(error, "cannot take the guest's memory from Xen") : 0;
}

/* A signal, such as the one that cancels a migration, must not look like the stream's end. */
static ssize_t read_socket(void *fd, char *bytes, size_t size)
{
	return TEMP_FAILURE_RETRY(recv(*(int *)fd, bytes, size, MSG_WAITALL));
}

static int relay(struct pv_live *live, int fd, bool is_first, struct chaos_error *error)
{
	FILE *from = fopencookie(&fd, "r", (cookie_io_functions_t){ .read = read_socket });
	int result;

	if (!from)
		return error_no_memory(error);
	setvbuf(from, live->read_ahead, _IOFBF, sizeof(live->read_ahead));
	result = relay_records(live, from, is_first, error);
	fclose(from);
	return result;
}

int pv_live_begin(struct pv_live *live, int fd, struct chaos_error *error)
{
	return relay(live, fd, true, error);
}

int pv_live_finish(struct pv_live *live, int fd, struct chaos_error *error)
{
	live->domain->stream->done = 0;
	return relay(live, fd, false, error);
}
