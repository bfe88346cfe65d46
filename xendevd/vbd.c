// SPDX-License-Identifier: BSD-2-Clause
/* Giving a disk's back end the block device that it is to serve. */
#include <linux/fs.h>
#include <stdatomic.h>
#include <xen/io/xenbus.h>

#include "disk.h"
#include "store/keys.h"

#define PHYSICAL_DEVICE "physical-device"
/* The kernel may let go of a disk a moment after its last guest has gone. */
#define BUSY_TRIES 20
#define BUSY_PAUSE_US 5000
#define OPEN_TIMEOUT_MS 8000
#define OPEN_PAUSE_FIRST_US 100
#define OPEN_PAUSE_MOST_US 20000
/* A running guest can close its device just as blkback goes on to open it. */
#define CLOSED_GRACE_MS 250

const char *const vbd_keys[] = { "source",	  "base", "source-identity", "mode", DEVICE_FOLDER,
				 PHYSICAL_DEVICE, NULL };

/* Held from a block device's check until its use shows. A file has its flock for that. */
static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint plugs_under_way;

struct source {
	int pin;
	char path[32];
	struct stat status;
	bool writable;
	bool is_base; /* of a layer, which takes the writes */
	int snapshot; /* of a base that is a layer, or -1 */
	bool is_from_script; /* whose teardown must not find it claimed */
	struct limit limit;
	struct noxs_ioc_device user;
	const char *folder; /* for a layer's files, or NULL */
};

static uint32_t take_number(const char **terms, const char *word)
{
	if (strncmp(*terms, word, strlen(word)) != 0)
		return 0;
	return strtoul(*terms + strlen(word), (char **)terms, 10);
}

/* A base is only read, and by way of its layer. */
static bool is_device(const struct source *source)
{
	return S_ISBLK(source->status.st_mode) && !source->is_base;
}

static bool take_terms(struct source *source, const char *terms)
{
	source->limit.iops = take_number(&terms, DEVICE_IOPS);
	source->limit.bps = take_number(&terms, DEVICE_BPS);
	source->snapshot = strncmp(terms, DEVICE_SNAPSHOT, strlen(DEVICE_SNAPSHOT)) != 0 ?
				   -1 :
				   (int)take_number(&terms, DEVICE_SNAPSHOT);
	source->limit.is_writable = source->writable;
	source->limit.is_shared = !source->writable && is_device(source);
	source->is_from_script = !strcmp(terms, DEVICE_FROM_SCRIPT);
	return source->is_from_script || !*terms;
}

static bool is_limited(const struct source *source)
{
	return source->limit.iops || source->limit.bps;
}

static int find_source(const struct hotplug *request, struct source *source,
		       struct chaos_error *error)
{
	const char *path = hotplug_key(request, "source"), *mode = hotplug_key(request, "mode");
	const char *wanted = hotplug_key(request, "source-identity");
	char identity[48] = "";

	source->is_base = !path;
	source->user = request->device;
	source->folder = hotplug_key(request, DEVICE_FOLDER);
	path = path ?: hotplug_key(request, "base");
	if (!path || !mode || !wanted)
		return error_set(error, CHAOS_ERROR_INVALID, "it names no source");
	source->writable = *mode == 'w';
	source->pin = open(path, O_PATH | O_CLOEXEC);
	if (source->pin >= 0 && !fstat(source->pin, &source->status))
		snprintf(identity, sizeof(identity), DEVICE_IDENTITY_FORMAT, source->status.st_dev,
			 source->status.st_ino);
	snprintf(source->path, sizeof(source->path), "/proc/self/fd/%d", source->pin);
	if (*identity && !strncmp(identity, wanted, strlen(identity)) &&
	    take_terms(source, wanted + strlen(identity)))
		return 0;
	return error_set(error, CHAOS_ERROR_NOT_FOUND,
			 "xendevd cannot reach it at %s (is it in another PID namespace?)", path);
}

static int open_device(const char *path, bool writable, struct chaos_error *error)
{
	cleanup_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	int read_only = 0;

	if (fd < 0)
		return error_errno(error, "cannot open it");
	if (!writable || ioctl(fd, BLKROGET, &read_only) || !read_only)
		return take_fd(&fd);
	return error_set(error, CHAOS_ERROR_INVALID, "it is read-only (give it access=ro)");
}

/* These two return an open block device. */
static int open_source(const struct source *source, struct chaos_error *error)
{
	const char *path = source->path;
	bool writable = source->writable;

	if (is_device(source)) {
		claim_make_way(source->status.st_rdev, writable);
		return sharing_check_device(path, writable, error) ?:
			       open_device(path, writable, error);
	}
	if (sharing_check_file(path, writable && !source->is_base, error))
		return -1;
	return source->is_base ?
		       layer_attach(path, source->snapshot, source->user, source->folder, error) :
		       loop_attach(path, writable, error);
}

static int open_when_free(const struct source *source, struct chaos_error *error)
{
	int fd = open_source(source, error);

	for (int try = 1; fd < 0 && error->code == CHAOS_ERROR_EXISTS && try < BUSY_TRIES; try++) {
		usleep(BUSY_PAUSE_US);
		fd = open_source(source, error);
	}
	return fd;
}

static int open_limited(const struct source *source, struct chaos_error *error)
{
	cleanup_close int fd = open_when_free(source, error);

	if (fd < 0 || !is_limited(source))
		return take_fd(&fd);
	return limit_attach(fd, &source->limit, source->user, error);
}

static bool is_opened(const struct hotplug *request)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/mode", request->folder);
	return !access(path, F_OK);
}

static bool is_closing(struct hotplug *request)
{
	char text[32];
	struct noxs_keys keys = { .text = text, .capacity = sizeof(text) };
	const char *state;

	/* A guest can make its back end go and leave its state behind. */
	if (access(request->folder, F_OK) ||
	    request->store->read(request, (const char *[]){ "state", NULL }, &keys))
		return true;
	state = noxs_keys_get(&keys, "state");
	return !state || strtoul(state, NULL, 10) >= XenbusStateClosing;
}

/* Under noxs, blkback opens the device during the write. The stock one tells only sysfs. */
static int await_blkback(struct hotplug *request, struct chaos_error *error)
{
	int64_t deadline = monotonic_ms() + OPEN_TIMEOUT_MS;
	useconds_t pause = OPEN_PAUSE_FIRST_US;
	bool closing = false;

	while (!is_opened(request)) {
		if (monotonic_ms() > deadline && closing)
			return error_set(error, CHAOS_ERROR_EXISTS,
					 "blkback gave it up (is it in use? see dmesg)");
		if (monotonic_ms() > deadline)
			return error_set(
				error, CHAOS_ERROR_TIMEOUT,
				"blkback did not open it within %d s (is the xen-blkback module loaded?)",
				OPEN_TIMEOUT_MS / 1000);
		if (pause < OPEN_PAUSE_MOST_US) {
			pause *= 2;
		} else if (!closing && is_closing(request)) {
			closing = true;
			deadline = monotonic_ms() + CLOSED_GRACE_MS;
		}
		usleep(pause);
	}
	return 0;
}

/* The device stays open until blkback has it, so a loop device is never without a holder. */
static int hand_over(struct hotplug *request, const struct source *source,
		     struct chaos_error *error)
{
	cleanup_close int fd = open_limited(source, error);
	struct stat status = { 0 };
	char number[32];
	int result;

	if (fd < 0)
		return -1;
	fstat(fd, &status);
	snprintf(number, sizeof(number), "%x:%x", major(status.st_rdev), minor(status.st_rdev));
	if (request->store->write(request, PHYSICAL_DEVICE, number))
		result = error_errno(error, "cannot reach its back end");
	else
		result = await_blkback(request, error);
	/* The number may soon mean another file. blkback ignores an empty one. */
	if (result)
		request->store->write(request, PHYSICAL_DEVICE, "");
	return result;
}

static bool serves(const struct source *source, const char *device)
{
	const struct noxs_ioc_device user = source->user;

	if (is_limited(source))
		return block_is_mapped_as(block_parse_number(device, 16),
					  formatted(LIMIT_USER_FORMAT, user.domid, user.id));
	return source->is_base ? layer_serves(user, device) :
				 block_serves(block_parse_number(device, 16), &source->status);
}

/*
 * If xendevd was killed before blkback had opened a loop device, that has cleared itself.
 * What blkback then opens is empty, or by now another file.
 */
static int finish_earlier(struct hotplug *request, const struct source *source,
			  struct chaos_error *error)
{
	const char *device = hotplug_key(request, PHYSICAL_DEVICE);

	if (await_blkback(request, error))
		return -1;
	if (serves(source, device))
		return 0;
	return error_set(error, CHAOS_ERROR_UNAVAILABLE,
			 "xendevd was killed while it set the disk up: try again");
}

/* noxs-blkback claims its device itself, and so does a limit for a writer. */
static bool needs_claim(const struct hotplug *request, const struct source *source)
{
	if (source->is_from_script)
		return false;
	return is_limited(source) ? !source->writable : request->store == &store_xenstore;
}

/* A reader may find it claimed by noxs readers, and any guest by a xendevd that was killed. */
static int claim_device(struct hotplug *request, const struct source *source,
			struct chaos_error *error)
{
	if (!claim_take(source->path, basename(request->folder), source->writable, error))
		return 0;
	if (error->code != CHAOS_ERROR_EXISTS)
		return -1;
	return source->writable && !hotplug_key(request, PHYSICAL_DEVICE) ? -1 : 0;
}

int vbd_sweep(void)
{
	int result;

	if (pthread_mutex_trylock(&device_lock))
		return -1;
	result = claim_sweep();
	pthread_mutex_unlock(&device_lock);
	return result;
}

static int connect_source(struct hotplug *request, const struct source *source,
			  struct chaos_error *error)
{
	int result;

	if (hotplug_key(request, PHYSICAL_DEVICE))
		return finish_earlier(request, source, error);
	plugs_under_way++;
	result = hand_over(request, source, error);
	plugs_under_way--;
	return result;
}

bool vbd_is_plugging(void)
{
	return plugs_under_way;
}

static void close_source(struct source *source)
{
	close_fd(&source->pin);
}

int vbd_plug(struct hotplug *request, struct chaos_error *error)
{
	cleanup(close_source) struct source source = { .pin = -1 };

	if (find_source(request, &source, error))
		return -1;
	if (!is_device(&source))
		return connect_source(request, &source, error);

	guard(&device_lock);
	if (connect_source(request, &source, error))
		return -1;
	return needs_claim(request, &source) ? claim_device(request, &source, error) : 0;
}
