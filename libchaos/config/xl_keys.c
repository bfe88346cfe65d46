// SPDX-License-Identifier: BSD-2-Clause
/* The keys of xl that chaos does not resolve: each is ignored, or refused with advice. */
#include "config/keys.h"

struct group {
	const char *advice; /* NULL if the keys are ignored */
	const char *keys;
	const char *switches; /* more keys, for which 0 asks for nothing */
};

static const struct group groups[] = {
	/* xl too does nothing with these for a PV or PVH guest. */
	{ NULL,
	  "dhcp boot pae nx hpet serial vga stdvga videoram usb usbdevice soundhw "
	  "xen_platform_pci",
	  "" },
	{ "copy the kernel out of the guest's disk and name it with kernel",
	  "bootloader bootloader_args bootloader_user", "bootloader_restrict" },
	{ "put it on the kernel's command line, as in extra = \"ip=192.0.2.2/24\"",
	  "ip netmask gateway hostname nfs_server nfs_root", "" },
	{ "name the image with kernel", "baked", "" },
	{ "guests have only a text console; " USE_XL,
	  "vfb vkb vdispl vsnd vnclisten vncpasswd vncdisplay vncunused keymap display "
	  "xauthority nographic spicehost spiceport spicetls_port spicepasswd "
	  "spicedisable_ticketing spiceagent_mouse spicevdagent spice_clipboard_sharing "
	  "spiceusbredirection spice_image_compression spice_streaming_video",
	  "vnc vncviewer sdl opengl spice vkb_device" },
	{ "guests get no host hardware; " USE_XL,
	  "pci irqs iomem ioports dtdev passthrough rdm rdm_mem_boundary usbctrl usbdev",
	  "pci_permissive pci_msitranslate pci_seize pci_power_mgmt gfx_passthru e820_host "
	  "driver_domain" },
	{ "vif and disk are the only devices; " USE_XL, "channel p9 pvcalls virtio vtpm vif2", "" },
	{ "pin the guest with cpus, or run it with xl",
	  "cpus_soft pool cpu_weight period slice latency extratime vnuma llc_colors", "cap" },
	{ "guests have no device model or firmware; " USE_XL,
	  "device_model device_model_version device_model_override device_model_user "
	  "device_model_args device_model_args_pv device_model_args_hvm "
	  "device_model_stubdomain_seclabel stubdomain_kernel stubdomain_ramdisk "
	  "stubdomain_cmdline stubdomain_memory bios bios_path_override firmware "
	  "firmware_override acpi_firmware acpi_s3 acpi_s4 acpi_laptop_slate smbios "
	  "smbios_firmware hdtype mmio_hole ms_vm_genid usbversion vendor_device vpt_align",
	  "device_model_stubdomain_override dm_restrict viridian hvm_pirq" },
	{ "use type = \"pv\", or run this guest with xl", "pvshim_path pvshim_cmdline pvshim_extra",
	  "pvshim" },
	{ "it is for Arm hosts; remove it", "device_tree gic_version nr_spis sve tee vuart", "" },
	{ "chaos has no setting for this; " USE_XL,
	  "acpi apic hap oos shadow_memory cpuid mca_caps timer_mode tsc_mode seclabel "
	  "init_seclabel max_event_channels max_grant_frames max_maptrack_frames "
	  "max_grant_version on_soft_reset",
	  "nestedhvm altp2m altp2mhvm msr_relaxed vpmu vmtrace_buf_kb localtime rtc_timeoffset "
	  "nomigrate xend_suspend_evtchn_compat" },
};

static const struct group *find_group(const char *key)
{
	for (size_t i = 0; i < COUNT_OF(groups); i++)
		if (words_contain(groups[i].keys, key) || words_contain(groups[i].switches, key))
			return &groups[i];
	return NULL;
}

/* A key of xl's is suggested only if none of ours is close. */
static int refuse_unknown(const struct setting *setting, struct chaos_error *error)
{
	struct suggestion suggestion = { .typo = setting->key };
	bool is_close;

	for_each_key(key, config_keys)
		suggestion_offer(&suggestion, key->name);
	is_close = *suggestion.hint;
	for (size_t i = 0; !is_close && i < COUNT_OF(groups); i++) {
		suggestion_offer(&suggestion, groups[i].keys);
		suggestion_offer(&suggestion, groups[i].switches);
	}
	return error_invalid_at(error, setting->place, "unknown key \"%.64s\"%s", setting->key,
				suggestion.hint);
}

int xl_key_check(const struct setting *setting, struct chaos_error *error)
{
	const struct group *group = find_group(setting->key);

	if (!group)
		return refuse_unknown(setting, error);
	if (!group->advice || setting_is_empty(setting))
		return 0;
	if (setting->count == 1 && !strcmp(setting->values->text, "0") &&
	    words_contain(group->switches, setting->key))
		return 0;
	error_unsupported(error, "%s is not supported: %s", setting->key, group->advice);
	return place_prefix(error, setting->place);
}
