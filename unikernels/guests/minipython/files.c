// SPDX-License-Identifier: BSD-2-Clause
#include "files.h"

#include "core/archive.h"
#include "core/random.h"
#include "py/builtin.h"
#include "py/lexer.h"
#include "py/mperrno.h"
#include "py/runtime.h"
#include "streams.h"

#define MAIN "main.py"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

extern const char library_start[], library_end[];

static struct archive program;

/* Where a path leads. A folder is there for as long as it holds a file. */
struct place {
	struct archive archive;
	struct span path; /* within the archive, with no slash at either end */
};

static struct place place_of(const char *text)
{
	struct place place = { program, span_of(text) };
	struct span rest;

	while (span_take(&place.path, "/") || span_take(&place.path, "./"))
		continue;
	while (place.path.length && place.path.text[place.path.length - 1] == '/')
		place.path.length--;
	if (span_is(place.path, "."))
		place.path.length = 0;
	rest = place.path;
	if (span_take(&rest, FILES_LIBRARY) && (!rest.length || span_take(&rest, "/")))
		return (struct place){ { library_start, .size = library_end - library_start },
				       rest };
	return place;
}

/* Step to the next file at or below the place. Returns the rest of its path, or NULL. */
static const char *next_within(struct place *place, struct file *file)
{
	int length = place->path.length;

	while (archive_next(&place->archive, file)) {
		const char *path = archive_format(&place->archive) ? file->path : MAIN;

		if (!length)
			return path;
		if (!strncmp(path, place->path.text, length) &&
		    (!path[length] || path[length] == '/'))
			return path + length + !!path[length];
	}
	return NULL;
}

/* If a path is there twice, the last counts. */
static mp_import_stat_t look_up(const char *path, struct span *data)
{
	mp_import_stat_t kind = MP_IMPORT_STAT_NO_EXIST;
	struct place place = place_of(path);
	struct file file;

	for (const char *rest; (rest = next_within(&place, &file));) {
		kind = *rest ? MP_IMPORT_STAT_DIR : MP_IMPORT_STAT_FILE;
		*data = (struct span){ file.data, (int)file.size };
	}
	return kind;
}

static struct span contents(const char *path)
{
	struct span data;
	mp_import_stat_t kind = look_up(path, &data);

	if (kind != MP_IMPORT_STAT_FILE)
		mp_raise_OSError_with_filename(kind == MP_IMPORT_STAT_DIR ? MP_EISDIR : MP_ENOENT,
					       path);
	return data;
}

qstr files_mount(struct span bytes)
{
	struct archive archive = program = (struct archive){ bytes.text, .size = bytes.length };
	struct file file, first;
	size_t count = 0;

	while (archive_next(&archive, &file))
		if (!count++)
			first = file;
	if (archive.fault)
		mp_raise_msg_varg(&mp_type_ValueError, MP_ERROR_TEXT("%s entry at byte %u: %s"),
				  archive_format(&archive), (unsigned int)archive.offset,
				  archive.fault);
	if (mp_import_stat(MAIN) == MP_IMPORT_STAT_FILE)
		return qstr_from_str(MAIN);
	if (count != 1)
		mp_raise_ValueError(MP_ERROR_TEXT("the archive has no " MAIN));
	return qstr_from_str(first.path);
}

mp_import_stat_t mp_import_stat(const char *path)
{
	return look_up(path, &(struct span){ 0 });
}

mp_lexer_t *mp_lexer_new_from_file(qstr path)
{
	struct span source = contents(qstr_str(path));

	span_take(&source, BYTE_ORDER_MARK);
	return mp_lexer_new_from_str_len(path, source.text, source.length, 0);
}

mp_obj_t mp_builtin_open(size_t count, const mp_obj_t *arguments, mp_map_t *keywords)
{
	mp_map_elem_t *named =
		mp_map_lookup(keywords, MP_OBJ_NEW_QSTR(MP_QSTR_mode), MP_MAP_LOOKUP);
	const char *mode = count > 1 ? mp_obj_str_get_str(arguments[1]) :
			   named     ? mp_obj_str_get_str(named->value) :
				       "r";
	const char *path = mp_obj_str_get_str(arguments[0]);

	if (!strchr(mode, 'r') || strchr(mode, '+'))
		mp_raise_OSError_with_filename(MP_EROFS, path);
	return stream_for_reading(contents(path), !strchr(mode, 'b'));
}
MP_DEFINE_CONST_FUN_OBJ_KW(mp_builtin_open_obj, 1, mp_builtin_open);

static mp_obj_t os_listdir(size_t count, const mp_obj_t *arguments)
{
	const char *path = count ? mp_obj_str_get_str(arguments[0]) : "";
	mp_import_stat_t kind = mp_import_stat(path);
	mp_obj_t names = mp_obj_new_set(0, NULL);
	struct place place = place_of(path);
	struct file file;

	if (kind != MP_IMPORT_STAT_DIR)
		mp_raise_OSError_with_filename(kind == MP_IMPORT_STAT_FILE ? MP_ENOTDIR : MP_ENOENT,
					       path);
	for (const char *rest; (rest = next_within(&place, &file));) {
		const char *slash = strchr(rest, '/');

		mp_obj_set_store(
			names, mp_obj_new_str(rest, slash ? (size_t)(slash - rest) : strlen(rest)));
	}
	return mp_call_function_1(MP_OBJ_FROM_PTR(&mp_builtin_sorted_obj), names);
}
static MP_DEFINE_CONST_FUN_OBJ_VAR_BETWEEN(os_listdir_obj, 0, 1, os_listdir);

static mp_obj_t os_urandom(mp_obj_t count)
{
	mp_int_t size = mp_obj_get_int(count);
	vstr_t bytes;

	if (size < 0)
		mp_raise_ValueError(MP_ERROR_TEXT("the size must not be negative"));
	vstr_init_len(&bytes, size);
	random_bytes(bytes.buf, size);
	return mp_obj_new_bytes_from_vstr(&bytes);
}
static MP_DEFINE_CONST_FUN_OBJ_1(os_urandom_obj, os_urandom);

static const mp_rom_map_elem_t os_members[] = {
	{ MP_ROM_QSTR(MP_QSTR___name__), MP_ROM_QSTR(MP_QSTR_os) },
	{ MP_ROM_QSTR(MP_QSTR_listdir), MP_ROM_PTR(&os_listdir_obj) },
	{ MP_ROM_QSTR(MP_QSTR_urandom), MP_ROM_PTR(&os_urandom_obj) },
};
static MP_DEFINE_CONST_DICT(os_dictionary, os_members);

const mp_obj_module_t os_module = { { &mp_type_module }, (mp_obj_dict_t *)&os_dictionary };
MP_REGISTER_MODULE(MP_QSTR_os, os_module);
