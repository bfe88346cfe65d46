// SPDX-License-Identifier: BSD-2-Clause
/* The table of requests. Each is checked against its row before anything acts on it. */
#include <limits.h>

#include "operations.h"

static int do_version(struct exchange *exchange)
{
	uint32_t asked = wire_take(&exchange->in, 4), size = MIN(asked, WIRE_SIZE_MAX);
	bool is_ours = !strcmp(wire_take_text(&exchange->in), WIRE_VERSION);

	session_end(exchange->session);
	if (size < WIRE_SIZE_LEAST)
		return refuse(EMSGSIZE);
	exchange->session->size = is_ours ? size : 0;
	wire_put(&exchange->out, 4, size);
	wire_put_text(&exchange->out, is_ours ? WIRE_VERSION : "unknown");
	return 0;
}

/* Requests are answered in order, so none is left to cancel. */
static int do_flush(struct exchange *exchange)
{
	(void)exchange;
	return 0;
}

static int do_clunk(struct exchange *exchange)
{
	int failure = xattr_commit(exchange->fid) ? errno : 0;

	return fid_remove(exchange->session, exchange->fid) ?: (failure ? refuse(failure) : 0);
}

/* A fid has no name to remove, and Linux uses unlinkat. Even a failed remove ends its fid. */
static int do_remove(struct exchange *exchange)
{
	fid_remove(exchange->session, exchange->fid);
	return refuse(EOPNOTSUPP);
}

static const struct operation {
	int (*run)(struct exchange *exchange);
	/*
	 * A digit is a number of so many bytes, f a fid that exists, s a string, n a name in a
	 * directory, N a list of names, and d data.
	 */
	const char *fields;
	bool changes; /* the shared directory, whatever its fields say */
} operations[WIRE_TYPES] = {
	[TVERSION] = { do_version, "4s" },
	[TATTACH] = { do_attach, "44ss4" },
	[TFLUSH] = { do_flush, "2" },
	[TWALK] = { do_walk, "f4N" },
	[TCLUNK] = { do_clunk, "f" },
	[TREMOVE] = { do_remove, "f" },
	[TLOPEN] = { do_lopen, "f4" },
	[TREAD] = { do_read, "f84" },
	[TREADDIR] = { do_readdir, "f84" },
	[TREADLINK] = { do_readlink, "f" },
	[TFSYNC] = { do_fsync, "f" },
	[TGETATTR] = { do_getattr, "f8" },
	[TSTATFS] = { do_statfs, "f" },
	[TXATTRWALK] = { do_xattrwalk, "f4s" },
	[TLOCK] = { do_lock, "f14884s" },
	[TGETLOCK] = { do_getlock, "f1884s" },
	[TWRITE] = { do_write, "f8d", .changes = true },
	[TLCREATE] = { do_lcreate, "fn444", .changes = true },
	[TMKDIR] = { do_mkdir, "fn44", .changes = true },
	[TMKNOD] = { do_mknod, "fn4444", .changes = true },
	[TSYMLINK] = { do_symlink, "fns4", .changes = true },
	[TLINK] = { do_link, "ffn", .changes = true },
	[TRENAMEAT] = { do_renameat, "fnfn", .changes = true },
	[TUNLINKAT] = { do_unlinkat, "fn4", .changes = true },
	[TSETATTR] = { do_setattr, "f444488888", .changes = true },
	[TXATTRCREATE] = { do_xattrcreate, "fs84", .changes = true },
};

static int check_text(struct wire *in, bool is_name)
{
	size_t length = wire_take(in, 2);
	const char *text = wire_skip(in, length);

	if (!text || memchr(text, '\0', length))
		return refuse(EPROTO);
	if (!is_name)
		return 0;
	if (length > NAME_MAX)
		return refuse(ENAMETOOLONG);
	/* That is "", "." or "..". */
	if (memchr(text, '/', length) || (length <= 2 && !memcmp(text, "..", length)))
		return refuse(EINVAL);
	return 0;
}

static int check_names(struct wire *in)
{
	unsigned int count = wire_take(in, 2);

	if (count > WIRE_WALK_MAX)
		return refuse(E2BIG);
	while (count--)
		if (check_text(in, true))
			return -1;
	return 0;
}

static int check_field(const struct session *session, struct wire *in, char field)
{
	if (field == 'f')
		return fid_find(session, wire_take(in, 4)) ? 0 : refuse(EBADF);
	if (field == 's' || field == 'n')
		return check_text(in, field == 'n');
	if (field == 'N')
		return check_names(in);
	wire_skip(in, field == 'd' ? wire_take(in, 4) : (size_t)(field - '0'));
	return 0;
}

static int check_fields(const struct session *session, struct wire in, const char *fields)
{
	for (; *fields; fields++)
		if (check_field(session, &in, *fields))
			return -1;
	return in.has_overrun ? refuse(EPROTO) : 0;
}

static int run(struct exchange *exchange, uint8_t type)
{
	const struct operation *operation = type < WIRE_TYPES ? &operations[type] : NULL;
	struct share *share = exchange->session->share;

	if (!operation || !operation->run)
		return refuse(EOPNOTSUPP);
	if (!exchange->session->size && type != TVERSION)
		return refuse(EPROTO);
	if (check_fields(exchange->session, exchange->in, operation->fields))
		return -1;
	if (operation->changes && !share->writable)
		return refuse(EROFS);
	if (*operation->fields == 'f') {
		exchange->fid = fid_find(exchange->session, wire_take(&exchange->in, 4));
		if (act_as(share, exchange->fid->uid, share->gid))
			return -1;
	}
	return operation->run(exchange) ?: (exchange->out.has_overrun ? refuse(EMSGSIZE) : 0);
}

size_t session_answer(struct session *session, uint8_t *request, uint8_t *reply)
{
	struct wire_header header;
	const struct wire empty = { reply + sizeof(header),
				    .left = (session->size ?: WIRE_SIZE_LEAST) - sizeof(header) };
	struct exchange exchange = { session, .out = empty };

	memcpy(&header, request, sizeof(header));
	exchange.in =
		(struct wire){ request + sizeof(header), .left = header.size - sizeof(header) };
	if (run(&exchange, header.type++)) {
		header.type = RLERROR;
		exchange.out = empty;
		wire_put(&exchange.out, 4, errno);
	}
	header.size = exchange.out.at - reply;
	memcpy(reply, &header, sizeof(header));
	return header.size;
}
