// SPDX-License-Identifier: BSD-2-Clause
/*
 * A PV guest's dump is libxenguest's. For a PVH guest that would try to map a million empty
 * frames one by one, so this writes an ordinary ELF core, with physical addresses.
 */
#include "xen/core.h"

#include <elf.h>
#include <string.h>
#include <sys/param.h>
#include <sys/procfs.h>
#include <sys/stat.h>
#include <sys/user.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xenguest.h>

#include "state/lease.h"
#include "state/output.h"
#include "state/record_config.h"
#include "xen/machine.h"
#include "xen/private.h"

#define SMALL_HOLE_PAGES 256
#define SEGMENTS_MAX 64

struct dump {
	struct chaos_host *host;
	const struct record *record;
	uint32_t domid;
	int fd;
	int failure; /* an errno */
	struct frames present;
	chaos_progress *progress;
	void *context;
	uint64_t done, total;
};

struct vcpu_note {
	Elf64_Nhdr header;
	char name[8];
	struct elf_prstatus status;
} __attribute__((packed));

static void put(struct dump *dump, const void *bytes, size_t size)
{
	if (dump->failure)
		return;
	dump->done = MIN(dump->done + size, dump->total);
	if (write_fully(dump->fd, bytes, size) || lease_check(dump->record))
		dump->failure = errno;
	else if (dump->progress && dump->progress(dump->context, dump->done, dump->total))
		dump->failure = EINTR;
}

static int put_for_libxenguest(xc_interface *xen, void *dump, char *bytes, unsigned int size)
{
	(void)xen;
	put(dump, bytes, size);
	return -((struct dump *)dump)->failure;
}

/* The next segment from `from` on. The last takes in all that is left, with its gaps. */
static struct frame_range segment_at(const struct frames *present, uint64_t from, bool is_last)
{
	struct frame_range range = { .first = frames_next(present, from) };

	for (range.end = range.first; range.end < present->limit; range.end++) {
		if (frames_has(present, range.end))
			continue;
		/* A balloon leaves many small holes, which read as zeros. */
		if (frames_next(present, range.end) == present->limit ||
		    (!is_last && frames_next(present, range.end) - range.end > SMALL_HOLE_PAGES))
			break;
		range.end = frames_next(present, range.end) - 1;
	}
	return range;
}

static void put_vcpu(struct dump *dump, uint32_t vcpu)
{
	struct vcpu_note note = { .header = { sizeof("CORE"), sizeof(note.status), NT_PRSTATUS },
				  .name = "CORE" };
	vcpu_guest_context_any_t context = { 0 };
	const struct cpu_user_regs_x86_64 *from = &context.x64.user_regs;
	struct user_regs_struct registers;

	/* One that is offline has none. */
	xc_vcpu_getcontext(dump->host->xen, dump->domid, vcpu, &context);
	registers = (struct user_regs_struct){
		.r15 = from->r15,
		.r14 = from->r14,
		.r13 = from->r13,
		.r12 = from->r12,
		.r11 = from->r11,
		.r10 = from->r10,
		.r9 = from->r9,
		.r8 = from->r8,
		.rax = from->rax,
		.rbx = from->rbx,
		.rcx = from->rcx,
		.rdx = from->rdx,
		.rsi = from->rsi,
		.rdi = from->rdi,
		.rbp = from->rbp,
		.rsp = from->rsp,
		.rip = from->rip,
		.eflags = from->rflags,
		.cs = from->cs,
		.ss = from->ss,
	};
	note.status.pr_pid = vcpu + 1;
	memcpy(note.status.pr_reg, &registers, sizeof(registers));
	put(dump, &note, sizeof(note));
}

static void put_pages(struct dump *dump, struct frame_range range, off_t offset)
{
	for (uint64_t first = frames_next(&dump->present, range.first);
	     first < range.end && !dump->failure;) {
		cleanup_view struct memory_view view = { 0 };
		size_t count = 0;

		while (count < MEMORY_MAP_MAX && frames_has(&dump->present, first + count))
			count++;
		if (memory_view_open_whole(&view, dump->host, dump->domid, first, count) ||
		    lseek(dump->fd, offset + (first - range.first) * XC_PAGE_SIZE, SEEK_SET) < 0)
			dump->failure = errno;
		put(dump, view.pages, count * XC_PAGE_SIZE);
		first = frames_next(&dump->present, first + count);
	}
}

static void put_elf(struct dump *dump, uint32_t vcpus)
{
	struct frame_range ranges[SEGMENTS_MAX];
	Elf64_Phdr segments[1 + SEGMENTS_MAX] = {
		{ .p_type = PT_NOTE,
		  .p_offset = sizeof(Elf64_Ehdr) + sizeof(segments),
		  .p_filesz = vcpus * sizeof(struct vcpu_note) }
	};
	Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_CORE,
		.e_machine = EM_X86_64,
		.e_version = EV_CURRENT,
		.e_phoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_phentsize = sizeof(Elf64_Phdr),
	};
	uint64_t offset =
		(segments[0].p_offset + segments[0].p_filesz + XC_PAGE_SIZE) & XC_PAGE_MASK;
	int count = 0;

	for (uint64_t from = 0;
	     count < SEGMENTS_MAX && frames_next(&dump->present, from) < dump->present.limit;
	     from = ranges[count++].end) {
		struct frame_range range =
			segment_at(&dump->present, from, count == SEGMENTS_MAX - 1);
		uint64_t address = range.first * XC_PAGE_SIZE,
			 size = (range.end - range.first) * XC_PAGE_SIZE;

		ranges[count] = range;
		segments[1 + count] =
			(Elf64_Phdr){ PT_LOAD, PF_R | PF_W | PF_X, offset, address, address, size,
				      size,    XC_PAGE_SIZE };
		offset += size;
	}
	header.e_phnum = 1 + count;
	put(dump, &header, sizeof(header));
	put(dump, segments, sizeof(segments));
	for (uint32_t vcpu = 0; vcpu < vcpus; vcpu++)
		put_vcpu(dump, vcpu);
	for (int i = 0; i < count; i++)
		put_pages(dump, ranges[i], segments[1 + i].p_offset);
}

static int write_dump(struct dump *dump, const struct flavour *flavour, const char *path,
		      struct chaos_error *error)
{
	if (flavour->type == CONFIG_PV) {
		xen_complaint_clear();
		if (xc_domain_dumpcore_via_callback(dump->host->xen, dump->domid, dump,
						    put_for_libxenguest) &&
		    !dump->failure)
			return error_set(error, CHAOS_ERROR_SYSTEM, "%s", xen_complaint());
	} else {
		if (frames_init(&dump->present, frames_limit(flavour)))
			return error_no_memory(error);
		if (survey_memory(dump->host, dump->domid, flavour, &dump->present, NULL, true,
				  error))
			return -1;
		put_elf(dump, flavour->vcpus);
	}
	if (dump->failure == EINTR)
		return error_set(error, CHAOS_ERROR_CANCELLED, "interrupted");
	errno = dump->failure;
	return errno ? error_errno(error, "cannot write to %.400s", path) : 0;
}

int core_dump_to(struct chaos_host *host, const struct record *record, const char *path,
		 chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = record_config(record, error);
	struct dump dump = { .host = host,
			     .record = record,
			     .domid = record->facts.domid,
			     .progress = progress,
			     .context = context };
	cleanup_output struct output output = OUTPUT_CLOSED;
	struct flavour flavour;
	int result;

	if (!config || output_open(&output, host->run, path, error))
		return -1;
	flavour = flavour_of(config);
	dump.fd = output.fd;
	dump.total = config->memory_mib * MIB;
	result = write_dump(&dump, &flavour, path, error);
	free(dump.present.words);
	return result ?: output_commit(&output, error);
}

int core_dump(struct chaos_host *host, const struct record *record, struct chaos_error *error)
{
	/* A peer chooses its guests' names, and must not fill the disk or replace our dumps. */
	const struct short_text path =
		record->facts.is_from_peer ? short_text(CORE_FOLDER "/migrated") :
					     short_text(CORE_FOLDER "/%s.core", record->facts.name);

	mkdir(STATE_FOLDER, 0755);
	mkdir(CORE_FOLDER, 0700);
	return core_dump_to(host, record, path.text, NULL, NULL, error);
}
