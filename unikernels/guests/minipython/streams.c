// SPDX-License-Identifier: BSD-2-Clause
#include "streams.h"

#include "outlet.h"
#include "py/mphal.h"
#include "py/runtime.h"
#include "py/stream.h"

struct stream {
	mp_obj_base_t base;
	bool is_outlet;
	struct span bytes;
	mp_off_t position;
};

void mp_hal_stdout_tx_strn_cooked(const char *bytes, size_t size)
{
	outlet_write(bytes, size);
}

static mp_uint_t fail(int *error, int number)
{
	*error = number;
	return MP_STREAM_ERROR;
}

static mp_uint_t stream_read(mp_obj_t self, void *buffer, mp_uint_t size, int *error)
{
	struct stream *stream = self;

	(void)error;
	if (stream->position >= stream->bytes.length)
		return 0;
	size = MIN(size, (mp_uint_t)(stream->bytes.length - stream->position));
	memcpy(buffer, stream->bytes.text + stream->position, size);
	stream->position += size;
	return size;
}

static mp_uint_t stream_write(mp_obj_t self, const void *bytes, mp_uint_t size, int *error)
{
	if (!((struct stream *)self)->is_outlet)
		return fail(error, MP_EBADF);
	outlet_write(bytes, size);
	return size;
}

/* Nothing ever waits, and there is nothing to close. */
static mp_uint_t stream_control(mp_obj_t self, mp_uint_t request, uintptr_t argument, int *error)
{
	struct mp_stream_seek_t *seek = (void *)argument;
	struct stream *stream = self;

	if (request == MP_STREAM_POLL)
		return argument & (MP_STREAM_POLL_RD | MP_STREAM_POLL_WR);
	if (request != MP_STREAM_SEEK)
		return 0;
	if (seek->offset > INT_MAX)
		return fail(error, MP_EINVAL);
	if (seek->whence != MP_SEEK_SET)
		seek->offset +=
			seek->whence == MP_SEEK_CUR ? stream->position : stream->bytes.length;
	if (seek->offset < 0)
		return fail(error, MP_EINVAL);
	stream->position = seek->offset;
	return 0;
}

static struct stream binary_outlet;

static const mp_rom_map_elem_t members[] = {
	{ MP_ROM_QSTR(MP_QSTR___enter__), MP_ROM_PTR(&mp_identity_obj) },
	{ MP_ROM_QSTR(MP_QSTR___exit__), MP_ROM_PTR(&mp_stream___exit___obj) },
	{ MP_ROM_QSTR(MP_QSTR_buffer), MP_ROM_PTR(&binary_outlet) },
	{ MP_ROM_QSTR(MP_QSTR_close), MP_ROM_PTR(&mp_stream_close_obj) },
	{ MP_ROM_QSTR(MP_QSTR_flush), MP_ROM_PTR(&mp_stream_flush_obj) },
	{ MP_ROM_QSTR(MP_QSTR_read), MP_ROM_PTR(&mp_stream_read_obj) },
	{ MP_ROM_QSTR(MP_QSTR_readinto), MP_ROM_PTR(&mp_stream_readinto_obj) },
	{ MP_ROM_QSTR(MP_QSTR_readline), MP_ROM_PTR(&mp_stream_unbuffered_readline_obj) },
	{ MP_ROM_QSTR(MP_QSTR_readlines), MP_ROM_PTR(&mp_stream_unbuffered_readlines_obj) },
	{ MP_ROM_QSTR(MP_QSTR_seek), MP_ROM_PTR(&mp_stream_seek_obj) },
	{ MP_ROM_QSTR(MP_QSTR_tell), MP_ROM_PTR(&mp_stream_tell_obj) },
	{ MP_ROM_QSTR(MP_QSTR_write), MP_ROM_PTR(&mp_stream_write_obj) },
};
static MP_DEFINE_CONST_DICT(dictionary, members);

static const mp_stream_p_t binary = { stream_read, stream_write, stream_control, false };
static const mp_stream_p_t text = { stream_read, stream_write, stream_control, true };

static MP_DEFINE_CONST_OBJ_TYPE(binary_type, MP_QSTR_FileIO, MP_TYPE_FLAG_ITER_IS_STREAM, protocol,
				&binary, locals_dict, &dictionary);
static MP_DEFINE_CONST_OBJ_TYPE(text_type, MP_QSTR_TextIOWrapper, MP_TYPE_FLAG_ITER_IS_STREAM,
				protocol, &text, locals_dict, &dictionary);

static struct stream binary_outlet = { { &binary_type }, .is_outlet = true };
struct stream mp_sys_stdin_obj = { { &text_type }, .is_outlet = false };
struct stream mp_sys_stdout_obj = { { &text_type }, .is_outlet = true };
struct stream mp_sys_stderr_obj = { { &text_type }, .is_outlet = true };

void stream_set_input(struct span bytes)
{
	mp_sys_stdin_obj.bytes = bytes;
	mp_sys_stdin_obj.position = 0;
}

mp_obj_t stream_for_reading(struct span bytes, bool is_text)
{
	struct stream *stream = m_new_obj(struct stream);

	*stream = (struct stream){ { is_text ? &text_type : &binary_type }, .bytes = bytes };
	return stream;
}
