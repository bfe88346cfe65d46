// SPDX-License-Identifier: BSD-2-Clause
/*
 * For a port-forward, containerd connects to localhost in the pod's namespace. A BPF program there
 * hands the connections for all ports to one socket of the shim's.
 */
#include <arpa/inet.h>
#include <sys/syscall.h>

#include "calls.h"
#include "netlink.h"
#include "network.h"

#include <linux/bpf.h>

#define ACCEPT_PAUSE_US 100000

#define OPERATION(class, code, to, from, offset, value) \
	{ (class) | (code), to, from, offset, value }
#define MOVE(to, from) OPERATION(BPF_ALU64, BPF_MOV | BPF_X, to, from, 0, 0)
#define SET(to, value) OPERATION(BPF_ALU64, BPF_MOV | BPF_K, to, 0, 0, value)
#define CALL(name) OPERATION(BPF_JMP, BPF_CALL, 0, 0, 0, BPF_FUNC_##name)

static int listener = -1;

static int bpf(int command, union bpf_attr *attributes)
{
	return syscall(SYS_bpf, command, attributes, sizeof(*attributes));
}

/* if ((socket = map[0])) { assign(context, socket, 0); release(socket); } return SK_PASS; */
static int load_program(int map)
{
	const struct bpf_insn code[] = {
		MOVE(6, 1),
		OPERATION(BPF_ST, BPF_MEM | BPF_W, 10, 0, -4, 0),
		MOVE(2, 10),
		OPERATION(BPF_ALU64, BPF_ADD, 2, 0, 0, -4),
		OPERATION(BPF_LD, BPF_DW, 1, BPF_PSEUDO_MAP_FD, 0, map),
		{ 0 },
		CALL(map_lookup_elem),
		OPERATION(BPF_JMP, BPF_JEQ, 0, 0, 7, 0),
		MOVE(7, 0),
		MOVE(1, 6),
		MOVE(2, 7),
		SET(3, 0),
		CALL(sk_assign),
		MOVE(1, 7),
		CALL(sk_release),
		SET(0, SK_PASS),
		OPERATION(BPF_JMP, BPF_EXIT, 0, 0, 0, 0),
	};
	union bpf_attr program;

	memset(&program, 0, sizeof(program));
	program.prog_type = BPF_PROG_TYPE_SK_LOOKUP;
	program.expected_attach_type = BPF_SK_LOOKUP;
	program.insns = (uintptr_t)code;
	program.insn_cnt = COUNT_OF(code);
	program.license = (uintptr_t)"BSD";
	return bpf(BPF_PROG_LOAD, &program);
}

static int make_map(void)
{
	const uint32_t key = 0, value = listener;
	union bpf_attr call;
	int map;

	memset(&call, 0, sizeof(call));
	call.map_type = BPF_MAP_TYPE_SOCKMAP;
	call.key_size = call.value_size = sizeof(key);
	call.max_entries = 1;
	map = bpf(BPF_MAP_CREATE, &call);
	memset(&call, 0, sizeof(call));
	call.map_fd = map;
	call.key = (uintptr_t)&key;
	call.value = (uintptr_t)&value;
	if (map >= 0 && bpf(BPF_MAP_UPDATE_ELEM, &call))
		close_fd(&map);
	return map;
}

/* The link's descriptor stays open, so the program goes with the shim. */
static int attach_program(void)
{
	cleanup_close int map = make_map(), program = map < 0 ? -1 : load_program(map);
	union bpf_attr link;

	memset(&link, 0, sizeof(link));
	link.link_create.prog_fd = program;
	link.link_create.target_fd = namespace_fd();
	link.link_create.attach_type = BPF_SK_LOOKUP;
	return program < 0 || bpf(BPF_LINK_CREATE, &link) < 0 ? -1 : 0;
}

static int listen_inside(void *context UNUSED, struct chaos_error *error)
{
	const struct sockaddr_in any_port = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, { 0 } };

	listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (listener < 0 || netlink_set_link(if_nametoindex("lo"), IFF_UP, IFF_UP, NULL) ||
	    bind(listener, (const struct sockaddr *)&any_port, sizeof(any_port)) ||
	    listen(listener, SOMAXCONN) || attach_program())
		return error_errno(error, "cannot listen for port-forwards");
	return 0;
}

uint32_t forward_connection(int fd, struct json_object *request, struct chaos_error *error)
{
	const uint32_t number = calls_next_number();

	link_add_sink(CHANNEL(number, 1), fcntl(fd, F_DUPFD_CLOEXEC, 0));
	if (!guest_tell("connect", number, request, error)) {
		link_add_source(CHANNEL(number, 0), fd);
		return number;
	}
	link_close(CHANNEL(number, 1), NULL);
	close_fd(&fd);
	return 0;
}

static void *pass_on(void *context)
{
	const int fd = (intptr_t)context;
	struct sockaddr_in dialled = { 0 };
	struct chaos_error error;

	getsockname(fd, (struct sockaddr *)&dialled, &(socklen_t){ sizeof(dialled) });
	if (!forward_connection(fd, OBJECT(NUMBER("port", ntohs(dialled.sin_port))), &error))
		log_line(LOG_ERR, "port-forward: %s", error.message);
	return NULL;
}

static void *serve(void *context UNUSED)
{
	for (;;) {
		intptr_t fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

		if (fd >= 0)
			thread_detach(pass_on, (void *)fd);
		else
			usleep(ACCEPT_PAUSE_US);
	}
	return NULL;
}

int forward_start(struct chaos_error *error)
{
	if (namespace_visit(listen_inside, NULL, error))
		return -1;
	thread_detach(serve, NULL);
	return 0;
}
