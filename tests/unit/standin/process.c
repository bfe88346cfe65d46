// SPDX-License-Identifier: BSD-2-Clause
#include "process.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../../chaosd/metrics.h"
#include "log.h"
#include "state/copy_config.h"

#define SCRATCH "/tmp/chaos-unit.XXXXXX"
#define FD_LIMIT 64 /* past any that a test opens */

struct chaos_host *host;

static char scratch[] = SCRATCH;
static int xendevd_lock, shells_lock = -1;
static uint64_t inherited; /* a bit for each descriptor that was open before the process */
static bool wants_refill_thread;

/* What the pools need of the rest of chaosd. */

void metrics_changed(void)
{
}

void metrics_count_take(bool is_hit UNUSED)
{
}

void log_line(int priority UNUSED, const char *format UNUSED, ...)
{
}

STAND_IN(pthread_create);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
			  void *context)
{
	if (run == refill_run && !wants_refill_thread)
		return 0;
	return __real_pthread_create(thread, attributes, run, context);
}

/* So there is one CPU, as these stand-ins take no locks. */
STAND_IN(sched_getaffinity);
int __wrap_sched_getaffinity(pid_t process UNUSED, size_t size UNUSED, cpu_set_t *cpus UNUSED)
{
	return -1;
}

/* The fixture */

/* With the folders that lead to it. A path that ends in a slash gives just those. */
static void make_file(const char *path, const char *text, off_t size)
{
	char folder[128];
	int fd;

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
		mkdir(folder, 0700);
	}
	if (!*basename(path))
		return;
	fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	require(fd >= 0 && !ftruncate(fd, size) && !write_fully(fd, text, strlen(text)));
	close_fd(&fd);
}

int host_setup(void **state UNUSED)
{
	/* The vif of the first shell is on the bridge, and those of later ones have left it. */
	static const char *const files[] = { NOXS_DEVICE_PATH,
					     "/run/",
					     "/var/lib/",
					     "/var/log/",
					     "/sys/block/",
					     "/sys/class/net/xenbr0/bridge",
					     "/sys/class/net/xenbr0/mtu",
					     "/sys/class/net/xenbr0/brif/mtu",
					     "/sys/class/net/xenbr0/brif/vif1.0/" };
	int run;

	faults = (struct fault_plan){ 0 };
	if (!mkdtemp(memcpy(scratch, SCRATCH, sizeof(scratch))) || chdir(scratch))
		return -1;
	for (size_t i = 0; i < COUNT_OF(files); i++)
		make_file(files[i] + 1, "1500\n", 0);
	make_file("kernel", "a kernel", 0);
	make_file("disk", "", 4096);
	xen_reset();
	run = folders_open_run(RUN_FOLDER, NULL);
	xendevd_lock = daemon_claim(run, "xendevd", NULL);
	close_fd(&run);
	return xendevd_lock < 0;
}

static int remove_entry(const char *path, const struct stat *status UNUSED, int type UNUSED,
			struct FTW *place UNUSED)
{
	return remove(path);
}

int host_teardown(void **state UNUSED)
{
	faults = (struct fault_plan){ 0 };
	if (host)
		process_kill();
	close_fd(&xendevd_lock);
	return chdir("/") || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Its life */

static uint64_t open_descriptors(void)
{
	uint64_t set = 0;

	for (int fd = 0; fd < FD_LIMIT; fd++)
		set |= (uint64_t)(fcntl(fd, F_GETFD) >= 0) << fd;
	return set;
}

void process_start(void)
{
	inherited = open_descriptors();
	must(!(host = chaos_host_open(cause)));
}

void process_become_chaosd(bool has_refill_thread)
{
	wants_refill_thread = has_refill_thread;
	shells_lock = reap_claim_shells(host, true);
	require(shells_lock >= 0);
	must(!pools_start(host, cause));
}

void process_exit(void)
{
	if (host->pools && wants_refill_thread)
		pools_interrupt(host->pools);
	if (host->pools)
		pools_stop(host->pools);
	close_fd(&shells_lock);
	chaos_host_close(take_pointer(host));
	require(open_descriptors() == inherited && !xen.loaders);
}

void process_kill(void)
{
	uint64_t own = open_descriptors() & ~inherited;

	for (int fd = 0; fd < FD_LIMIT; fd++)
		if (own >> fd & 1)
			close(fd);
	host = NULL;
	shells_lock = -1;
	xen.loaders = 0;
}

/* What it does */

int create(const char *text, unsigned int flags, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = config_parse(text, "test", NULL, error);
	cleanup_free struct chaos_guest *guest =
		config ? chaos_guest_create(host, config, flags, error) : NULL;

	return guest ? 0 : -1;
}

static int never_stop(void *context UNUSED, uint64_t done UNUSED, uint64_t total UNUSED)
{
	return 0;
}

/* The client's part and chaosd's in one. */
int add_pool(const char *text, uint32_t count, struct chaos_error *error)
{
	cleanup_config struct chaos_config *given = config_parse(text, "test", NULL, error);
	cleanup_config struct chaos_config *config = NULL;
	cleanup_start struct start start = { host, .plan.user = ROOM_FOR_SHELL,
					     .progress = never_stop };

	if (given)
		config = given->baked ? copy_config(given, false, error) :
					config_copy_absolute(given, error);
	if (!config)
		return -1;
	start.config = config;
	start.source = source_of(config);
	return start_open(&start, error) ?: pools_add(host->pools, &start, count, error);
}

int refill_pools(struct chaos_error *error)
{
	struct pools *pools = host->pools;
	struct pool *pool;

	guard(&pools->lock);
	refill_discard(pools, &pools->stale);
	TAILQ_FOREACH(pool, &pools->list, link) {
		while (pool->status.ready < pool->status.target)
			if (refill_one(pools, pool, error))
				return -1;
	}
	return 0;
}

int bake(struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = config_parse(WEB, "test", NULL, error);

	return config ? chaos_baked_create(host, config, "image", -1, NULL, NULL, error) : -1;
}

int on_web(int (*call)(const struct chaos_guest *guest, struct chaos_error *error),
	   struct chaos_error *error)
{
	cleanup_free struct chaos_guest *guest = chaos_guest_find(host, "web", error);

	return guest ? call(guest, error) : -1;
}
