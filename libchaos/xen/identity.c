// SPDX-License-Identifier: BSD-2-Clause
#include "xen/identity.h"

#include <string.h>
#include <sys/stat.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "noxs_identity.h"
#include "xen/layout.h"

#define PAGES (sizeof(struct noxs_identity) / XC_PAGE_SIZE)
#define HEAD_SIZE offsetof(struct noxs_identity, userdata)

_Static_assert(sizeof(((struct noxs_identity *)0)->cmdline) > CONFIG_CMDLINE_MAX &&
		       sizeof(((struct noxs_identity *)0)->name) > CONFIG_NAME_MAX,
	       "a config's text must fit");
_Static_assert(PAGES <= MEMORY_MAP_MAX, "it is mapped whole");

int userdata_read(struct userdata *userdata, int fd, const char *path, struct chaos_error *error)
{
	struct stat status;
	ssize_t size;

	*userdata = (struct userdata){ 0 };
	if (fd < 0 || !path)
		return 0;
	if (!fstat(fd, &status) && !S_ISREG(status.st_mode))
		return error_invalid(error, "userdata \"%.400s\" is not a file", path);
	userdata->bytes = malloc(NOXS_USERDATA_MAX + 1);
	size = userdata->bytes ? read_fully(fd, userdata->bytes, NOXS_USERDATA_MAX + 1, 0) : -1;
	if (size < 0)
		return error_errno(error, "cannot read userdata \"%.400s\"", path);
	if (size > NOXS_USERDATA_MAX)
		return error_invalid(error,
				     "userdata \"%.400s\" is larger than the limit of %d KiB", path,
				     NOXS_USERDATA_MAX / 1024);
	userdata->size = size;
	return 0;
}

static struct noxs_identity *map(struct chaos_host *host, uint32_t domid, size_t count,
				 struct chaos_error *error)
{
	struct noxs_identity *identity =
		memory_map(host, domid, layout_identity().first, count, true);

	if (!identity)
		error_errno(error, "cannot map the pages of the guest's identity");
	return identity;
}

int identity_add_pages(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	struct noxs_identity *identity;
	xen_pfn_t frames[PAGES];

	for (size_t i = 0; i < PAGES; i++)
		frames[i] = layout_identity().first + i;
	if (xc_domain_populate_physmap_exact(host->xen, domid, PAGES, 0, 0, frames))
		return error_set(error, CHAOS_ERROR_NO_MEMORY, "not enough host memory");
	identity = map(host, domid, PAGES, error);
	if (!identity)
		return -1;
	memset(identity, 0, sizeof(*identity));
	xenforeignmemory_unmap(host->memory, identity, PAGES);
	return 0;
}

int identity_ensure_pages(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	struct noxs_identity *identity = map(host, domid, 1, NULL);

	if (identity)
		return xenforeignmemory_unmap(host->memory, identity, 1);
	if (identity_add_pages(host, domid, NULL))
		return error_set(
			error, CHAOS_ERROR_NO_MEMORY,
			"not enough host memory, or the guest has not ballooned down to its "
			"memory");
	return 0;
}

int identity_check_forking(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	struct noxs_identity *identity = map(host, domid, 1, error);
	bool is_awaited = identity && identity->state == NOXS_IDENTITY_WAITING;

	if (!identity)
		return -1;
	xenforeignmemory_unmap(host->memory, identity, 1);
	return is_awaited ?
		       0 :
		       error_invalid(error, "the guest obeyed an earlier request to suspend, and "
					    "is not prepared to be copied (try again)");
}

int identity_check_awaited(struct chaos_host *host, uint32_t domid, uint64_t *free_mark,
			   struct chaos_error *error)
{
	struct noxs_identity *identity = map(host, domid, 1, error);
	bool is_awaited = identity && identity->state == NOXS_IDENTITY_WAITING;

	if (!identity)
		return -1;
	*free_mark = identity->free_mark;
	xenforeignmemory_unmap(host->memory, identity, 1);
	if (is_awaited)
		return 0;
	return error_unsupported(
		error, "the guest got ready without waiting to be copied, so all copies would be "
		       "one (build it with this release's tinyx or unikernel runtime)");
}

int identity_give(struct chaos_host *host, uint32_t domid, const struct chaos_config *config,
		  const char *cmdline, const struct userdata *userdata, struct chaos_error *error)
{
	size_t count = (HEAD_SIZE + userdata->size + XC_PAGE_SIZE - 1) / XC_PAGE_SIZE;
	struct noxs_identity *identity = map(host, domid, count, error);

	if (!identity)
		return -1;
	memset(identity, 0, HEAD_SIZE);
	identity->state = NOXS_IDENTITY_GIVEN;
	memcpy(identity->uuid, config->uuid, sizeof(config->uuid));
	memcpy(identity->name, config->name, strlen(config->name));
	memcpy(identity->cmdline, cmdline, strlen(cmdline));
	identity->userdata_size = userdata->size;
	if (userdata->size)
		memcpy(identity->userdata, userdata->bytes, userdata->size);
	xenforeignmemory_unmap(host->memory, identity, count);
	return 0;
}
