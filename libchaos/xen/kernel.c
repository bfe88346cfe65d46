// SPDX-License-Identifier: BSD-2-Clause
#include "xen/kernel.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "xen/loader.h"

/* Of the kernels that nothing holds, this many are kept. */
#define IDLE_KERNELS_MAX 16
#define IDLE_BYTES_MAX (128 * MIB)

struct kernel_cache {
	pthread_mutex_t lock;
	pthread_cond_t loaded;
	TAILQ_HEAD(, kernel) list; /* the latest first */
	pthread_mutex_t unpack_lock; /* so that only one kernel at a time is in memory whole */
};

/* The kernel or its ramdisk, as messages name it. */
struct named_file {
	const char *role;
	const char *path;
	int fd;
	uint64_t limit_mib;
};

static struct file_identity identity_of(const struct stat *status)
{
	return (struct file_identity){ status->st_dev, status->st_ino, status->st_size,
				       status->st_mtim, status->st_ctim };
}

static int identify(struct file_identity *identity, const struct named_file *source,
		    struct chaos_error *error)
{
	struct stat status;

	memset(identity, 0, sizeof(*identity));
	if (!source->path)
		return 0;
	if (fstat(source->fd, &status))
		return error_errno(error, "cannot read %s \"%.400s\"", source->role, source->path);
	if (!S_ISREG(status.st_mode) || !status.st_size)
		return error_invalid(error, "%s \"%.400s\" is %s", source->role, source->path,
				     S_ISREG(status.st_mode) ? "empty" : "not a file");
	if ((uint64_t)status.st_size > source->limit_mib * MIB)
		return error_invalid(error, "%s \"%.400s\" is larger than the limit of %lu MiB",
				     source->role, source->path, source->limit_mib);
	*identity = identity_of(&status);
	return 0;
}

static bool same_file(const struct file_identity *a, const struct file_identity *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* A file that has only been removed, or had another put in its place, still has its bytes. */
static bool is_unchanged(int fd, const struct file_identity *before)
{
	struct file_identity now;
	struct stat status;

	if (fstat(fd, &status))
		return false;
	now = identity_of(&status);
	if (!status.st_nlink)
		now.changed = before->changed;
	return same_file(&now, before);
}

bool kernel_is_stale(const struct kernel *kernel)
{
	return kernel->ramdisk >= 0 && !is_unchanged(kernel->ramdisk, &kernel->ramdisk_identity);
}

int kernel_read_ramdisk(const struct kernel *kernel, void *buffer, struct chaos_error *error)
{
	ssize_t size = read_fully(kernel->ramdisk, buffer, kernel->ramdisk_identity.size, 0);

	if (size < 0)
		return error_errno(error, "cannot read the ramdisk");
	if (size != kernel->ramdisk_identity.size || kernel_is_stale(kernel))
		return error_invalid(error, "the ramdisk changed while it was being read");
	return 0;
}

static int load_kernel(struct chaos_host *host, struct kernel *kernel,
		       const struct named_file *source, struct chaos_error *error)
{
	int result;

	/* libxenguest would blame the kernel. */
	if (domain_check_type(host, kernel->type, error))
		return -1;
	result = private_copy_of_file(&kernel->file, source->fd, kernel->kernel_identity.size);
	if (result && errno != ENODATA)
		return error_errno(error, "cannot read kernel \"%.400s\"", source->path);
	if (result || !is_unchanged(source->fd, &kernel->kernel_identity))
		return error_invalid(error, "kernel \"%.400s\" changed while it was being read",
				     source->path);
	guard(&host->kernels->unpack_lock);
	return loader_examine(host, kernel, source->path, error);
}

/* These three need the lock. */

static void forget(struct kernel_cache *cache, struct kernel *kernel)
{
	TAILQ_REMOVE(&cache->list, kernel, link);
	private_copy_free(&kernel->file);
	close_fd(&kernel->ramdisk);
	free(kernel);
}

static struct kernel *find(struct kernel_cache *cache, const struct kernel *wanted)
{
	struct kernel *kernel;

	TAILQ_FOREACH(kernel, &cache->list, link)
		if (kernel->type == wanted->type &&
		    same_file(&kernel->kernel_identity, &wanted->kernel_identity) &&
		    same_file(&kernel->ramdisk_identity, &wanted->ramdisk_identity))
			return kernel;
	return NULL;
}

/* It drops the lock meanwhile. Others who want this kernel wait, and read nothing themselves. */
static struct kernel *load(struct chaos_host *host, const struct kernel *wanted,
			   const struct named_file *file, struct chaos_error *error)
{
	struct kernel *kernel = allocate(sizeof(*kernel), error);
	int result;

	if (!kernel)
		return NULL;
	*kernel = *wanted;
	kernel->is_loading = true;
	TAILQ_INSERT_HEAD(&host->kernels->list, kernel, link);
	pthread_mutex_unlock(&host->kernels->lock);
	result = load_kernel(host, kernel, file, error);
	pthread_mutex_lock(&host->kernels->lock);
	kernel->is_loading = false;
	pthread_cond_broadcast(&host->kernels->loaded);
	if (!result)
		return kernel;
	forget(host->kernels, kernel);
	return NULL;
}

static struct kernel *hold(struct chaos_host *host, const struct kernel *wanted,
			   const struct named_file *file, const struct named_file *ramdisk,
			   struct chaos_error *error)
{
	struct kernel *kernel;

	guard(&host->kernels->lock);
	while ((kernel = find(host->kernels, wanted)) && kernel->is_loading)
		pthread_cond_wait(&host->kernels->loaded, &host->kernels->lock);
	if (!kernel)
		kernel = load(host, wanted, file, error);
	if (!kernel)
		return NULL;
	if (ramdisk->path && kernel->ramdisk < 0)
		kernel->ramdisk = fcntl(ramdisk->fd, F_DUPFD_CLOEXEC, 0);
	if (ramdisk->path && kernel->ramdisk < 0) {
		error_errno(error, "cannot read ramdisk \"%.400s\"", ramdisk->path);
		return NULL;
	}
	TAILQ_REMOVE(&host->kernels->list, kernel, link);
	TAILQ_INSERT_HEAD(&host->kernels->list, kernel, link);
	kernel->holders++;
	return kernel;
}

static int check_fit(const struct kernel *kernel, const struct chaos_config *config,
		     struct chaos_error *error)
{
	uint64_t end = kernel->end + kernel->ramdisk_identity.size;

	if (end < config->memory_mib * MIB)
		return 0;
	return error_invalid(
		error,
		"%u MiB of memory is too little: the kernel%s alone %s %llu MiB, and the guest needs more to run",
		config->memory_mib, config->ramdisk ? " and the ramdisk" : "",
		config->ramdisk ? "fill" : "fills", end / MIB + 1);
}

struct kernel *kernel_get(struct chaos_host *host, const struct files *files,
			  const struct chaos_config *config, struct chaos_error *error)
{
	const struct named_file file = { "kernel", config->kernel, files_get(files, FILE_KERNEL, 0),
					 KERNEL_MAX_MIB };
	const struct named_file ramdisk = { "ramdisk", config->ramdisk,
					    files_get(files, FILE_RAMDISK, 0), RAMDISK_MAX_MIB };
	struct kernel wanted = { .type = config->type, .ramdisk = -1 }, *kernel;

	/* The first check_fit() spares reading the kernel if the ramdisk could never fit. */
	if (identify(&wanted.kernel_identity, &file, error) ||
	    identify(&wanted.ramdisk_identity, &ramdisk, error) ||
	    check_fit(&wanted, config, error))
		return NULL;
	kernel = hold(host, &wanted, &file, &ramdisk, error);
	if (kernel && check_fit(kernel, config, error)) {
		kernel_release(host, kernel);
		return NULL;
	}
	return kernel;
}

struct kernel *kernel_hold(struct chaos_host *host, struct kernel *kernel)
{
	if (!kernel)
		return NULL;
	guard(&host->kernels->lock);
	kernel->holders++;
	return kernel;
}

/* Keep the latest idle kernels that fit the limits. */
static void trim(struct kernel_cache *cache, unsigned int count)
{
	uint64_t room = IDLE_BYTES_MAX;

	for (struct kernel *kernel = TAILQ_FIRST(&cache->list), *next; kernel; kernel = next) {
		next = TAILQ_NEXT(kernel, link);
		if (kernel->holders || kernel->is_loading)
			continue;
		if (count && kernel->file.size <= room && !kernel->is_single_use) {
			count--;
			room -= kernel->file.size;
		} else {
			forget(cache, kernel);
		}
	}
}

void kernel_release(struct chaos_host *host, struct kernel *kernel)
{
	if (!kernel)
		return;
	guard(&host->kernels->lock);
	if (!--kernel->holders) {
		close_fd(&kernel->ramdisk);
		trim(host->kernels, IDLE_KERNELS_MAX);
	}
}

struct kernel_cache *kernel_cache_new(void)
{
	struct kernel_cache *cache = malloc(sizeof(*cache));

	if (cache)
		*cache = (struct kernel_cache){ PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
						TAILQ_HEAD_INITIALIZER(cache->list),
						PTHREAD_MUTEX_INITIALIZER };
	return cache;
}

void kernel_cache_free(struct kernel_cache *cache)
{
	if (cache)
		trim(cache, 0);
	free(cache);
}
