// SPDX-License-Identifier: BSD-2-Clause
#include "vm.h"

#include <stdatomic.h>

#include "calls.h"
#include "guest_image.h"

/* A link in the bundle, whose text is the guest's UUID while it may exist. */
#define NOTE "%s/chaos-guest"
#define UUID_SIZE 37

static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
static char *note;
static struct chaos_guest *guest;
static uint64_t workload_bytes;
static atomic_bool was_destroyed;

struct chaos_host *vm_host(struct chaos_error *error)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct chaos_host *host;

	guard(&lock);
	host = host ?: chaos_host_open(error);
	return host;
}

const struct chaos_guest *vm_guest(void)
{
	return guest;
}

static int create(const struct chaos_config *config, const char *bundle, struct chaos_error *error)
{
	guard(&ending);
	note = text_new(NOTE, bundle);
	if (symlink(chaos_config_get_string(config, "uuid", 0), note))
		return error_errno(error, "cannot make %.300s", note);
	guest = chaos_guest_create(vm_host(NULL), config, CHAOS_CREATE_NO_LOG, error);
	return guest ? 0 : -1;
}

static int call_guest(const struct chaos_config *config, struct chaos_error *error)
{
	int conduit = chaos_conduit_connect(vm_host(NULL),
					    chaos_config_get_string(config, "conduit_listen", 0),
					    CALL_MS, error);

	if (conduit < 0)
		return error_prefix(error, "the guest has not come up");
	calls_start(conduit);
	return 0;
}

int vm_set_up(const struct spec *spec, struct chaos_error *error)
{
	object_set(spec->set_up, (struct member)NUMBER("memory", workload_bytes));
	return guest_tell("set-up", 0, json_object_get(spec->set_up), error);
}

int vm_start(const char *id, const char *bundle, const struct spec *spec, struct chaos_error *error)
{
	cleanup(network_free) struct network network = { 0 };
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_host *host = vm_host(error);

	if (!host || network_survey(&network, error))
		return -1;
	network.has_resolver = network.count && resolver_is_named(spec);
	config = vm_config_new(id, spec, &network, error);
	if (!config || guest_image_provide(host, error))
		return -1;
	workload_bytes = vm_config_workload_bytes(config);
	if (!create(config, bundle, error) &&
	    !network_join(&network, chaos_guest_id(guest), error) && !call_guest(config, error) &&
	    !network_configure(&network, error) && !vm_set_up(spec, error))
		return 0;
	vm_destroy(NULL);
	return -1;
}

static int destroy_noted(const char *path, struct chaos_error *error)
{
	cleanup_guest struct chaos_guest *found = NULL;
	char uuid[UUID_SIZE] = "";
	struct chaos_host *host;

	if (readlink(path, uuid, sizeof(uuid) - 1) < 0)
		return errno == ENOENT ? 0 : error_errno(error, "cannot read %.300s", path);
	host = vm_host(error);
	found = host ? chaos_guest_find_uuid(host, uuid, error) : NULL;
	if ((!found || chaos_guest_destroy(found, error)) &&
	    (!host || error->code != CHAOS_ERROR_NOT_FOUND))
		return -1;
	unlink(path);
	return 0;
}

int vm_destroy(struct chaos_error *error)
{
	struct chaos_error cause;

	was_destroyed = true;
	guard(&ending);
	if (!note || !destroy_noted(note, &cause))
		return 0;
	log_line(LOG_ERR, "%s", cause.message);
	return error_set(error, cause.code, "%s", cause.message);
}

bool vm_was_destroyed(void)
{
	return was_destroyed;
}

int vm_clear_bundle(const char *bundle, struct chaos_error *error)
{
	cleanup_free char *path = text_new(NOTE, bundle);

	return destroy_noted(path, error);
}
