// SPDX-License-Identifier: BSD-2-Clause
/* A container's bundle and root. The shim has made its spec fit the guest. */
#include <sys/mount.h>
#include <sys/stat.h>

#include "pod.h"

#define CGROUP_MS 2000

/* The layer goes with the container, so nothing is ever worth a flush. */
static int mount_overlay(const char *bundle, const char *image, const char *device,
			 const char *root)
{
	const struct short_text layer = short_text("%s/layer", bundle);
	const struct short_text upper = short_text("%s/upper", layer.text);
	const struct short_text work = short_text("%s/work", layer.text);
	struct stat top;

	if (stat(image, &top) || volume_mount_disk(device, layer.text, false) ||
	    mkdir(work.text, 0700) || mkdir(upper.text, top.st_mode & ALLPERMS) ||
	    chown(upper.text, top.st_uid, top.st_gid))
		return -1;
	return mount("overlay", root, "overlay", MS_NOATIME,
		     formatted("lowerdir=%s,upperdir=%s,workdir=%s,xino=on,volatile", image,
			       upper.text, work.text));
}

static int bind_parts(const struct call *call, const char *root)
{
	struct json_object *part;

	for_each_item(part, array_at(call->request, "parts")) {
		uint32_t volume = number_at(part, "volume");
		const char *path = text_at(part, "path");

		if (volume_bind_part(volume ? formatted(POD_VOLUME, volume) : root, path, !volume,
				     formatted(POD_PART, call->number, part_index)))
			return error_errno(call->error, "cannot find %.200s within its volume",
					   path);
	}
	return 0;
}

/* It is a mount, so that all that is in it goes at once. */
static int make_bundle(const struct call *call, const char *bundle)
{
	const struct short_text volume =
		short_text(POD_VOLUME, (uint32_t)number_at(call->request, "root"));
	const struct short_text root = short_text("%s/root", bundle);
	struct json_object *spec = object_at(call->request, "spec");
	const char *layer = text_at(call->request, "layer");

	object_set(object_at(spec, "root"), (struct member)TEXT("path", root.text));
	object_set(object_at(spec, "linux"),
		   (struct member)TEXT("cgroupsPath", formatted(CGROUP_PATH, call->number)));
	if (mkdir(bundle, 0755) || mount("bundle", bundle, "tmpfs", 0, "mode=755") ||
	    mknod(formatted(POD_REPORT, call->number), S_IFREG | 0666, 0) ||
	    mkdir(root.text, 0755) ||
	    (*layer ? mount_overlay(bundle, volume.text, layer, root.text) :
		      mount(volume.text, root.text, NULL, MS_BIND, NULL)))
		return error_errno(call->error, "cannot mount the container's root");
	if (file_write_text(AT_FDCWD, formatted("%s/config.json", bundle), json_text(spec)))
		return error_errno(call->error, "cannot write the container's spec");
	return bind_parts(call, root.text);
}

int container_start(const struct call *call)
{
	const struct short_text bundle = short_text(POD_BUNDLE, call->number);
	pid_t pid = make_bundle(call, bundle.text) ?:
						     process_start(call, call->number,
								   (const char *[]){ "run", "--bundle", bundle.text });

	if (pid > 0) {
		pids_name(call->number, pid);
		return 0;
	}
	container_end(call->number);
	container_remove(call->number);
	return -1;
}

/* Its other processes are still there if they are in the pod's PID namespace. */
void container_end(uint32_t number)
{
	unlink(formatted(POD_PID_NAMESPACE, number));
	file_write_text(AT_FDCWD, cgroup_file(number, "cgroup.kill").text, "1");
}

void container_remove(uint32_t number)
{
	struct patience patience = { .limit_ms = CGROUP_MS };

	while (rmdir(cgroup_file(number, "").text) && errno == EBUSY && !patience_nap(&patience))
		;
	umount2(formatted(POD_BUNDLE, number), MNT_DETACH);
	rmdir(formatted(POD_BUNDLE, number));
	tree_remove(AT_FDCWD, formatted("/run/crun/%u", number));
}
