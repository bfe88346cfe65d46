// SPDX-License-Identifier: BSD-2-Clause
#include "resolver.h"

#include <errno.h>
#include <lwip/dns.h>

#include "core/copy.h"
#include "events.h"
#include "py/runtime.h"

#define EAI_NONAME (-2)

struct question {
	bool is_open, is_answered;
	ip_addr_t answer;
};

static _Noreturn void raise_with_text(int number, const char *format, const char *detail)
{
	mp_obj_t arguments[2] = { mp_obj_new_int(number) };
	mp_print_t print;
	vstr_t text;

	vstr_init_print(&text, 64, &print);
	mp_printf(&print, format, detail);
	arguments[1] = mp_obj_new_str_from_vstr(&text);
	nlr_raise(mp_obj_new_exception_args(&mp_type_OSError, 2, arguments));
}

void network_require(void)
{
	const char *lack = events_start_network();

	if (lack)
		raise_with_text(ENETDOWN, "%s", lack);
}

static void on_answer(const char *name, const ip_addr_t *address, void *context)
{
	(void)name;
	*(struct question *)context =
		(struct question){ false, address, address ? *address : *IP_ADDR_ANY };
}

static ip_addr_t resolve(mp_obj_t host)
{
	const char *name = host == mp_const_none ? "" : mp_obj_str_get_str(host);
	struct question question = { 0 };
	err_t error;

	if (!*name || ipaddr_aton(name, &question.answer))
		return question.answer;
	network_require();
	if (ip_addr_isany(dns_getserver(0)))
		raise_with_text(EAI_NONAME, "cannot look up \"%s\": the guest has no name server",
				name);
	error = dns_gethostbyname(name, &question.answer, on_answer, &question);
	question.is_open = error == ERR_INPROGRESS;
	while (question.is_open)
		events_await(CLOCK_NEVER);
	if (error != ERR_OK && !question.is_answered)
		raise_with_text(EAI_NONAME, "no address was found for \"%s\"", name);
	return question.answer;
}

static struct peer peer_of(mp_obj_t host, mp_obj_t port)
{
	mp_int_t number = mp_obj_get_int(port);

	if (number < 0 || number > UINT16_MAX)
		mp_raise_msg(&mp_type_OverflowError, MP_ERROR_TEXT("a port is from 0 to 65535"));
	return (struct peer){ resolve(host), number };
}

struct peer peer_from_object(mp_obj_t pair)
{
	mp_obj_t *items;

	mp_obj_get_array_fixed_n(pair, 2, &items);
	return peer_of(items[0], items[1]);
}

mp_obj_t peer_to_object(const struct peer *peer)
{
	return mp_obj_new_tuple(2,
				(mp_obj_t[]){ mp_obj_new_str_from_cstr(ipaddr_ntoa(&peer->address)),
					      MP_OBJ_NEW_SMALL_INT(peer->port) });
}

static mp_obj_t socket_getaddrinfo(size_t count, const mp_obj_t *arguments, mp_map_t *keywords)
{
	mp_map_elem_t *named =
		mp_map_lookup(keywords, MP_OBJ_NEW_QSTR(MP_QSTR_type), MP_MAP_LOOKUP);
	mp_int_t type = count > 3 ? mp_obj_get_int(arguments[3]) :
			named	  ? mp_obj_get_int(named->value) :
				    0;
	struct peer peer = peer_of(arguments[0], arguments[1]);
	mp_obj_t entry = mp_obj_new_tuple(5, (mp_obj_t[]){
						     MP_OBJ_NEW_SMALL_INT(AF_INET),
						     mp_obj_new_int(type ? type : SOCK_STREAM),
						     MP_OBJ_NEW_SMALL_INT(0),
						     MP_OBJ_NEW_QSTR(MP_QSTR_),
						     peer_to_object(&peer),
					     });

	return mp_obj_new_list(1, &entry);
}
MP_DEFINE_CONST_FUN_OBJ_KW(getaddrinfo_obj, 2, socket_getaddrinfo);

static mp_obj_t socket_gethostbyname(mp_obj_t host)
{
	ip_addr_t address = resolve(host);

	return mp_obj_new_str_from_cstr(ipaddr_ntoa(&address));
}
MP_DEFINE_CONST_FUN_OBJ_1(gethostbyname_obj, socket_gethostbyname);

static mp_obj_t socket_gethostname(void)
{
	return mp_obj_new_str_from_cstr(*copy_name() ? copy_name() : "minipython");
}
MP_DEFINE_CONST_FUN_OBJ_0(gethostname_obj, socket_gethostname);
