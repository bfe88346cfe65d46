// SPDX-License-Identifier: BSD-2-Clause
#include "xen/dying.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "base/text.h"
#include "xen/domain.h"
#include "xen/machine.h"

/* To hand fewer over would save next to nothing. */
#define FEW_PAGES (16 * PAGES_PER_MIB)

struct need {
	struct chaos_host *host;
	uint64_t pages;
};

static struct short_text path_of(const char *key)
{
	return short_text(FOLDER_DYING "/%.64s", key);
}

static int enter(struct chaos_host *host, const char *key)
{
	cleanup_close int fd =
		openat(host->run, path_of(key).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	return fd < 0 ? -1 : 0;
}

int dying_begin(struct chaos_host *host, const struct domain_info *info, const char *token)
{
	const struct short_text key = short_text("%u-%s", info->id, token);
	int result;

	if (info->pages <= FEW_PAGES || !info->is_hvm)
		return domain_destroy(host, info->id);
	result = domain_kill(host, info->id);
	if (result <= 0)
		return result;
	/* The file comes second, as it goes once its domain is found not to be dying. */
	if (enter(host, key.text))
		return domain_destroy(host, info->id);
	if (!host->release_later(key.text))
		dying_finish(host, key.text);
	return 0;
}

static bool is_met(const struct need *need)
{
	struct machine machine;

	return need->pages != DYING_ALL_PAGES && !machine_read(need->host, &machine) &&
	       machine.free_pages >= need->pages;
}

static void release(const char *key, void *context)
{
	const struct need *need = context;
	uint32_t domid = strtoul(key, NULL, 10);
	int result = 1;

	while (result > 0 && !is_met(need))
		result = domain_release_some(need->host, domid);
	if (!result || (result < 0 && errno == ESRCH))
		unlinkat(need->host->run, path_of(key).text, 0);
}

void dying_finish(struct chaos_host *host, const char *key)
{
	release(key, &(struct need){ host, DYING_ALL_PAGES });
}

void dying_make_room(struct chaos_host *host, uint64_t pages)
{
	folder_visit(host->run, FOLDER_DYING, release, &(struct need){ host, pages });
}
