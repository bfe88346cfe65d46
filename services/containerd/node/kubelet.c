// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-kubelet: run a kubelet that takes Xen's memory and CPUs for its node's. It reads those from
 * /proc and /sys, so it gets a mount namespace with other files there.
 */
#include <sched.h>
#include <sys/mount.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "../common/support.h"

#define CPUS "/sys/devices/system/cpu"
#define NODES "/sys/devices/system/node"
#define MEMINFO "/proc/meminfo"
/* Pods are evicted once Dom0 has less than this share of its memory left. */
#define SPARE_PARTS 8
/* Each guest takes a sixtieth more than its limit, which a RuntimeClass has no way to say. */
#define TABLE_PARTS 61
#define GRACE "10s"

DEFINE_CLEANUP(close_host_at, struct chaos_host, chaos_host_close)

struct node {
	uint64_t cpus, guests_kib, dom0_kib;
};

/* What is free, and what the pods of an earlier kubelet have. Other guests keep theirs. */
static int measure(struct node *node, struct chaos_error *error)
{
	cleanup(close_host_at) struct chaos_host *host = chaos_host_open(error);
	cleanup(free_info_at) struct chaos_info *info = host ? chaos_info_read(host, error) : NULL;
	cleanup_guests struct chaos_guest **guests = info ? chaos_guest_list(host, error) : NULL;

	if (!guests)
		return -1;
	node->cpus = chaos_info_number(info, "nr_cpus");
	node->guests_kib = chaos_info_number(info, "free_memory") * 1024;
	node->dom0_kib = sysconf(_SC_PHYS_PAGES) * (sysconf(_SC_PAGESIZE) / 1024);
	for (struct chaos_guest **guest = guests; *guest; guest++) {
		cleanup_config struct chaos_config *config = chaos_guest_config(*guest, NULL);

		if (config && chaos_config_label(config, "kubernetes.namespace"))
			node->guests_kib += chaos_config_get_number(config, "memory", 0) * 1024;
	}
	node->guests_kib -= node->guests_kib / TABLE_PARTS;
	return 0;
}

static int put(const char *path, const char *text)
{
	make_parents(path);
	return file_write_text(AT_FDCWD, path, text);
}

static int show_cpus(uint64_t count)
{
	if (mount("chaos", CPUS, "tmpfs", 0, NULL) ||
	    (mount("chaos", NODES, "tmpfs", 0, NULL) && errno != ENOENT))
		return -1;
	for (uint64_t cpu = 0; cpu < count; cpu++)
		if (put(formatted(CPUS "/cpu%" PRIu64 "/topology/core_id", cpu),
			formatted("%" PRIu64 "\n", cpu)) ||
		    put(formatted(CPUS "/cpu%" PRIu64 "/topology/physical_package_id", cpu),
			"0\n") ||
		    mkdir(formatted(CPUS "/cpu%" PRIu64 "/cache", cpu), 0755))
			return -1;
	return put(CPUS "/online", formatted("0-%" PRIu64 "\n", count - 1));
}

/* The total is its first line. */
static int show_memory(uint64_t kib)
{
	cleanup_free char *real = file_read(AT_FDCWD, MEMINFO, MIB, NULL);
	cleanup_free char *shown =
		real ? text_new("MemTotal: %" PRIu64 " kB%s", kib, strchrnul(real, '\n')) : NULL;

	return !shown || put(CPUS "/meminfo", shown) ?
		       -1 :
		       mount(CPUS "/meminfo", MEMINFO, NULL, MS_BIND, NULL);
}

/* The volumes that the kubelet mounts must still reach containerd. */
static int show(const struct node *node)
{
	if (mount(NULL, "/", NULL, MS_SHARED | MS_REC, NULL) || unshare(CLONE_NEWNS) ||
	    mount(NULL, "/proc", NULL, MS_SLAVE, NULL) || mount(NULL, "/sys", NULL, MS_SLAVE, NULL))
		return -1;
	return show_cpus(node->cpus) ?: show_memory(node->guests_kib + node->dom0_kib);
}

/*
 * Dom0's memory is reserved, so the scheduler hands out only the guests'. The kubelet subtracts
 * what Dom0 uses from the total, so the guests' is also added to the level at which it evicts.
 */
static int run(const struct node *node, char *const *given)
{
	cleanup(list_free) struct vector arguments = { 0 };

	list_add(&arguments, text_new("%s", *given));
	list_add(&arguments, text_new("--system-reserved=memory=%" PRIu64 "Ki", node->dom0_kib));
	list_add(&arguments, text_new("--eviction-soft=memory.available<%" PRIu64 "Ki",
				      node->guests_kib + node->dom0_kib / SPARE_PARTS));
	list_add(&arguments, text_new("--eviction-soft-grace-period=memory.available=" GRACE));
	for (char *const *word = given + 1; *word; word++)
		list_add(&arguments, text_new("%s", *word));
	execvp(*given, arguments.items);
	return report("cannot run %s: %m", *given);
}

int main(int argc, char **argv)
{
	bool wants_help = argc > 1 && is_among(argv[1], "-h --help");
	struct chaos_error error;
	struct node node = { 0 };

	if (argc > 1 && !strcmp(argv[1], "--version"))
		return printf("chaos-kubelet %s\n", chaos_version()) < 0;
	if (argc < 2 || *argv[1] == '-') {
		fputs("usage: chaos-kubelet KUBELET [ARGUMENT...]\n\n"
		      "Run a kubelet that tells the scheduler of Xen's memory and CPUs.\n\n"
		      "  -h, --help     print this\n"
		      "      --version  print the version\n",
		      wants_help ? stdout : stderr);
		return wants_help ? EXIT_SUCCESS : EXIT_USAGE;
	}
	if (measure(&node, &error))
		return -report("%s", error.message);
	if (show(&node))
		return -report("cannot give the kubelet its own /proc and /sys: %m");
	return -run(&node, argv + 1);
}
