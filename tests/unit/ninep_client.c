// SPDX-License-Identifier: BSD-2-Clause
#include "ninep_client.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../chaosd/9pd/confine.h"
#include "../../chaosd/9pd/stream.h"

/* Only so that a server that hangs fails its test. */
#define PATIENCE_S 60

int client_socket = -1;
struct wire reply;

static char folder[32];
static pid_t server;
static int next_fid;

int ninep_set_up(UNUSED void **state)
{
	snprintf(folder, sizeof(folder), "/tmp/chaos-9p-XXXXXX");
	umask(0);
	if (!mkdtemp(folder) || chdir(folder) || mkdir("share", 0755))
		return -1;
	make_file("secret", "secret", 0600);
	return 0;
}

static int remove_one(const char *path, UNUSED const struct stat *status, UNUSED int type,
		      UNUSED struct FTW *place)
{
	return remove(path);
}

int ninep_tear_down(UNUSED void **state)
{
	if (server) {
		kill(server, SIGKILL);
		waitpid(server, NULL, 0);
	}
	server = 0;
	close_fd(&client_socket);
	return chdir("/") || nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) ? -1 :
											      0;
}

static int run_server(int fd, const char *path, bool writable)
{
	struct share share = { .writable = writable };
	struct connection *connection = connection_open(&share, fd);
	int pin = open(path, O_PATH);

	if (share_enter(&share, pin, path, NULL) || close(pin) || confine(NULL))
		return 1;
	do
		poll(&(struct pollfd){ fd, .events = connection_events(connection) }, 1, -1);
	while (connection_serve(connection));
	connection_close(connection);
	return share.fids || share.locks || share.xattr_bytes;
}

static bool can_confine(void)
{
	cleanup_close int tree = open_tree(AT_FDCWD, ".", OPEN_TREE_CLONE);

	return tree >= 0 && !mknod("trial", S_IFCHR, 0x103) && !unlink("trial");
}

void serve(const char *path, bool writable)
{
	const struct timeval patience = { .tv_sec = PATIENCE_S };
	int ends[2];

	if (!can_confine())
		skip();
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
	server = fork();
	if (!server) {
		close(ends[0]);
		/* Before _exit(), ASan would make a call that the filter refuses. */
		syscall(SYS_exit_group, run_server(ends[1], path, writable));
	}
	close(ends[1]);
	client_socket = ends[0];
	setsockopt(client_socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	next_fid = ROOT + 1;
	DONE(TVERSION, "4s", 1 << 20, WIRE_VERSION);
	assert_int_equal(wire_take(&reply, 4), WIRE_SIZE_MAX);
	DONE(TATTACH, "44ss4", ROOT, -1, "", "/..", 0);
}

void stop_serving(void)
{
	int status;

	close_fd(&client_socket);
	assert_int_equal(waitpid(server, &status, 0), server);
	server = 0;
	assert_int_equal(status, 0);
}

pid_t server_pid(void)
{
	return server;
}

static int receive_reply(uint8_t type)
{
	static uint8_t bytes[WIRE_SIZE_MAX];
	struct wire_header header;

	assert_int_equal(recv(client_socket, &header, sizeof(header), MSG_WAITALL), sizeof(header));
	assert_true(wire_size_is_valid(header.size));
	reply = (struct wire){ bytes, .left = header.size - sizeof(header) };
	if (reply.left && reply.left <= sizeof(bytes))
		assert_int_equal(recv(client_socket, bytes, reply.left, MSG_WAITALL), reply.left);
	if (header.type == RLERROR)
		return (int)wire_take(&reply, 4);
	assert_int_equal(header.type, type + 1);
	return 0;
}

int ask(uint8_t type, const char *fields, ...)
{
	static uint8_t bytes[WIRE_SIZE_MAX];
	struct wire_header header = { .type = type, .tag = 1 };
	struct wire out = { bytes + sizeof(header), .left = sizeof(bytes) - sizeof(header) };
	va_list values;

	va_start(values, fields);
	for (; *fields; fields++) {
		if (*fields == 's' || *fields == 'd') {
			const char *text = va_arg(values, const char *);

			wire_put(&out, *fields == 's' ? 2 : 4, strlen(text));
			wire_put_bytes(&out, text, strlen(text));
		} else if (*fields == '8') {
			wire_put(&out, 8, va_arg(values, uint64_t));
		} else {
			wire_put(&out, *fields - '0', va_arg(values, int));
		}
	}
	va_end(values);
	header.size = out.at - bytes;
	memcpy(bytes, &header, sizeof(header));
	assert_int_equal(write_fully(client_socket, bytes, header.size), 0);
	return receive_reply(type);
}

/* With NULL, it stands for the root itself. */
int walk(const char *name)
{
	DONE(TWALK, name ? "442s" : "442", ROOT, next_fid, !!name, name);
	return next_fid++;
}

int opened(const char *name, int flags)
{
	int fid = walk(name);

	DONE(TLOPEN, "44", fid, flags);
	return fid;
}

int set_attributes(int fid, int valid, int mode, int uid, uint64_t size)
{
	return ask(TSETATTR, "4444488888", fid, valid, mode, uid, uid, size, 1UL, 0UL, 2UL, 0UL);
}

void make_file(const char *path, const char *text, mode_t mode)
{
	cleanup_close int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	assert_int_equal(write_fully(fd, text, strlen(text)), 0);
	assert_int_equal(chmod(path, mode), 0);
}

void check_file(const char *path, const char *text)
{
	char line[256];

	read_line(line, sizeof(line), "%s", path);
	assert_string_equal(line, text);
}

void check_read(int fid, const char *text)
{
	DONE(TREAD, "484", fid, 0UL, -1);
	assert_int_equal(wire_take(&reply, 4), strlen(text));
	assert_memory_equal(reply.at, text, strlen(text));
}
