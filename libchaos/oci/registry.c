// SPDX-License-Identifier: BSD-2-Clause
/* Having skopeo download an image. What it brings is checked like any archive. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "oci.h"

#define DOWNLOAD "download"
#define SILENCE_MAX_S 120
#define LOOK_MS 100

static struct {
	char host[256]; /* with its port */
	char repository[256]; /* with the host */
} registry;

#define NO_IMAGE "the registry has no such image"
#define NO_ACCESS \
	"the registry refuses access: check the name, and log in with \"skopeo login\" or \"docker login\""

/* The first whose words are in skopeo's complaint counts. A message that ends in ":" quotes it. */
static const struct cause {
	const char *words;
	const char *message;
	enum chaos_error_code code;
} causes[] = {
	{ "no space left", "cannot write the image: No space left on device", CHAOS_ERROR_SYSTEM },
	{ "igest did not match", "what the registry sent does not match its digest",
	  CHAOS_ERROR_INVALID },
	{ "manifest unknown", NO_IMAGE, CHAOS_ERROR_NOT_FOUND },
	{ "name unknown", NO_IMAGE, CHAOS_ERROR_NOT_FOUND },
	{ "authentication required", NO_ACCESS, CHAOS_ERROR_UNAVAILABLE },
	{ "unauthorized", NO_ACCESS, CHAOS_ERROR_UNAVAILABLE },
	{ "invalid username/password", NO_ACCESS, CHAOS_ERROR_UNAVAILABLE },
	{ "access to the resource is denied", NO_ACCESS, CHAOS_ERROR_UNAVAILABLE },
	{ "HTTP response to HTTPS client",
	  "the registry has no TLS, which only one on loopback may do without",
	  CHAOS_ERROR_UNAVAILABLE },
	{ "x509: ", "the registry's certificate is not trusted:", CHAOS_ERROR_UNAVAILABLE },
	{ "dial tcp", "cannot reach the registry:", CHAOS_ERROR_UNAVAILABLE },
};

/* The line ends with msg="TEXT", and the text's own quotes have backslashes. */
__attribute__((noreturn)) static void explain(const char *line)
{
	const char *start = strstr(line, "msg=\"");
	char *text = keep(strlen(line) + 1), *end = text;

	for (const char *at = start ? start + 5 : line; *at && !(start && *at == '"'); at++) {
		at += *at == '\\' && at[1] == '"';
		*end++ = *at;
	}
	for (const struct cause *cause = causes; cause < causes + COUNT_OF(causes); cause++) {
		const char *found = strstr(text, cause->words);

		if (found && cause->message[strlen(cause->message) - 1] == ':')
			die(cause->code, "%s %.400s", cause->message, found);
		if (found)
			die(cause->code, "%s", cause->message);
	}
	die(CHAOS_ERROR_SYSTEM, "skopeo failed: %.600s", text);
}

static bool is_on_loopback(void)
{
	bool has_brackets = *registry.host == '[';
	const char *start = registry.host + has_brackets;
	struct short_text host =
		short_text("%.*s", (int)strcspn(start, has_brackets ? "]" : ":"), start);
	struct in6_addr six;
	struct in_addr four;

	if (inet_pton(AF_INET, host.text, &four) == 1)
		return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
	if (inet_pton(AF_INET6, host.text, &six) == 1)
		return IN6_IS_ADDR_LOOPBACK(&six);
	return !strcmp(host.text, "localhost");
}

static void add_size(const char *name, void *total)
{
	struct stat status;

	if (!stat(formatted(DOWNLOAD "/%s", name), &status))
		*(uint64_t *)total += status.st_size;
}

/* skopeo itself would wait for good. */
static void follow(struct tool *skopeo)
{
	int64_t heard_ms = monotonic_ms();
	const char *complaint;
	uint64_t before = 0;

	while (!tool_has_ended(skopeo, LOOK_MS)) {
		uint64_t size = 0;

		folder_visit(AT_FDCWD, DOWNLOAD, add_size, &size);
		if (size != before)
			heard_ms = monotonic_ms();
		if (monotonic_ms() - heard_ms > SILENCE_MAX_S * 1000L)
			die(CHAOS_ERROR_TIMEOUT, "the registry has sent nothing for %d s",
			    SILENCE_MAX_S);
		if (size > bytes_max)
			refuse("the layers take more than %llu MiB", bytes_max / MIB);
		before = size;
		report_progress(size);
	}
	complaint = tool_finish(skopeo);
	if (complaint)
		explain(complaint);
}

/* `version` is ":TAG" or "@DIGEST". With no `output` it downloads the image. */
static void run_skopeo(const char *version, int output)
{
	const char *arguments[10] = { "skopeo" }, **next = arguments + 1;
	char address[sizeof("docker://") + 2 * sizeof(registry.repository)];
	struct tool skopeo;

	snprintf(address, sizeof(address), "docker://%s%s", registry.repository, version);
	*next++ = output < 0 ? "copy" : "inspect";
	*next++ = output < 0 ? "--preserve-digests" : "--raw";
	if (output < 0)
		*next++ = "--remove-signatures";
	if (is_on_loopback())
		*next++ = output < 0 ? "--src-tls-verify=false" : "--tls-verify=false";
	*next++ = address;
	if (output < 0)
		*next = "dir:" DOWNLOAD;
	skopeo = tool_start(arguments, -1, output);
	follow(&skopeo);
}

/* It sets `digest` to the document's own. */
static struct json_object *fetch_version(const char *version, struct digest *digest)
{
	cleanup_close int output = memfd_create("manifest", MFD_CLOEXEC);
	cleanup_free char *text = need(allocate(JSON_MAX + 2, NULL));
	ssize_t size;

	if (output < 0)
		die_errno("cannot start skopeo");
	run_skopeo(version, output);
	size = read_fully(output, text, JSON_MAX + 1, 0);
	if (size < 0 || (size_t)size > JSON_MAX)
		refuse("the manifest takes more than %llu MiB", JSON_MAX / MIB);
	*digest = digest_of(*version == '@' ? version + 1 : "sha256", text, size);
	if (*version == '@' && strcmp(digest->text, version + 1) != 0)
		refuse("the manifest does not match its digest");
	return json_parse(text, size, "the manifest");
}

static struct json_object *fetch_digest(const char *digest)
{
	struct digest same;

	return fetch_version(formatted("@%s", digest), &same);
}

static uint64_t download_size(struct json_object *manifest)
{
	uint64_t total = 0;

	for (size_t i = 0; i < field_count(manifest, "layers"); i++) {
		uint64_t size = json_object_get_uint64(
			field(field_item(manifest, "layers", i), "size", json_type_int));

		if (size > bytes_max - total)
			refuse("the layers take more than %llu MiB", bytes_max / MIB);
		total += size;
	}
	return total;
}

/* Returns its ":TAG" or "@DIGEST". */
static const char *split(const char *reference)
{
	const char *path = strchrnul(reference, '/'), *version = path + strcspn(path, ":@");

	snprintf(registry.host, sizeof(registry.host), "%.*s", (int)(path - reference), reference);
	snprintf(registry.repository, sizeof(registry.repository), "%.*s",
		 (int)(version - reference), reference);
	return version;
}

void registry_pull(struct image *image, const char *reference)
{
	const char *version = split(reference), *credentials, *digest, *config;
	struct json_object *manifest;
	struct digest top;

	tool_need("skopeo", "skopeo");
	credentials = credentials_of_sudo_user(registry.host);
	if (credentials)
		setenv("REGISTRY_AUTH_FILE", credentials, true);
	manifest = fetch_version(version, &top);
	digest = top.text;
	manifest = manifest_choose(manifest, &digest, fetch_digest);
	config = digest_check(field_text(field(manifest, "config", json_type_object), "digest"));
	if (strlen(config) == IMAGE_ID_SIZE - 1)
		report_found(config);
	report_stage(download_size(manifest));
	/* By its digest, as the tag may have moved meanwhile. */
	run_skopeo(formatted("@%s", digest), -1);
	source_open(open(DOWNLOAD, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	manifest_read_download(image, manifest);
}

static void remove_file(const char *name, void *context)
{
	(void)context;
	unlink(formatted(DOWNLOAD "/%s", name));
}

void registry_clear(void)
{
	if (folder_visit(AT_FDCWD, DOWNLOAD, remove_file, NULL) || rmdir(DOWNLOAD))
		die_errno("cannot remove the download");
}
