// SPDX-License-Identifier: BSD-2-Clause
/* The keys that chaos does not resolve: each is accepted, ignored with a warning, or refused. */
#include "config/keys.h"

#define NO_SETTING "chaos has no setting for this; " USE_XL
#define TEXT_ONLY "guests have only a text console; " USE_XL
#define NO_HARDWARE "guests get no host hardware; " USE_XL

enum verdict {
	ACCEPT,
	WARN, /* xl too does nothing with it, though it asks for something */
	REFUSE,
	REFUSE_FOR_PVH, /* and accept for PV, where it means nothing */
};

static const struct group {
	enum verdict verdict;
	const char *keys;
	const char *defaults; /* values that ask for what the guest gets anyway, as "" and [] do */
	const char *advice;
} groups[] = {
	/* Generators write these whatever the guest's type, and only HVM guests have them. */
	{ ACCEPT,
	  .keys = "dhcp boot pae nx apic hpet serial vga stdvga videoram usb usbdevice soundhw "
		  "xen_platform_pci xen_platform_pci_bar_uc acpi_s3 acpi_s4 vpt_align oos nographic" },
	/* Details of what is refused below. */
	{ ACCEPT,
	  .keys = "vnclisten vncpasswd vncdisplay vncunused keymap display xauthority opengl spicehost "
		  "spiceport spicetls_port spicepasswd spicedisable_ticketing spiceagent_mouse "
		  "spicevdagent spice_clipboard_sharing spiceusbredirection spice_image_compression "
		  "spice_streaming_video pci_permissive pci_msitranslate pci_seize pci_power_mgmt rdm "
		  "rdm_mem_boundary pvshim_path pvshim_cmdline pvshim_extra altp2m_count" },
	/* A bootloader is always restricted, and has a user of its own. */
	{ ACCEPT, .keys = "bootloader_restrict bootloader_user" },
	/* How to run a device model, which these guests do not need. */
	{ ACCEPT, .keys = "device_model device_model_version device_model_user dm_restrict "
			  "device_model_stubdomain_seclabel stubdomain_kernel stubdomain_ramdisk "
			  "stubdomain_cmdline stubdomain_memory" },
	{ WARN,
	  "device_model_override device_model_args device_model_args_pv device_model_args_hvm "
	  "device_model_stubdomain_override",
	  "0", "guests have no device model; remove it" },
	{ WARN,
	  "bios bios_path_override firmware_override acpi_firmware acpi_laptop_slate smbios "
	  "smbios_firmware hdtype mmio_hole ms_vm_genid usbversion vendor_device viridian hvm_pirq "
	  "altp2mhvm mca_caps vkb_device gfx_passthru",
	  "0 none", "it is for HVM guests; remove it" },
	{ WARN, "shadow_memory", "0", "chaos sizes the paging pool itself; remove it" },
	{ WARN, "slice latency vif2 vncviewer", "0", "Xen no longer has it; remove it" },

	{ REFUSE, "firmware", "",
	  "name its file with kernel, such as /usr/lib/grub-xen/grub-x86_64-xen.bin of grub-xen-host" },
	{ REFUSE, "pvh", "0", "write type = \"pvh\" in its place" },
	{ REFUSE_FOR_PVH, "pvshim", "0", "use type = \"pv\", or run this guest with xl" },
	{ REFUSE, "vfb vkb vdispl vsnd vnc sdl spice", "0", TEXT_ONLY },
	{ REFUSE, "pci irqs iomem ioports dtdev usbctrl usbdev", "", NO_HARDWARE },
	{ REFUSE, "e820_host driver_domain passthrough", "0 disabled default", NO_HARDWARE },
	{ REFUSE, "channel pvcalls virtio vtpm", "",
	  "vif, disk and p9 are the only devices; " USE_XL },
	{ REFUSE, "vnuma llc_colors", "", "place the guest with cpus instead, or run it with xl" },
	{ REFUSE, "period extratime", "0", "it is for the RTDS scheduler; " USE_XL },
	{ REFUSE, "device_tree gic_version nr_spis sve tee vuart arm_sci",
	  "0 default disabled none unknown", "it is for Arm hosts; remove it" },
	{ REFUSE_FOR_PVH, "acpi hap", "1", NO_SETTING },
	{ REFUSE_FOR_PVH, "nestedhvm", "0", NO_SETTING },
	{ REFUSE, "timer_mode", "1 no_delay_for_missed_ticks", NO_SETTING },
	{ REFUSE, "tsc_mode", "0 default", NO_SETTING },
	{ REFUSE, "altp2m", "0 disabled", NO_SETTING },
	{ REFUSE, "cpuid", "host", NO_SETTING },
	{ REFUSE, "max_grant_version", "1", NO_SETTING },
	{ REFUSE, "on_soft_reset", "soft-reset", NO_SETTING },
	{ REFUSE, "xenstore_feature_mask", "0xffffffff 4294967295", NO_SETTING },
	{ REFUSE, "seclabel init_seclabel xenstore_quota", "", NO_SETTING },
	{ REFUSE,
	  "msr_relaxed vpmu vmtrace_buf_kb localtime rtc_timeoffset nomigrate "
	  "xend_suspend_evtchn_compat trap_unmapped_accesses",
	  "0", NO_SETTING },
};

/* xend put these on the kernel's command line. They are not xl's, so none is suggested. */
static const struct group xend_network = {
	WARN, "ip netmask gateway broadcast interface hostname nfs_server nfs_root", "",
	"if the guest's kernel needs it, put it on the command line, as in extra = \"ip=...\""
};

/* What xend and other tools call our keys. xl ignores these, and so loses the setting. */
static const struct {
	const char *key, *names;
} spellings[] = {
	{ "ramdisk", "initrd initramfs" },
	{ "extra", "args append kernel_args kernel_cmd kernelopts" },
	{ "bootloader_args", "bootargs" },
	{ "memory", "mem ram" },
	{ "maxmem", "maxmemory max_memory memory_max" },
	{ "maxvcpus", "vcpus_max" },
	{ "vcpus", "vcpu_avail" },
	{ "cpus", "cpu" },
	{ "cap", "cpu_cap" },
	{ "cpu_weight", "weight" },
	{ "pool", "cpupool" },
	{ "on_poweroff", "on_shutdown on_halt" },
	{ "on_reboot", "restart on_restart" },
	{ "vif", "nic nics" },
};

static const struct group *find_group(const char *key)
{
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		if (words_contain(groups[i].keys, key))
			return &groups[i];
	return words_contain(xend_network.keys, key) ? &xend_network : NULL;
}

static bool is_one_of(const struct setting *setting, const char *values)
{
	return setting && !setting->is_list && setting->count == 1 &&
	       words_contain(values, setting->values->text);
}

/* The config may not have its type yet. */
static bool is_pvh(const struct settings *settings)
{
	const struct setting *baked = settings_find(settings, "baked");

	return is_one_of(settings_find(settings, "type"), "pvh") ||
	       (baked && !setting_is_empty(baked));
}

/* A file may also serve other tools. What is typed for this one guest is meant to count. */
static bool may_ignore(const struct settings *settings, const struct setting *setting)
{
	return setting->place.origin && setting->place.line && !settings->is_strict &&
	       strlen(setting->key) <= WORD_MAX;
}

static int warn(struct chaos_config *config, const struct setting *setting, const char *advice,
		struct chaos_error *error)
{
	uint32_t count = config->warning_count;
	struct chaos_error *warnings;

	if (count > CHAOS_CONFIG_FAULTS_MAX)
		return 0;
	warnings = reallocarray(config->warnings, count + 1, sizeof(*warnings));
	if (!warnings)
		return error_no_memory(error);
	config->warnings = warnings;
	if (config->warning_count++ < CHAOS_CONFIG_FAULTS_MAX)
		error_unsupported(&warnings[count], "%s is ignored: %s", setting->key, advice);
	else
		error_unsupported(&warnings[count], "more keys are ignored from here on");
	place_format(&warnings[count], setting->place);
	return 0;
}

static bool is_other_spelling(const char *key)
{
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (words_contain(spellings[i].names, key))
			return true;
	return false;
}

/* A key of xl's is suggested only if none of ours is close. Returns its group, or NULL. */
static const struct group *suggest(struct suggestion *suggestion)
{
	const struct group *closest = NULL;

	for_each_key(key, config_keys)
		suggestion_offer(suggestion, key->name);
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		suggestion_offer_for(suggestion, spellings[i].key, spellings[i].names);
	if (*suggestion->hint)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(groups); i++) {
		const struct suggestion before = *suggestion;

		suggestion_offer(suggestion, groups[i].keys);
		if (strcmp(before.hint, suggestion->hint) != 0)
			closest = &groups[i];
	}
	return closest;
}

static int check_unknown(struct chaos_config *config, const struct settings *settings,
			 const struct setting *setting, struct chaos_error *error)
{
	struct suggestion suggestion = { .typo = setting->key };
	const struct group *group = suggest(&suggestion);

	if (is_other_spelling(setting->key) &&
	    (setting_is_empty(setting) ||
	     (!strcmp(setting->key, "cpu_cap") && is_one_of(setting, "0"))))
		return 0;
	if (group && group->verdict == REFUSE)
		return error_invalid_at(error, setting->place,
					"unknown key \"%.64s\"%s, which is not supported: %s",
					setting->key, suggestion.hint, group->advice);
	if (!*suggestion.hint && may_ignore(settings, setting))
		return warn(config, setting, "neither chaos nor xl has this key", error);
	/* An empty argument takes a file's key away, and its warning with it. */
	if (!*suggestion.hint && !setting->place.line && !setting_is_given(setting))
		return 0;
	return error_invalid_at(error, setting->place, "unknown key \"%.64s\"%s", setting->key,
				suggestion.hint);
}

int xl_key_check(struct chaos_config *config, const struct settings *settings,
		 const struct setting *setting, struct chaos_error *error)
{
	const struct group *group = find_group(setting->key);

	if (!group)
		return check_unknown(config, settings, setting, error);
	if (group->verdict == ACCEPT || setting_is_empty(setting) ||
	    is_one_of(setting, group->defaults) ||
	    (group->verdict == REFUSE_FOR_PVH && !is_pvh(settings)))
		return 0;
	if (group->verdict == WARN && may_ignore(settings, setting))
		return warn(config, setting, group->advice, error);
	error_unsupported(error, "%s is not supported: %s", setting->key, group->advice);
	return place_prefix(error, setting->place);
}
