/* SPDX-License-Identifier: BSD-2-Clause */
/* What only the files of this folder call. */
#ifndef XEN_PRIVATE_H
#define XEN_PRIVATE_H

#include "xen/layout.h"
#include "xen/transfer.h"

/* acpi.c: the ACPI tables from which a PVH guest learns of its vCPUs. */
#define ACPI_ADDRESS 0xfc000000U
#define ACPI_SIZE 4096

/* Fill in the page that goes at ACPI_ADDRESS. It starts with the RSDP. */
void acpi_build(uint8_t page[ACPI_SIZE], uint32_t vcpus);

/* elf.c: what libxenguest does not tell about a kernel's ELF file. */
struct elf_facts {
	bool whole; /* every segment lies inside the file */
	bool speaks_noxs;
};

/* The bytes may be anything. */
struct elf_facts elf_inspect(const void *file, size_t size);

/* cpu_policy.c */
int cpu_policy_write(struct chaos_host *host, uint32_t domid, struct stream *stream,
		     struct chaos_error *error);
/* Read the next record and give it to a domain, or refuse if this host lacks an instruction. */
int cpu_policy_read(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error);

/*
 * survey.c. Make `present` say which frames hold a PVH guest's memory: of those that it was built
 * with, and of the rest if it owns more. With `is_final`, for a guest that is suspended, a page
 * that is not found is an error.
 *
 * After an earlier survey, `dirty` may have the frames that Xen has logged since. Those include
 * each one that has come or gone, so the work then does not grow with the guest's size.
 */
int survey_memory(struct chaos_host *host, uint32_t domid, const struct flavour *flavour,
		  struct frames *present, const struct frames *dirty, bool is_final,
		  struct chaos_error *error);

/*
 * A PV guest's memory. Its page tables hold host frames, which libxenguest knows how to
 * rewrite, so its stream is carried whole.
 */
int pv_write(const struct outgoing *domain, struct chaos_error *error);
int pv_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error);

/*
 * A PVH guest's memory and state. libxenguest would walk all frames up to the special pages,
 * a million for any guest, and can restore only into a domain that has no memory yet.
 */
int pvh_write(const struct outgoing *domain, struct chaos_error *error);
int pvh_read(const struct incoming *domain, struct stream *stream, struct chaos_error *error);

/* pvh_state.c: the clock and the vCPUs. The reader takes the stream's last record. */
int pvh_write_state(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error);
int pvh_read_state(const struct incoming *domain, const struct stream *stream,
		   struct chaos_error *error);

#endif
