// SPDX-License-Identifier: BSD-2-Clause
#include "api/container.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

#include "api/client.h"
#include "format/records.h"
#include "noxs_agent.h"
#include "state/baked_store.h"
#include "state/layer_file.h"
#include "state/volumes.h"
#include "xen/machine.h"

/* A copy starts with this much and what Linux needs to keep track of the rest, and then grows. */
#define BASE_MIB 40
#define MAXMEM_PER_MIB 48
/*
 * Clearing the pages that it gives back unused would take seconds. Its init turns that on again.
 * Persistent grants would take 4 MiB for each disk.
 */
#define CMDLINE                                                               \
	"quiet loglevel=3 noreplace-smp percpu_alloc=page xen_scrub_pages=0 " \
	"tsc=nowatchdog xen_blkfront.feature_persistent=0 noxs.show_owed " NOXS_CONTAINER_WORD

static int check_host(const struct chaos_host *host, struct chaos_error *error)
{
	if (host->noxs >= 0)
		return 0;
	return error_unavailable(error, "containers need noxs, which this host lacks (install "
					"chaos-hypervisor and chaos-dkms, and reboot)");
}

/* Its base is small, and would be baked at length for nothing. */
static int check_size(struct chaos_host *host, const struct chaos_config *config,
		      struct chaos_error *error)
{
	struct machine machine;

	if (machine_read(host, &machine))
		return error_errno(error, "cannot ask Xen about its memory");
	if (config->memory_mib <= machine.total_pages / PAGES_PER_MIB)
		return 0;
	return error_set(error, CHAOS_ERROR_NO_MEMORY,
			 "it needs %u MiB, and the whole host has %llu MiB", config->memory_mib,
			 machine.total_pages / PAGES_PER_MIB);
}

static int set_kernel(struct chaos_config *config, const struct container_base *base,
		      struct chaos_error *error)
{
	config->store = CONFIG_STORE_NOXS;
	return value_copy(&config->kernel, formatted("%s/kernel", base->guest), error) ?:
		       value_copy(&config->ramdisk, formatted("%s/initramfs", base->guest), error);
}

/* Only its shape counts, as each copy brings its own. */
static int add_first_vif(struct chaos_config *model, const struct config_vif *own,
			 struct chaos_error *error)
{
	if (config_add_item(model, "vif", "", error))
		return -1;
	model->vifs[0] = *own;
	model->vifs[0].ip = model->vifs[0].rate = NULL;
	model->vifs[0].rate_bytes = model->vifs[0].rate_interval_us = 0;
	model->vifs[0].mac[0] = model->vifs[0].vifname[0] = model->vifs[0].allow[0] = '\0';
	return 0;
}

/* It has nothing of the guest that asks but its size, since every tenant's copies come from it. */
static struct chaos_config *model_of(const struct container_base *base,
				     const struct chaos_config *config, int layer,
				     struct chaos_error *error)
{
	cleanup_config struct chaos_config *model =
		config_parse("type = 'pvh'; cmdline = '" CMDLINE "'", "the base", NULL, error);

	if (!model || set_kernel(model, base, error) ||
	    config_add_item(model, "disk",
			    formatted("vdev=" NOXS_CONTAINER_IMAGE ",access=ro,target=" IMAGE_FOLDER
				      "/%s/" IMAGE_ROOT,
				      base->image_id),
			    error) ||
	    config_add_item(model, "disk",
			    formatted("vdev=" NOXS_CONTAINER_LAYER ",target=/proc/%d/fd/%d",
				      getpid(), layer),
			    error) ||
	    (config->vif_count && add_first_vif(model, &config->vifs[0], error)))
		return NULL;
	model->maxmem_mib = config->maxmem_mib;
	model->memory_mib = MIN(config->memory_mib, BASE_MIB + config->maxmem_mib / MAXMEM_PER_MIB);
	model->vcpus = config->vcpus;
	model->maxvcpus = config->maxvcpus;
	model->limits = config->limits;
	return take_pointer(model);
}

static int make_layer(int volumes, int image, const struct container_base *base,
		      const struct chaos_config *config, struct chaos_error *error)
{
	cleanup_close int fd = openat(image, IMAGE_SETTINGS, O_RDONLY | O_CLOEXEC);
	cleanup_free char *bytes = allocate(IMAGE_SETTINGS_MAX, error);
	ssize_t size = fd >= 0 && bytes ? read_fully(fd, bytes, IMAGE_SETTINGS_MAX, 0) : -1;
	struct output settings;
	int layer;

	if (size < 0)
		return error_errno(error, "cannot read the image's settings");
	settings = output_new(false);
	output_bytes(&settings, bytes, size);
	records_add(&settings, "memory", formatted("%u", config->maxmem_mib));
	layer = records_check(&settings, SIZE_MAX, error) ?:
			layer_make(volumes, base->layer_mib, &settings, error);
	free(settings.text);
	return layer;
}

struct sweep {
	struct chaos_host *host;
	const struct container_base *base;
};

/* One that was baked from an earlier kernel goes, unless it is in use. */
static void remove_if_outdated(const char *name, void *context)
{
	const struct sweep *sweep = context;
	const char *own = sweep->base->name.text;

	if (!strncmp(name, own, strlen(BASE_PREFIX) + BASE_ID_DIGITS + 1) &&
	    strncmp(name, own, sweep->base->kin_length) != 0)
		chaos_baked_remove(sweep->host, name, NULL);
}

static int bake_base(struct chaos_host *host, int volumes, const struct container_base *base,
		     const struct chaos_config *config, chaos_progress *progress, void *context,
		     struct chaos_error *error)
{
	cleanup_close int image =
		check_size(host, config, error) ?: image_store_hold(base->image_id, error);
	cleanup_close int layer = image < 0 ? -1 : make_layer(volumes, image, base, config, error);
	cleanup_config struct chaos_config *model =
		layer < 0 ? NULL : model_of(base, config, layer, error);

	if (!model || bake_with_links(host, model, base->name.text, progress, context, error))
		return error_prefix(error, "cannot prepare image \"%s\"", config->image);
	folder_visit(AT_FDCWD, BAKED_FOLDER, remove_if_outdated, &(struct sweep){ host, base });
	return 0;
}

/* Returns the index of one from `from` on that has yet to be made, or the count. */
static uint32_t find_missing_volume(const struct config_words *volumes, uint32_t from,
				    struct config_volume *volume)
{
	for (; from < volumes->count; from++) {
		config_split_volume(volume, volumes->items[from]);
		if (volume->is_named && access(volume_file(volume->source).text, F_OK))
			break;
	}
	return from;
}

int container_provide(struct chaos_host *host, const struct chaos_config *config,
		      chaos_progress *progress, void *context, struct chaos_error *error)
{
	const struct config_words *volumes = &config->container.volumes;
	cleanup_close int folder = check_host(host, error) ?: volumes_lock(error);
	struct container_base base;
	struct config_volume volume;

	if (folder < 0 || container_find_base(&base, config, error) ||
	    (!container_base_exists(base.name.text) &&
	     bake_base(host, folder, &base, config, progress, context, error)))
		return -1;
	for (uint32_t i = 0; (i = find_missing_volume(volumes, i, &volume)) < volumes->count; i++)
		if (volume_make(folder, volume.source, error))
			return -1;
	if (!layer_file_is_missing(config))
		return 0;
	return layer_make_file(folder, layer_file_of(config), base.layer_mib, error);
}

/* chaosd is not in the sandbox that its client may be in. */
static int provide_anywhere(struct chaos_host *host, const struct chaos_config *config,
			    chaos_progress *progress, void *context, struct chaos_error *error)
{
	cleanup_call struct call call = { .progress = progress, .context = context };
	cleanup_free char *text = config_format(config, error);
	enum client_result result =
		text ? client_call(&call, REQUEST_PROVIDE, FIELDS(field_text(TAG_CONFIG, text)),
				   NULL, error) :
		       CLIENT_FAILED;

	if (result == CLIENT_NO_DAEMON)
		return container_provide(host, config, progress, context, error);
	return result == CLIENT_DONE ? 0 : -1;
}

struct chaos_config *container_prepare(struct chaos_host *host, const struct chaos_config *config,
				       chaos_progress *progress, void *context,
				       struct chaos_error *error)
{
	const struct config_words *volumes = &config->container.volumes;
	cleanup_config struct chaos_config *own = NULL;
	struct container_base base;
	struct config_volume volume;

	if (check_host(host, error) || container_find_base(&base, config, error))
		return NULL;
	own = container_config(config, base.name.text, error);
	if (own &&
	    (!container_base_exists(base.name.text) || layer_file_is_missing(own) ||
	     find_missing_volume(volumes, 0, &volume) < volumes->count) &&
	    provide_anywhere(host, own, progress, context, error))
		return NULL;
	return take_pointer(own);
}

struct chaos_config *container_rehearse(struct chaos_host *host, const struct chaos_config *config,
					struct chaos_error *error)
{
	cleanup_config struct chaos_config *own = NULL;
	struct container_base base;

	if (check_host(host, error) || container_find_base(&base, config, error))
		return NULL;
	own = container_config(config, base.name.text, error);
	if (!own || set_kernel(own, &base, error))
		return NULL;
	container_clear(own);
	free(take_pointer(own->baked));
	for (uint32_t i = own->disk_count; i--;)
		if (!strncmp(own->disks[i].target, VOLUME_FOLDER, strlen(VOLUME_FOLDER)) &&
		    access(own->disks[i].target, F_OK))
			config_remove_item(own, "disk", i);
	return take_pointer(own);
}
