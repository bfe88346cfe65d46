// SPDX-License-Identifier: BSD-2-Clause
/* Run one Python program, give its exit status, and power off. */
#include "core/cmdline.h"
#include "core/copy.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/ramdisk.h"
#include "core/random.h"
#include "core/suspend.h"
#include "endpoint.h"
#include "events.h"
#include "files.h"
#include "outlet.h"
#include "pvh/memory.h"
#include "py/compile.h"
#include "py/gc.h"
#include "py/runtime.h"
#include "stack.h"
#include "store/sysctl.h"
#include "streams.h"
#include "traceback.h"

/* For the vif's rings and lwIP's heap, with what the heap keeps back for another vif. */
#define NETWORK_BYTES (1536 * 1024UL)
#define LEAST_HEAP (128 * 1024UL)

/* A program that only raises MemoryError has not run out of memory. */
static bool allocation_failed;

_Noreturn void __real_m_malloc_fail(size_t size);
_Noreturn void __wrap_m_malloc_fail(size_t size);

void __wrap_m_malloc_fail(size_t size)
{
	allocation_failed |= !gc_is_locked();
	__real_m_malloc_fail(size);
}

void nlr_jump_fail(void *exception)
{
	panic("%s outside the program", mp_obj_get_type_str(exception));
}

uint32_t fresh_seed(void)
{
	return random_u32();
}

/* As in CPython, a child does not draw its parent's numbers. */
static void on_fork(void)
{
	extern const mp_obj_module_t mp_module_random;

	mp_call_function_0(mp_load_attr(MP_OBJ_FROM_PTR(&mp_module_random), MP_QSTR_seed));
	stream_set_input(copy_userdata());
}

static struct span program_from_ramdisk(void)
{
	/* This also checks it. */
	if (!ramdisk_count() && !ramdisk_is_archive())
		panic("no program: give a Python file, or an archive with main.py, as the ramdisk");
	return platform_ramdisk();
}

static void start_interpreter(void)
{
	size_t kept = cmdline_find("ip=", &(struct span){ 0 }) || copy_is_due() ? NETWORK_BYTES : 0;
	size_t size = memory_left() > kept + LEAST_HEAP ? memory_left() - kept : kept + LEAST_HEAP;
	char *heap = memory_take(size);

	/* The compiler does fmod() on the x87, which comes up with single precision. */
	__asm__ __volatile__("fninit");
	gc_init(heap, heap + size);
	stack_init();
	mp_init();
}

/* The words after "--" on a command line. False if it has none. */
static bool add_arguments(const char *cursor)
{
	struct span word;

	do {
		if (!cmdline_next(&cursor, &word))
			return false;
	} while (!span_is(word, "--"));
	while (cmdline_next(&cursor, &word))
		mp_obj_list_append(mp_sys_argv, mp_obj_new_str(word.text, word.length));
	return true;
}

static void run(struct span program)
{
	qstr path = files_mount(program);

	mp_obj_list_append(mp_sys_path, mp_obj_new_str_from_cstr(FILES_LIBRARY));
	mp_obj_list_append(mp_sys_argv, MP_OBJ_NEW_QSTR(path));
	if (!add_arguments(copy_cmdline()))
		add_arguments(platform_cmdline());
	stream_set_input(copy_userdata());
	mp_store_global(MP_QSTR___file__, MP_OBJ_NEW_QSTR(path));
	mp_parse_compile_execute(mp_lexer_new_from_file(path), MP_PARSE_FILE_INPUT,
				 mp_globals_get(), mp_locals_get());
}

static bool is_a(mp_obj_t exception, const mp_obj_type_t *type)
{
	return exception && mp_obj_exception_match(exception, type);
}

/* Print what an uncaught exception has to say, and return the exit status that it stands for. */
static uint8_t conclude(mp_obj_t exception)
{
	nlr_buf_t handler;
	mp_obj_t value;

	if (!is_a(exception, &mp_type_SystemExit)) {
		traceback_print(exception);
		return 1;
	}
	value = mp_obj_exception_get_value(exception);
	if (value == mp_const_none)
		return 0;
	if (mp_obj_is_integer(value))
		return mp_obj_get_int_truncated(value);
	if (!nlr_push(&handler)) {
		mp_obj_print(value, PRINT_STR);
		nlr_pop();
	}
	mp_print_str(&mp_plat_print, "\n");
	return 1;
}

void guest_main(void)
{
	static struct hook forked = { .run = on_fork };
	mp_obj_t exception = MP_OBJ_NULL;
	struct span program;
	nlr_buf_t handler;
	uint8_t status;

	/* Nobody waits for a guest with a mailbox, and it starts its network at the first socket.
	 */
	if (outlet_open(&program)) {
		start_interpreter();
	} else {
		program = program_from_ramdisk();
		start_interpreter();
		suspend_on_fork(&forked);
		events_start_network();
		sysctl_report_ready();
	}
	if (!nlr_push(&handler)) {
		run(program);
		nlr_pop();
	} else {
		exception = handler.ret_val;
	}
	status = exception ? conclude(exception) : 0;
	endpoints_finish();
	outlet_exit(status, allocation_failed && is_a(exception, &mp_type_MemoryError));
}
