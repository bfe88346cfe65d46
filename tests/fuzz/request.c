// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: chaosd acting on a broken request, or on other files than it was sent, keeping
 * one of them open, or not answering exactly once.
 *
 * The input is the step that fails (1), and a packet. This file stands in for the rest of chaosd.
 */
#include <errno.h>
#include <sys/socket.h>

#include "../../chaosd/metrics.h"
#include "../../chaosd/migration/migrations.h"
#include "packet.h"
#include "api/restore.h"

#define POOLS 2

static struct packet request;
static bool has_acted, is_watched;

static int act(enum message_kind kind, struct chaos_error *error)
{
	check(packet_is_whole(&request) && request.header.kind == kind && !has_acted);
	has_acted = true;
	return fault_with(error);
}

static void check_image(int kernel, int ramdisk)
{
	check(packet_has_file(&request, 0, kernel));
	check(request.header.has_ramdisk ? packet_has_file(&request, 1, ramdisk) : ramdisk == -1);
}

static int create(const struct creation *creation, enum message_kind kind,
		  struct chaos_error *error)
{
	const struct guest_files *files = &creation->files;
	unsigned int first = request.header.has_ramdisk ? 2 : 1;

	check(creation->config && creation->flags == request.header.number);
	check(memchr(creation->lineage, '\0', sizeof(creation->lineage)));
	check_image(files->image.kernel, files->image.ramdisk);
	check(files->disk_count == CONFIG_DISKS_MAX ||
	      (files->disk_count < CONFIG_DISKS_MAX &&
	       first + files->disk_count >= request.file_count));
	for (uint32_t i = 0; i < files->disk_count; i++)
		check(files->disks[i] >= 0 &&
		      packet_has_file(&request, first + i, files->disks[i]));
	check(!creation->progress(creation->context, 0, 0));
	return act(kind, error);
}

STAND_IN(create_guest);
int __wrap_create_guest(struct chaos_host *host UNUSED, const struct creation *creation,
			struct guest_status *guest UNUSED, struct chaos_error *error)
{
	return create(creation, REQUEST_CREATE, error);
}

STAND_IN(restore_guest);
int __wrap_restore_guest(struct chaos_host *host UNUSED, const struct creation *creation,
			 struct guest_status *guest UNUSED, struct chaos_error *error)
{
	return create(creation, REQUEST_RESTORE, error);
}

int pools_add(struct pools *pools UNUSED, const struct chaos_config *config,
	      const struct image_files *files, uint32_t count, struct chaos_error *error)
{
	check(config && count == request.header.number);
	check_image(files->kernel, files->ramdisk);
	return act(REQUEST_POOL_ADD, error);
}

int pools_remove(struct pools *pools UNUSED, const struct chaos_config *config,
		 struct chaos_error *error)
{
	check(config);
	return act(REQUEST_POOL_REMOVE, error);
}

size_t pools_report(struct pools *pools UNUSED, struct pool_report reports[POOLS_MAX])
{
	act(REQUEST_POOL_LIST, NULL);
	for (int i = 0; i < POOLS; i++)
		reports[i] = (struct pool_report){ .config = fault() ? NULL : strdup("memory=8") };
	return POOLS;
}

bool pools_yield(void *pools UNUSED, uint64_t pages, uint64_t nodes UNUSED)
{
	check(pages == request.header.number * PAGES_PER_MIB);
	return !act(REQUEST_YIELD, NULL);
}

struct shell *pools_take(void *pools UNUSED, const struct start *start UNUSED)
{
	return NULL;
}

int migrations_tunnel(struct migrations *migrations UNUSED, const char *destination, int *plain,
		      struct chaos_error *error)
{
	check(same_text(destination, request.text) && packet_has_file(&request, 0, *plain));
	if (act(REQUEST_TUNNEL, error))
		return -1;
	close_fd(plain);
	return 0;
}

int migrations_receive(struct migrations *migrations UNUSED, int in, int out,
		       const char *peer UNUSED, struct chaos_error *error)
{
	check_image(in, out);
	return act(REQUEST_RECEIVE, error);
}

int setup_reload(struct chaosd *daemon UNUSED, struct chaos_error *error)
{
	return act(REQUEST_RELOAD, error);
}

void guests_adopt(struct chaosd *daemon UNUSED, const char *folder UNUSED, const char *key)
{
	check(same_text(key, request.text) && !strchr(key, '/'));
	act(REQUEST_ADOPT, NULL);
}

void guests_watch(struct chaosd *daemon UNUSED, const struct record_facts *guest UNUSED)
{
	is_watched = true;
}

void metrics_count_create(const struct record_facts *guest UNUSED, int64_t took_ns UNUSED)
{
}

/* Returns whether it says that the request was carried out. */
static bool check_answer(int socket)
{
	struct chaos_error error = NO_ERROR;
	struct message reply;
	uint32_t kind;

	do {
		check(!message_receive(socket, &reply) && reply.files.image.kernel < 0);
		kind = reply.header.kind;
		check(kind != REPLY_POOL || request.header.kind == REQUEST_POOL_LIST);
		if (kind == REPLY_ERROR) {
			error.code = reply.header.number;
			check(memccpy(error.message, reply.text, '\0', sizeof(error.message)));
			check_error(&error);
		}
		message_release(&reply);
	} while (kind == REPLY_POOL);
	check(kind == REPLY_DONE || kind == REPLY_ERROR);
	check(message_receive(socket, &reply) && errno == ECONNRESET);
	return kind == REPLY_DONE;
}

void fuzz_setup(void)
{
	packet_setup();
}

bool fuzz_target(struct bytes input)
{
	int ends[2];
	uint32_t kind;
	bool is_done;

	fault_plan(take_u8(&input));
	packet_take(&request, &input);
	kind = request.header.kind;
	has_acted = is_watched = false;
	check(!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	check(packet_send(&request, ends[0]));
	request_serve(&(struct chaosd){ 0 }, ends[1]);
	close_fd(&ends[1]);

	is_done = check_answer(ends[0]);
	check(!is_done || has_acted || kind == REQUEST_ADOPT);
	check(is_watched == (is_done && (kind == REQUEST_CREATE || kind == REQUEST_RESTORE)));
	close_fd(&ends[0]);
	return is_done;
}
