// SPDX-License-Identifier: BSD-2-Clause
/* The module `socket`: Python's objects and its timeouts, over endpoint.h. */
#include <errno.h>

#include "events.h"
#include "py/gc.h"
#include "py/runtime.h"
#include "py/stream.h"
#include "resolver.h"

/* Linux's numbers. */
enum {
	SOL_SOCKET = 1,
	IPPROTO_TCP = 6,
	IPPROTO_UDP = 17
};
enum {
	SO_REUSEADDR = 2,
	SO_BROADCAST = 6,
	TCP_NODELAY = 1
};
enum {
	SHUT_RD,
	SHUT_WR,
	SHUT_RDWR
};

#define NO_TIMEOUT UINT64_MAX
/* No call returns more, so no buffer need be larger. */
#define RECEIVE_MAX 65536

struct socket {
	mp_obj_base_t base;
	struct endpoint *endpoint; /* NULL once it is closed */
	uint64_t timeout;
};

/* One call's wait. Zero it to start. */
struct patience {
	uint64_t deadline;
};

static const mp_obj_type_t socket_type;

static int checked(int result)
{
	if (result < 0)
		mp_raise_OSError(-result);
	return result;
}

static struct endpoint *endpoint_of(const struct socket *socket)
{
	checked(socket->endpoint ? 0 : -EBADF);
	return socket->endpoint;
}

/* Whether to repeat the call that gave this result. Even one that may not wait gets a second try.
 */
static bool try_again(const struct socket *socket, struct patience *patience, int *result)
{
	if (*result != -EAGAIN)
		return false;
	if (!patience->deadline) {
		patience->deadline =
			socket->timeout == NO_TIMEOUT ? CLOCK_NEVER : clock_now() + socket->timeout;
	} else if (clock_now() >= patience->deadline) {
		*result = socket->timeout ? -ETIMEDOUT : -EAGAIN;
		return false;
	}
	events_await(patience->deadline);
	return true;
}

static struct socket *new_socket(void)
{
	struct socket *socket = mp_obj_malloc_with_finaliser(struct socket, &socket_type);

	socket->endpoint = NULL;
	socket->timeout = NO_TIMEOUT;
	return socket;
}

static mp_obj_t socket_make(const mp_obj_type_t *class, size_t count, size_t keyword_count,
			    const mp_obj_t *arguments)
{
	static const mp_arg_t parameters[] = {
		{ MP_QSTR_family, MP_ARG_INT, { .u_int = AF_INET } },
		{ MP_QSTR_type, MP_ARG_INT, { .u_int = SOCK_STREAM } },
		{ MP_QSTR_proto, MP_ARG_INT, { .u_int = 0 } },
	};
	struct {
		mp_arg_val_t family, type, protocol;
	} given;
	struct socket *socket;

	(void)class;
	mp_arg_parse_all_kw_array(count, keyword_count, arguments, MP_ARRAY_SIZE(parameters),
				  parameters, (mp_arg_val_t *)&given);
	checked(given.family.u_int == AF_INET ? 0 : -EAFNOSUPPORT);
	checked(given.type.u_int == SOCK_STREAM || given.type.u_int == SOCK_DGRAM ? 0 : -EINVAL);
	network_require();
	socket = new_socket();
	socket->endpoint = endpoint_new(given.type.u_int == SOCK_STREAM);
	/* Sockets that the program has dropped are closed only by a collection. */
	if (!socket->endpoint) {
		gc_collect();
		socket->endpoint = endpoint_new(given.type.u_int == SOCK_STREAM);
	}
	checked(socket->endpoint ? 0 : -ENOBUFS);
	return socket;
}

/* Connections */

static mp_obj_t socket_bind(mp_obj_t self, mp_obj_t address)
{
	struct peer local = peer_from_object(address);

	checked(endpoint_bind(endpoint_of(self), &local));
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(bind_obj, socket_bind);

static mp_obj_t socket_listen(size_t count, const mp_obj_t *arguments)
{
	(void)count;
	checked(endpoint_listen(endpoint_of(arguments[0])));
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(listen_obj, 1, 2, socket_listen);

static mp_obj_t socket_getsockname(mp_obj_t self)
{
	struct peer local = endpoint_local(endpoint_of(self));

	return peer_to_object(&local);
}
static MP_DEFINE_CONST_FUN_OBJ_1(getsockname_obj, socket_getsockname);

static mp_obj_t socket_getpeername(mp_obj_t self)
{
	struct peer remote = endpoint_remote(endpoint_of(self));

	checked(remote.port ? 0 : -ENOTCONN);
	return peer_to_object(&remote);
}
static MP_DEFINE_CONST_FUN_OBJ_1(getpeername_obj, socket_getpeername);

static mp_obj_t socket_accept(mp_obj_t self)
{
	struct socket *accepted = new_socket();
	struct patience patience = { 0 };
	int result;

	do
		result = endpoint_accept(endpoint_of(self), &accepted->endpoint);
	while (try_again(self, &patience, &result));
	checked(result);
	return mp_obj_new_tuple(2, (mp_obj_t[]){ accepted, socket_getpeername(accepted) });
}
static MP_DEFINE_CONST_FUN_OBJ_1(accept_obj, socket_accept);

static mp_obj_t socket_connect(mp_obj_t self, mp_obj_t address)
{
	struct peer remote = peer_from_object(address);
	struct patience patience = { 0 };
	int result;

	checked(endpoint_connect(endpoint_of(self), &remote));
	do
		result = endpoint_connected(endpoint_of(self));
	while (try_again(self, &patience, &result));
	checked(result == -EAGAIN ? -EINPROGRESS : result);
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(connect_obj, socket_connect);

static mp_obj_t socket_shutdown(mp_obj_t self, mp_obj_t how)
{
	if (mp_obj_get_int(how) != SHUT_RD)
		checked(endpoint_end_output(endpoint_of(self)));
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(shutdown_obj, socket_shutdown);

/* Data */

static int send_some(struct socket *socket, struct patience *patience, const void *bytes,
		     size_t size, const struct peer *to)
{
	int result;

	do
		result = endpoint_send(endpoint_of(socket), bytes, size, to);
	while (try_again(socket, patience, &result));
	return result;
}

static int receive_some(struct socket *socket, void *buffer, size_t size, struct peer *from)
{
	struct patience patience = { 0 };
	int result;

	do
		result = endpoint_receive(endpoint_of(socket), buffer, size, from);
	while (try_again(socket, &patience, &result));
	return result;
}

static mp_obj_t send_object(mp_obj_t self, mp_obj_t data, const struct peer *to)
{
	mp_buffer_info_t bytes;

	mp_get_buffer_raise(data, &bytes, MP_BUFFER_READ);
	return mp_obj_new_int(
		checked(send_some(self, &(struct patience){ 0 }, bytes.buf, bytes.len, to)));
}

static mp_obj_t socket_send(mp_obj_t self, mp_obj_t data)
{
	return send_object(self, data, NULL);
}
static MP_DEFINE_CONST_FUN_OBJ_2(send_obj, socket_send);

static mp_obj_t socket_sendto(mp_obj_t self, mp_obj_t data, mp_obj_t address)
{
	struct peer to = peer_from_object(address);

	return send_object(self, data, &to);
}
static MP_DEFINE_CONST_FUN_OBJ_3(sendto_obj, socket_sendto);

static mp_obj_t socket_sendall(mp_obj_t self, mp_obj_t data)
{
	struct patience patience = { 0 };
	mp_buffer_info_t bytes;
	size_t sent = 0;

	mp_get_buffer_raise(data, &bytes, MP_BUFFER_READ);
	do
		sent += checked(send_some(self, &patience, (char *)bytes.buf + sent,
					  bytes.len - sent, NULL));
	while (sent < bytes.len);
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(sendall_obj, socket_sendall);

static mp_obj_t receive_object(mp_obj_t self, mp_obj_t most, struct peer *from)
{
	mp_int_t size = mp_obj_get_int(most);
	vstr_t bytes;

	if (size < 0)
		mp_raise_ValueError(MP_ERROR_TEXT("the size must not be negative"));
	vstr_init_len(&bytes, MIN(size, RECEIVE_MAX));
	bytes.len = checked(receive_some(self, bytes.buf, bytes.len, from));
	return mp_obj_new_bytes_from_vstr(&bytes);
}

static mp_obj_t socket_recv(mp_obj_t self, mp_obj_t most)
{
	return receive_object(self, most, &(struct peer){ 0 });
}
static MP_DEFINE_CONST_FUN_OBJ_2(recv_obj, socket_recv);

static mp_obj_t socket_recvfrom(mp_obj_t self, mp_obj_t most)
{
	struct peer from;
	mp_obj_t data = receive_object(self, most, &from);

	return mp_obj_new_tuple(2, (mp_obj_t[]){ data, peer_to_object(&from) });
}
static MP_DEFINE_CONST_FUN_OBJ_2(recvfrom_obj, socket_recvfrom);

static mp_obj_t socket_recv_into(mp_obj_t self, mp_obj_t buffer)
{
	mp_buffer_info_t room;

	mp_get_buffer_raise(buffer, &room, MP_BUFFER_WRITE);
	return mp_obj_new_int(checked(receive_some(self, room.buf, room.len, &(struct peer){ 0 })));
}
static MP_DEFINE_CONST_FUN_OBJ_2(recv_into_obj, socket_recv_into);

/* Options */

static mp_obj_t socket_settimeout(mp_obj_t self, mp_obj_t seconds)
{
	((struct socket *)self)->timeout =
		seconds == mp_const_none ? NO_TIMEOUT : events_duration(seconds);
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_2(settimeout_obj, socket_settimeout);

static mp_obj_t socket_setblocking(mp_obj_t self, mp_obj_t flag)
{
	return socket_settimeout(self, mp_obj_is_true(flag) ? mp_const_none : mp_const_false);
}
static MP_DEFINE_CONST_FUN_OBJ_2(setblocking_obj, socket_setblocking);

/* A socket always behaves as if it had SO_REUSEADDR and SO_BROADCAST. */
static mp_obj_t socket_setsockopt(size_t count, const mp_obj_t *arguments)
{
	mp_int_t level = mp_obj_get_int(arguments[1]), option = mp_obj_get_int(arguments[2]);
	bool on = mp_obj_is_true(arguments[3]);

	(void)count;
	if (level == IPPROTO_TCP && option == TCP_NODELAY)
		endpoint_set_no_delay(endpoint_of(arguments[0]), on);
	else if (level != SOL_SOCKET || (option != SO_REUSEADDR && option != SO_BROADCAST))
		checked(-ENOPROTOOPT);
	return mp_const_none;
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(setsockopt_obj, 4, 4, socket_setsockopt);

/* A socket is also a binary stream, for select, asyncio and makefile(). */

static mp_obj_t socket_makefile(size_t count, const mp_obj_t *arguments)
{
	(void)count;
	return arguments[0];
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(makefile_obj, 1, 3, socket_makefile);

static mp_uint_t stream_result(int result, int *error)
{
	if (result >= 0)
		return result;
	*error = -result;
	return MP_STREAM_ERROR;
}

static mp_uint_t stream_read(mp_obj_t self, void *buffer, mp_uint_t size, int *error)
{
	return stream_result(receive_some(self, buffer, size, &(struct peer){ 0 }), error);
}

static mp_uint_t stream_write(mp_obj_t self, const void *bytes, mp_uint_t size, int *error)
{
	return stream_result(send_some(self, &(struct patience){ 0 }, bytes, size, NULL), error);
}

static mp_uint_t stream_poll(const struct socket *socket, uintptr_t wanted)
{
	unsigned int state;

	if (!socket->endpoint)
		return MP_STREAM_POLL_NVAL;
	state = endpoint_poll(socket->endpoint);
	return (state & ENDPOINT_READABLE ? wanted & MP_STREAM_POLL_RD : 0) |
	       (state & ENDPOINT_WRITABLE ? wanted & MP_STREAM_POLL_WR : 0) |
	       (state & ENDPOINT_FAILED ? MP_STREAM_POLL_ERR : 0);
}

static mp_uint_t stream_control(mp_obj_t self, mp_uint_t request, uintptr_t argument, int *error)
{
	struct socket *socket = self;

	if (request == MP_STREAM_POLL)
		return stream_poll(socket, argument);
	if (request != MP_STREAM_CLOSE)
		return stream_result(request == MP_STREAM_FLUSH ? 0 : -EINVAL, error);
	if (socket->endpoint)
		endpoint_close(socket->endpoint);
	socket->endpoint = NULL;
	return 0;
}

static const mp_stream_p_t stream = { stream_read, stream_write, stream_control, false };

static const mp_rom_map_elem_t methods[] = {
	{ MP_ROM_QSTR(MP_QSTR___del__), MP_ROM_PTR(&mp_stream_close_obj) },
	{ MP_ROM_QSTR(MP_QSTR___enter__), MP_ROM_PTR(&mp_identity_obj) },
	{ MP_ROM_QSTR(MP_QSTR___exit__), MP_ROM_PTR(&mp_stream___exit___obj) },
	{ MP_ROM_QSTR(MP_QSTR_accept), MP_ROM_PTR(&accept_obj) },
	{ MP_ROM_QSTR(MP_QSTR_bind), MP_ROM_PTR(&bind_obj) },
	{ MP_ROM_QSTR(MP_QSTR_close), MP_ROM_PTR(&mp_stream_close_obj) },
	{ MP_ROM_QSTR(MP_QSTR_connect), MP_ROM_PTR(&connect_obj) },
	{ MP_ROM_QSTR(MP_QSTR_flush), MP_ROM_PTR(&mp_stream_flush_obj) },
	{ MP_ROM_QSTR(MP_QSTR_getpeername), MP_ROM_PTR(&getpeername_obj) },
	{ MP_ROM_QSTR(MP_QSTR_getsockname), MP_ROM_PTR(&getsockname_obj) },
	{ MP_ROM_QSTR(MP_QSTR_listen), MP_ROM_PTR(&listen_obj) },
	{ MP_ROM_QSTR(MP_QSTR_makefile), MP_ROM_PTR(&makefile_obj) },
	{ MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&mp_stream_read_obj) },
	{ MP_ROM_QSTR(MP_QSTR_readinto), MP_ROM_PTR(&mp_stream_readinto_obj) },
	{ MP_ROM_QSTR(MP_QSTR_readline), MP_ROM_PTR(&mp_stream_unbuffered_readline_obj) },
	{ MP_ROM_QSTR(MP_QSTR_recv), MP_ROM_PTR(&recv_obj) },
	{ MP_ROM_QSTR(MP_QSTR_recv_into), MP_ROM_PTR(&recv_into_obj) },
	{ MP_ROM_QSTR(MP_QSTR_recvfrom), MP_ROM_PTR(&recvfrom_obj) },
	{ MP_ROM_QSTR(MP_QSTR_send), MP_ROM_PTR(&send_obj) },
	{ MP_ROM_QSTR(MP_QSTR_sendall), MP_ROM_PTR(&sendall_obj) },
	{ MP_ROM_QSTR(MP_QSTR_sendto), MP_ROM_PTR(&sendto_obj) },
	{ MP_ROM_QSTR(MP_QSTR_setblocking), MP_ROM_PTR(&setblocking_obj) },
	{ MP_ROM_QSTR(MP_QSTR_setsockopt), MP_ROM_PTR(&setsockopt_obj) },
	{ MP_ROM_QSTR(MP_QSTR_settimeout), MP_ROM_PTR(&settimeout_obj) },
	{ MP_ROM_QSTR(MP_QSTR_shutdown), MP_ROM_PTR(&shutdown_obj) },
	{ MP_ROM_QSTR(MP_QSTR_write), MP_ROM_PTR(&mp_stream_write_obj) },
};
static MP_DEFINE_CONST_DICT(method_dictionary, methods);

static MP_DEFINE_CONST_OBJ_TYPE(socket_type, MP_QSTR_socket, MP_TYPE_FLAG_ITER_IS_STREAM, make_new,
				socket_make, protocol, &stream, locals_dict, &method_dictionary);

/* The module */

static mp_obj_t create_connection(size_t count, const mp_obj_t *arguments, mp_map_t *keywords)
{
	static const mp_arg_t parameters[] = {
		{ MP_QSTR_address, MP_ARG_REQUIRED | MP_ARG_OBJ, { .u_rom_obj = MP_ROM_NONE } },
		{ MP_QSTR_timeout, MP_ARG_OBJ, { .u_rom_obj = MP_ROM_NONE } },
	};
	mp_arg_val_t given[MP_ARRAY_SIZE(parameters)];
	mp_obj_t socket;

	mp_arg_parse_all(count, arguments, keywords, MP_ARRAY_SIZE(parameters), parameters, given);
	socket = socket_make(&socket_type, 0, 0, NULL);
	socket_settimeout(socket, given[1].u_obj);
	socket_connect(socket, given[0].u_obj);
	return socket;
}
static MP_DEFINE_CONST_FUN_OBJ_KW(create_connection_obj, 0, create_connection);

static const mp_rom_map_elem_t members[] = {
	{ MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_socket) },
	{ MP_ROM_QSTR(MP_QSTR_socket), MP_ROM_PTR(&socket_type) },
	{ MP_ROM_QSTR(MP_QSTR_create_connection), MP_ROM_PTR(&create_connection_obj) },
	{ MP_ROM_QSTR(MP_QSTR_getaddrinfo), MP_ROM_PTR(&getaddrinfo_obj) },
	{ MP_ROM_QSTR(MP_QSTR_gethostbyname), MP_ROM_PTR(&gethostbyname_obj) },
	{ MP_ROM_QSTR(MP_QSTR_gethostname), MP_ROM_PTR(&gethostname_obj) },
	{ MP_ROM_QSTR(MP_QSTR_error), MP_ROM_PTR(&mp_type_OSError) },
	{ MP_ROM_QSTR(MP_QSTR_gaierror), MP_ROM_PTR(&mp_type_OSError) },
	{ MP_ROM_QSTR(MP_QSTR_timeout), MP_ROM_PTR(&mp_type_OSError) },
	{ MP_ROM_QSTR(MP_QSTR_AF_INET), MP_ROM_INT(AF_INET) },
	{ MP_ROM_QSTR(MP_QSTR_IPPROTO_TCP), MP_ROM_INT(IPPROTO_TCP) },
	{ MP_ROM_QSTR(MP_QSTR_IPPROTO_UDP), MP_ROM_INT(IPPROTO_UDP) },
	{ MP_ROM_QSTR(MP_QSTR_SHUT_RD), MP_ROM_INT(SHUT_RD) },
	{ MP_ROM_QSTR(MP_QSTR_SHUT_RDWR), MP_ROM_INT(SHUT_RDWR) },
	{ MP_ROM_QSTR(MP_QSTR_SHUT_WR), MP_ROM_INT(SHUT_WR) },
	{ MP_ROM_QSTR(MP_QSTR_SOCK_DGRAM), MP_ROM_INT(SOCK_DGRAM) },
	{ MP_ROM_QSTR(MP_QSTR_SOCK_STREAM), MP_ROM_INT(SOCK_STREAM) },
	{ MP_ROM_QSTR(MP_QSTR_SOL_SOCKET), MP_ROM_INT(SOL_SOCKET) },
	{ MP_ROM_QSTR(MP_QSTR_SO_BROADCAST), MP_ROM_INT(SO_BROADCAST) },
	{ MP_ROM_QSTR(MP_QSTR_SO_REUSEADDR), MP_ROM_INT(SO_REUSEADDR) },
	{ MP_ROM_QSTR(MP_QSTR_TCP_NODELAY), MP_ROM_INT(TCP_NODELAY) },
};
static MP_DEFINE_CONST_DICT(dictionary, members);

const mp_obj_module_t socket_module = { { &mp_type_module }, (mp_obj_dict_t *)&dictionary };
MP_REGISTER_MODULE(MP_QSTR_socket, socket_module);
