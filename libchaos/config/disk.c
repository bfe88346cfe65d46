// SPDX-License-Identifier: BSD-2-Clause
/*
 * One item of the disk list, in any of xl's three forms:
 *
 *	/srv/root.img,raw,xvda,rw
 *	vdev=xvda,access=rw,target=/srv/root.img
 *	file:/srv/root.img,xvda,w
 */
#include "config/keys.h"

#define IOPS_MOST 10000000
/* Less is surely a number whose unit was left out. */
#define BPS_LEAST 4096
#define CONVERT "convert the image with \"qemu-img convert -O raw\", and name the result as raw"
#define EMPTY_DRIVE "an empty CD drive is not supported: remove this disk"

/* The first four are also the positional parameters, in their order. */
enum part {
	TARGET,
	FORMAT,
	VDEV,
	ACCESS,
	DEVTYPE,
	SCRIPT,
	IOPS,
	BPS,
	PARTS
};

static const char *const part_names[PARTS] = { "target",  "format", "vdev", "access",
					       "devtype", "script", "iops", "bps" };

/* Other options. The first that matches wins, by the whole "name=value" or by the name. */
static const struct {
	const char *options;
	const char *advice; /* NULL to ignore them */
} others[] = {
	/* Each of these back ends gives the guest the same raw disk. Only virtio has grant_usage.
	 */
	{ "backendtype=phy backendtype=qdisk backendtype=tap backend=0 backend=Domain-0 "
	  "backend=dom0 specification=xen discard direct-io-safe trusted no-colo grant_usage=0 "
	  "grant_usage=1",
	  NULL },
	{ "backendtype specification", "disks use the kernel's block back end, so remove it" },
	{ "backend", "back ends run in Domain-0, so remove it" },
	{ "no-discard untrusted grant_usage colo colo-host colo-port colo-export active-disk "
	  "hidden-disk",
	  USE_XL },
};

struct spec {
	const char *parts[PARTS]; /* NULL until given, and empty for the default */
	bool prefixed; /* the old form, which has no format among its positions */
	struct chaos_error *error;
};

static int set_trimmed(struct spec *spec, enum part part, const char *value)
{
	const char *earlier = spec->parts[part];

	if (earlier && *earlier && strcmp(earlier, value) != 0)
		return error_invalid(spec->error,
				     "disk %s is given twice: \"%.200s\" and \"%.200s\"",
				     part_names[part], earlier, value);
	spec->parts[part] = value;
	return 0;
}

static int set_part(struct spec *spec, enum part part, char *value)
{
	return set_trimmed(spec, part, value_trim(value));
}

/* An old prefix such as "drbd:" names a script. */
static const char *script_of_prefix(const char *prefix)
{
	static const char scripts[][12] = { "block-drbd", "block-enbd", "block-iscsi",
					    "block-nbd" };

	for (size_t i = 0; i < COUNT_OF(scripts); i++)
		if (!strcmp(scripts[i] + strlen("block-"), prefix))
			return scripts[i];
	return NULL;
}

/* Take off prefixes such as "phy:" and "tap:qcow2:". Returns what follows them, or NULL. */
static char *take_prefixes(struct spec *spec, char *text)
{
	for (;;) {
		size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789");

		if (!length || text[length] != ':')
			return text;
		text[length] = '\0';
		if (words_contain("raw qcow qcow2 vhd qed", text)) {
			if (set_part(spec, FORMAT, text))
				return NULL;
		} else if (script_of_prefix(text)) {
			if (set_trimmed(spec, SCRIPT, script_of_prefix(text)))
				return NULL;
		} else if (!words_contain("phy file tap tap2 tapdisk aio ioemu", text)) {
			/* After the target this is a vdev with its type, as in "xvdc:cdrom". */
			if (spec->parts[TARGET]) {
				text[length] = ':';
				return text;
			}
			error_unsupported(
				spec->error,
				"disk prefix \"%.64s:\" is not supported: give the path of a file or a block device",
				text);
			return NULL;
		}
		spec->prefixed = true;
		text += length + 1;
	}
}

static int set_positional(struct spec *spec, char *value)
{
	enum part part = TARGET;

	while (part <= ACCESS && (spec->parts[part] || (part == FORMAT && spec->prefixed)))
		part++;
	if (part > ACCESS && *value)
		return error_invalid(spec->error, "disk has one parameter too many: \"%.64s\"",
				     value);
	if (part > ACCESS)
		return 0;
	/* The old way to write an empty drive is ",hdc:cdrom,r". */
	if (part == FORMAT && !*spec->parts[TARGET] && strchr(value, ':')) {
		spec->prefixed = true;
		part = VDEV;
	}
	if (part == VDEV && strchr(value, ':')) {
		char *devtype = value;

		value = strsep(&devtype, ":");
		if (set_part(spec, DEVTYPE, devtype))
			return -1;
	}
	return set_part(spec, part, value);
}

static int find_other(const char *option)
{
	for (size_t i = 0; i < COUNT_OF(others); i++)
		if (words_contain(others[i].options, option))
			return i;
	return -1;
}

static int refuse_unknown(struct spec *spec, const char *name)
{
	struct suggestion suggestion = { .typo = name };

	for (int part = 0; part < PARTS; part++)
		suggestion_offer(&suggestion, part_names[part]);
	for (size_t i = 0; i < COUNT_OF(others); i++)
		suggestion_offer(&suggestion, others[i].options);
	suggestion_offer_for(&suggestion, "target", "path file source");
	suggestion_offer_for(&suggestion, "access", "mode");
	return error_invalid(spec->error, "unknown disk option \"%.64s\"%s", name,
			     *suggestion.hint ? suggestion.hint : ": remove it");
}

static int apply_option(struct spec *spec, char *option)
{
	int other = find_other(option);
	char *value = option, *name;

	if (!strcmp(option, "cdrom"))
		return set_part(spec, DEVTYPE, option);
	if (other >= 0 && !others[other].advice)
		return 0;
	if (other < 0 && !strchr(option, '='))
		return set_positional(spec, option);

	name = value_trim(strsep(&value, "="));
	for (int part = 0; value && part < PARTS; part++)
		if (!strcmp(name, part_names[part]))
			return set_part(spec, part, value);
	other = find_other(name);
	if (other < 0)
		return refuse_unknown(spec, name);
	if (value && !*value_trim(value))
		return 0;
	return error_unsupported(spec->error, "disk option %s%s%.64s is not supported: %s", name,
				 value ? "=" : "", value ? value : "",
				 others[other].advice ? others[other].advice : "it takes no value");
}

/* The first part that follows a comma in the path as if it were an option, or NULL. */
static const char *part_within(const char *path)
{
	for (const char *comma = strchr(path, ','); comma; comma = strchr(comma + 1, ',')) {
		const char *next = comma + 1 + strspn(comma + 1, " ");

		for (int part = 0; part < PARTS; part++) {
			size_t length = strlen(part_names[part]);

			if (!strncmp(next, part_names[part], length) && next[length] == '=')
				return part_names[part];
		}
	}
	return NULL;
}

/* "target=" takes the rest of the text, so that a path may hold commas. */
static int set_last_target(struct spec *spec, char *path)
{
	size_t length = strlen(path);

	if (length && path[length - 1] == ',')
		path[length - 1] = '\0';
	if (part_within(path))
		return error_invalid(spec->error,
				     "disk target= takes the rest of the string: put %s= before it",
				     part_within(path));
	return set_part(spec, TARGET, path);
}

static int read_spec(struct spec *spec, char *text)
{
	for (text = value_trim(text); text;) {
		text = take_prefixes(spec, text + strspn(text, " \t\r\n"));
		if (!text)
			return -1;
		if (!strncmp(text, "target=", strlen("target=")))
			return set_last_target(spec, text + strlen("target="));
		if (apply_option(spec, value_trim(strsep(&text, ","))))
			return -1;
	}
	return 0;
}

static int apply_literal(struct spec *spec, const char *name, char *value)
{
	char option[2 * WORD_MAX];

	for (int part = 0; part < PARTS; part++) {
		if (!strcmp(name, part_names[part])) {
			spec->parts[part] = value;
			return 0;
		}
	}
	snprintf(option, sizeof(option), "%.*s=%s", WORD_MAX, name, value);
	return *value ? apply_option(spec, option) : 0;
}

static const char *part_or(const struct spec *spec, enum part part, const char *fallback)
{
	return spec->parts[part] && *spec->parts[part] ? spec->parts[part] : fallback;
}

static int check_format(const char *format, struct chaos_error *error)
{
	if (words_contain("qcow qcow2 vhd qed", format))
		return error_unsupported(error, "disk format %s is not supported: " CONVERT,
					 format);
	if (!strcmp(format, "empty"))
		return error_unsupported(error, EMPTY_DRIVE);
	if (strcmp(format, "raw") != 0)
		return error_invalid(
			error,
			"disk format must be \"raw\", not \"%.64s\" (the order is target,format,vdev,access)",
			format);
	return 0;
}

static int set_vdev(const struct chaos_config *config, struct config_disk *disk, const char *vdev,
		    struct chaos_error *error)
{
	int number = vdev_number(vdev);

	if (!*vdev)
		return error_invalid(error,
				     "disk has no vdev: add one, as in \"PATH,raw,xvda,rw\"");
	if (number < 0 || strlen(vdev) >= sizeof(disk->vdev))
		return error_invalid(error, "disk vdev \"%.64s\" must be like xvda or xvdb1", vdev);
	for (const struct config_disk *other = config->disks; other < disk; other++)
		if (vdev_number(other->vdev) == number)
			return error_invalid(error, "two disks have the same vdev: %s and %s",
					     other->vdev, vdev);
	memcpy(disk->vdev, vdev, strlen(vdev) + 1);
	return 0;
}

static int check_targets(const struct chaos_config *config, struct chaos_error *error)
{
	size_t total = 0;

	for (uint32_t i = 0; i < config->disk_count; i++) {
		const char *target = config->disks[i].target;

		if (value_check_path("disk", target, error))
			return -1;
		if (part_within(target))
			return error_invalid(
				error, "the disk path \"%.200s\" cannot have %s= after a comma",
				target, part_within(target));
		total += strlen(target);
	}
	if (total > CONFIG_TARGETS_MAX)
		return error_invalid(error, "the disk paths together are longer than %d bytes",
				     CONFIG_TARGETS_MAX);
	return 0;
}

static int set_target(const struct chaos_config *config, struct config_disk *disk,
		      const char *target, struct chaos_error *error)
{
	if (!*target && disk->cdrom)
		return error_unsupported(error, EMPTY_DRIVE);
	if (!*target)
		return error_invalid(error, "disk %s has no target", disk->vdev);
	return value_copy(&disk->target, target, error) ?: check_targets(config, error);
}

/* xendevd does the work of xl's default. */
static int set_script(struct config_disk *disk, const char *text, const char *target,
		      struct chaos_error *error)
{
	if (*text && script_parse(disk->script, "disk script", text, error))
		return -1;
	if (!strcmp(disk->script, "block"))
		disk->script[0] = '\0';
	if (*disk->script && strlen(target) > CONFIG_SCRIPT_TARGET_MAX)
		return error_invalid(error, "the target of a disk script is longer than %d bytes",
				     CONFIG_SCRIPT_TARGET_MAX);
	return 0;
}

static int set_bps(struct config_disk *disk, const char *text, struct chaos_error *error)
{
	static const char units[] = "KMG";
	const char *rest = text, *unit;
	uint64_t number = 0;
	bool valid = value_digits(&rest, 10, &number);

	unit = *rest ? strchr(units, *rest) : NULL;
	if (unit)
		number <<= 10 * (unit - units + 1);
	if (!valid || rest[!!unit] || number > UINT32_MAX || (number && number < BPS_LEAST))
		return error_invalid(
			error,
			"disk bps \"%.64s\" must be bytes a second from 4K to 4095M, such as 50M",
			text);
	disk->bps = number;
	return 0;
}

static const char *const devtypes[] = { "disk", "cdrom", NULL };

static int parse_disk(const struct input *in)
{
	static const char *const accesses[] = { "rw", "w", "ro", "r", NULL };
	struct chaos_error *error = in->error;
	struct config_disk *disk = in->owner;
	struct spec spec = { .error = error };
	uint32_t access, devtype;

	if (read_spec(&spec, in->text))
		return -1;
	for (const struct setting *option = in->options; option; option = option->next)
		if (apply_literal(&spec, option->key, option->values->text))
			return -1;
	if (check_format(part_or(&spec, FORMAT, "raw"), error) ||
	    set_vdev(in->config, disk, part_or(&spec, VDEV, ""), error) ||
	    value_choice("disk access", part_or(&spec, ACCESS, "rw"), accesses, &access, error) ||
	    value_choice("disk devtype", part_or(&spec, DEVTYPE, "disk"), devtypes, &devtype,
			 error))
		return -1;
	if (set_script(disk, part_or(&spec, SCRIPT, ""), part_or(&spec, TARGET, ""), error) ||
	    value_number("disk iops", part_or(&spec, IOPS, "0"), 0, IOPS_MOST, &disk->iops,
			 error) ||
	    set_bps(disk, part_or(&spec, BPS, "0"), error))
		return -1;
	disk->cdrom = devtype;
	disk->writable = !disk->cdrom && strchr(accesses[access], 'w');
	return set_target(in->config, disk, part_or(&spec, TARGET, ""), error);
}

static void format_disk(struct output *out, const void *item)
{
	const struct config_disk *disk = item;

	output_escaped(out, "vdev=", disk->vdev);
	output_text(out, disk->writable ? ",access=rw" : ",access=ro");
	output_escaped(out, ",script=", disk->script);
	if (disk->iops)
		output_number(out, ",iops=", disk->iops);
	if (disk->bps)
		output_number(out, ",bps=", disk->bps);
	output_escaped(out, disk->cdrom ? ",devtype=cdrom,target=" : ",target=", disk->target);
	/* Reading drops one last comma. */
	if (disk->target[strlen(disk->target) - 1] == ',')
		output_text(out, ",");
}

/* A vdev may be spelled another way, and a disk may become read-only. */
static const char *changed_disk(const void *saved, const void *item)
{
	const struct config_disk *before = saved, *now = item;

	if (vdev_number(before->vdev) != vdev_number(now->vdev))
		return "list of vdevs";
	if (before->cdrom != now->cdrom)
		return "devtypes";
	return now->writable && !before->writable ? "read-only disks" : NULL;
}

static bool has_script(const void *item)
{
	return ((const struct config_disk *)item)->script[0];
}

#define AT(kind, member) MEMBER(kind, struct config_disk, member)

static const struct key members[] = {
	{ "target", AT(KEY_TEXT, target), .path = "a disk", .is_no_path = has_script },
	{ "vdev", AT(KEY_WORD, vdev) },
	{ "access", AT(KEY_CHOICE, writable),
	  .choices = (const char *const[]){ "ro", "rw", NULL } },
	{ "devtype", AT(KEY_CHOICE, cdrom), .choices = devtypes },
	{ "script", AT(KEY_WORD, script) },
	{ "iops", AT(KEY_NUMBER, iops) },
	{ "bps", AT(KEY_NUMBER, bps) },
	{ 0 },
};

const struct item_class disk_items = {
	.size = sizeof(struct config_disk),
	.keys = members,
	.parse = parse_disk,
	.format = format_disk,
	.changed = changed_disk,
	.check_paths = check_targets,
};
