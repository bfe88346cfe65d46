// SPDX-License-Identifier: BSD-2-Clause
#include "admission.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../chaosd/migration/policy.h"
#include "fuzz.h"

/* The scratch folder has this descriptor, so that an input can name a path in it. */
#define SCRATCH_FD 100
#define SCRATCH "/proc/self/fd/100"
#define ALLOWED SCRATCH "/in"
#define MAXMEM_MIB 16
#define LIST(...) { (char *[]){ __VA_ARGS__ }, COUNT_OF(((char *[]){ __VA_ARGS__ })) }

static const struct conf conf = {
	.memory_max_mib = MAXMEM_MIB,
	.kernels = LIST(ALLOWED),
	.disks = LIST(ALLOWED),
	.bridges = LIST("xenbr0", "ovs*"),
	.addresses = LIST("192.0.2.0/24", "2001:db8::/32"),
	.vifnames = LIST("guest-*"),
};

static char scratch[] = "/tmp/chaos-fuzz.XXXXXX";
static struct stat folder, file;

static int remove_entry(const char *path, const struct stat *status UNUSED, int type UNUSED,
			struct FTW *place UNUSED)
{
	return remove(path);
}

static void remove_scratch(void)
{
	nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void admission_setup(void)
{
	int fd;

	check(mkdtemp(scratch) && !atexit(remove_scratch));
	fd = open(scratch, O_PATH | O_CLOEXEC);
	check(fd >= 0 && dup2(fd, SCRATCH_FD) == SCRATCH_FD && !close(fd));
	check(!mkdir(ALLOWED, 0700) && !mknod(ALLOWED "/file", 0600, 0));
	check(!mknod(SCRATCH "/inner", 0600, 0));
	check(!symlink("file", ALLOWED "/link") && !symlink("../inner", ALLOWED "/out"));
	check(!stat(ALLOWED, &folder) && !stat(ALLOWED "/file", &file));
}

static bool is_inside(const struct stat *status)
{
	return status->st_dev == folder.st_dev &&
	       (status->st_ino == folder.st_ino || status->st_ino == file.st_ino);
}

/* It may be missing. */
static void check_kernel(const char *path)
{
	struct stat status;

	check(!path || (starts_with(path, ALLOWED) && (stat(path, &status) || is_inside(&status))));
}

static void check_route(char *bits)
{
	const char *address = strsep(&bits, "/");
	long length = bits ? strtol(bits, NULL, 10) : 128;
	uint8_t bytes[16];

	if (inet_pton(AF_INET6, address, bytes) == 1)
		check(!memcmp(bytes, "\x20\x01\x0d\xb8", 4) && length >= 32);
	else
		check(starts_with(address, "192.0.2.") && length >= 24);
}

static bool is_bridge(const char *name)
{
	return same_text(name, "xenbr0") || starts_with(name, "ovs");
}

static void check_vif(const struct config_vif *vif)
{
	char addresses[CONFIG_IP_MAX + 1], *rest = addresses, *address;

	check(!*vif->vifname || starts_with(vif->vifname, "guest-"));
	check(!*vif->gatewaydev || is_bridge(vif->gatewaydev));
	if (vif->script != CONFIG_VIF_ROUTE) {
		check(is_bridge(vif->bridge));
		return;
	}
	snprintf(addresses, sizeof(addresses), "%s", vif->ip ? vif->ip : "");
	while ((address = strsep(&rest, " ")))
		if (*address)
			check_route(address);
}

int admission_admit(void *context UNUSED, const struct chaos_config *config,
		    struct chaos_error *error)
{
	if (policy_admit(&conf, config, error))
		return -1;
	check(config->maxmem_mib <= MAXMEM_MIB);
	check_kernel(config->kernel);
	check_kernel(config->ramdisk);
	check_kernel(config->userdata);
	check(!config->baked);
	for (uint32_t i = 0; i < config->vif_count; i++)
		check_vif(&config->vifs[i]);
	for (uint32_t i = 0; i < config->disk_count; i++)
		check(starts_with(config->disks[i].target, ALLOWED) ||
		      same_text(config->disks[i].target,
				formatted("/var/lib/chaos/layers/%s", config->disks[i].vdev)));
	return 0;
}

static int open_checked(void *context UNUSED, enum file_role role, const char *what,
			const char *path, struct chaos_error *error)
{
	int fd = policy_open((void *)&conf, role, what, path, error);
	struct stat status;

	check(fd < 0 || (!fstat(fd, &status) && is_inside(&status)));
	return fd;
}

const struct opener admission_opener = { open_checked, NULL };
