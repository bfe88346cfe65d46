// SPDX-License-Identifier: BSD-2-Clause
/* From an index or a manifest to an image's config and the list of its layers. */
#include "oci.h"

#define DOCUMENTS_MAX 64
#define DOCKER_LIST "manifest.json"
#define OCI_INDEX "index.json"

static struct part blob_part(const char *digest, bool is_download)
{
	const char *hex = digest_check(digest);
	const struct short_text path = short_text("blobs/%.6s/%s", digest, hex);

	return (struct part){ .name = is_download ? hex : keep_text(path.text, strlen(path.text)),
			      .digest = digest };
}

/* `docker save` gives only names. Most of them hold a digest. */
static struct part named_part(const char *name)
{
	char algorithm[8] = "sha256", hex[DIGEST_SIZE];
	struct short_text digest;
	int end = 0;

	if (sscanf(name, "blobs/%7[a-z0-9]/%128[0-9a-f]%n", algorithm, hex, &end) != 2 &&
	    (sscanf(name, "%64[0-9a-f].json%n", hex, &end) != 1 || strlen(hex) != 64))
		end = 0;
	if (!end || name[end])
		return (struct part){ .name = name };
	digest = short_text("%s:%s", algorithm, hex);
	digest_check(digest.text);
	return (struct part){ .name = name, .digest = keep_text(digest.text, strlen(digest.text)) };
}

static char *read_part(struct part part, size_t *size)
{
	struct blob blob = source_blob(part.name);
	ssize_t count;
	char *text;

	if (blob.size > JSON_MAX)
		refuse("%.200s takes more than %llu MiB", part.name, JSON_MAX / MIB);
	text = need(allocate(blob.size + 1, NULL));
	count = read_fully(blob.fd, text, blob.size, (off_t)blob.offset);
	if (count < 0)
		die_errno("cannot read %.200s", part.name);
	close(blob.fd);
	if (part.digest && strcmp(digest_of(part.digest, text, count).text, part.digest) != 0)
		refuse("%.200s does not match its digest", part.name);
	*size = count;
	return text;
}

static struct json_object *read_json(struct part part)
{
	size_t size;
	cleanup_free char *text = read_part(part, &size);

	return json_parse(text, size, part.name);
}

static struct json_object *fetch_blob(const char *digest)
{
	return read_json(blob_part(digest, false));
}

/* What does not say is taken to fit. */
static bool is_for_us(struct json_object *platform)
{
	const char *os = field_text(platform, "os"), *cpu = field_text(platform, "architecture");

	return (!*os || !strcmp(os, "linux")) && (!*cpu || !strcmp(cpu, "amd64"));
}

/* NULL for another platform. */
static const char *variant_of(struct json_object *index, size_t number)
{
	struct json_object *platform =
		field(field_item(index, "manifests", number), "platform", json_type_object);
	const char *variant = field_text(platform, "variant");

	if (!is_for_us(platform))
		return NULL;
	return *variant ? variant : "v1";
}

struct search {
	const char *digests[DOCUMENTS_MAX];
	size_t count;
};

static void add_digest(struct search *search, const char *digest)
{
	digest_check(digest);
	for (size_t i = 0; i < search->count; i++)
		if (!strcmp(search->digests[i], digest))
			return;
	if (search->count == DOCUMENTS_MAX)
		refuse("it must hold exactly one image for linux/amd64");
	search->digests[search->count++] = digest;
}

/* Only those of the lowest variant, as a guest may move to any host. */
static void add_entries(struct search *search, struct json_object *index)
{
	size_t count = field_count(index, "manifests");
	const char *lowest = NULL;

	for (size_t i = 0; i < count; i++) {
		const char *variant = variant_of(index, i);

		if (variant && (!lowest || strcmp(variant, lowest) < 0))
			lowest = variant;
	}
	for (size_t i = 0; lowest && i < count; i++)
		if (!strcmp(variant_of(index, i) ?: "", lowest))
			add_digest(search, field_text(field_item(index, "manifests", i), "digest"));
}

struct json_object *manifest_choose(struct json_object *top, const char **digest,
				    manifest_fetch *fetch)
{
	struct search search = { .digests = { *digest }, .count = 1 };
	struct json_object *chosen = NULL;

	for (size_t i = 0; i < search.count; i++) {
		struct json_object *document = i ? fetch(search.digests[i]) : top;

		if (field(document, "fsLayers", json_type_array))
			die(CHAOS_ERROR_UNSUPPORTED, "it has Docker's obsolete schema 1");
		add_entries(&search, document);
		if (!field(document, "config", json_type_object))
			continue;
		if (chosen)
			refuse("it must hold exactly one image for linux/amd64");
		chosen = document;
		*digest = search.digests[i];
	}
	if (!chosen)
		die(CHAOS_ERROR_UNSUPPORTED, "it has no image for linux/amd64");
	return chosen;
}

static void check_config(struct image *image)
{
	struct json_object *rootfs = field(image->config, "rootfs", json_type_object);

	if (!is_for_us(image->config))
		die(CHAOS_ERROR_UNSUPPORTED, "the image is for %.40s/%.40s, not linux/amd64",
		    field_text(image->config, "os"), field_text(image->config, "architecture"));
	if (!rootfs)
		refuse("its config has no \"rootfs\", so it is not a container image");
	if (field_count(rootfs, "diff_ids") != image->layer_count)
		refuse("the config and the manifest differ in their number of layers");
	for (size_t i = 0; i < image->layer_count; i++) {
		image->layers[i].plain_digest = field_word(rootfs, "diff_ids", i);
		digest_check(image->layers[i].plain_digest);
	}
}

static void read_config(struct image *image, struct part part)
{
	size_t size;
	cleanup_free char *text = read_part(part, &size);
	cleanup_stdio FILE *copy = file_create(IMAGE_CONFIG);

	image->config = json_parse(text, size, part.name);
	memcpy(image->id, digest_check(digest_of("sha256", text, size).text), IMAGE_ID_SIZE);
	check_config(image);
	file_write(copy, text, size);
	file_flush(copy);
}

static size_t count_layers(struct json_object *manifest, const char *key)
{
	if (field_count(manifest, key) > LAYERS_MAX)
		refuse("it has more than %d layers", LAYERS_MAX);
	return field_count(manifest, key);
}

static void read_manifest(struct image *image, struct json_object *manifest, bool is_download)
{
	struct json_object *config = field(manifest, "config", json_type_object);

	image->layer_count = count_layers(manifest, "layers");
	for (size_t i = 0; i < image->layer_count; i++)
		image->layers[i] = blob_part(
			field_text(field_item(manifest, "layers", i), "digest"), is_download);
	read_config(image, blob_part(field_text(config, "digest"), is_download));
}

void manifest_read_download(struct image *image, struct json_object *manifest)
{
	read_manifest(image, manifest, true);
}

static void read_docker_list(struct image *image)
{
	struct json_object *list = read_json(named_part(DOCKER_LIST)), *entry;

	if (!json_object_is_type(list, json_type_array) || json_object_array_length(list) != 1)
		refuse(DOCKER_LIST " must list exactly one image");
	entry = json_object_array_get_idx(list, 0);
	image->layer_count = count_layers(entry, "Layers");
	for (size_t i = 0; i < image->layer_count; i++)
		image->layers[i] = named_part(field_word(entry, "Layers", i));
	read_config(image, named_part(field_text(entry, "Config")));
}

void manifest_read_source(struct image *image)
{
	const char *digest = "";

	/* The newer `docker save` writes both. Its own list has only what the archive holds. */
	if (source_has(DOCKER_LIST))
		read_docker_list(image);
	else if (source_has(OCI_INDEX))
		read_manifest(
			image,
			manifest_choose(read_json(named_part(OCI_INDEX)), &digest, fetch_blob),
			false);
	else
		refuse("it has no " OCI_INDEX " or " DOCKER_LIST
		       " (use \"docker save\", not \"docker export\")");
}
