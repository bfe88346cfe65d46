/* SPDX-License-Identifier: BSD-2-Clause */
/* MicroPython's configuration. Nothing in this folder includes the runtime's headers. */
#include <alloca.h>
#include <limits.h>
#include <stdint.h>

typedef intptr_t mp_int_t;
typedef uintptr_t mp_uint_t;
typedef long mp_off_t;

#define MP_SSIZE_MAX LONG_MAX
#define MP_STATE_PORT MP_STATE_VM
#define MICROPY_HW_BOARD_NAME "minipython"
#define MICROPY_HW_MCU_NAME "x86_64"
#define MICROPY_PY_SYS_PLATFORM "xen"

/* The language */
#define MICROPY_CONFIG_ROM_LEVEL MICROPY_CONFIG_ROM_LEVEL_EXTRA_FEATURES
#define MICROPY_LONGINT_IMPL MICROPY_LONGINT_IMPL_MPZ
#define MICROPY_FLOAT_IMPL MICROPY_FLOAT_IMPL_DOUBLE
#define MICROPY_FLOAT_HIGH_QUALITY_HASH 1
#define MICROPY_FLOAT_USE_NATIVE_FLT16 0
#define MICROPY_ERROR_REPORTING MICROPY_ERROR_REPORTING_DETAILED
#define MICROPY_PY_ALL_INPLACE_SPECIAL_METHODS 1
#define MICROPY_PY_BUILTINS_RANGE_BINOP 1
#define MICROPY_PY_BUILTINS_HELP 0
#define MICROPY_HELPER_REPL 0
#define MICROPY_KBD_EXCEPTION 0
#define MICROPY_ENABLE_SCHEDULER 0
#define MICROPY_USE_INTERNAL_PRINTF 0
#define MICROPY_HAS_FILE_READER 1
#define MICROPY_OPT_COMPUTED_GOTO 1
#define MICROPY_QSTR_BYTES_IN_LEN 2
#define MICROPY_PORT_BUILTINS \
	{ MP_ROM_QSTR(MP_QSTR_RecursionError), MP_ROM_PTR(&mp_type_RuntimeError) },

/* Memory. stack.c says what the margin is for. */
#define MICROPY_ENABLE_GC 1
#define MICROPY_GCREGS_SETJMP 0
#define MICROPY_GC_STACK_ENTRY_TYPE uint32_t
#define MICROPY_ALLOC_GC_STACK_SIZE 1024
#define MICROPY_ENABLE_EMERGENCY_EXCEPTION_BUF 1
#define MICROPY_EMERGENCY_EXCEPTION_BUF_SIZE 512
#define MICROPY_STACK_CHECK_MARGIN (64 * 1024)

/* The modules */
#define MICROPY_PY_COLLECTIONS_NAMEDTUPLE__ASDICT 1
#define MICROPY_PY_DEFLATE_COMPRESS 1
#define MICROPY_PY_FRAMEBUF 0
#define MICROPY_PY_MICROPYTHON_RINGIO 0
#define MICROPY_PY_OS 0
#define MICROPY_PY_PLATFORM 0
#define MICROPY_PY_RANDOM_SEED_INIT_FUNC fresh_seed()
#define MICROPY_PY_RE_MATCH_GROUPS 1
#define MICROPY_PY_RE_MATCH_SPAN_START_END 1
#define MICROPY_PY_SYS_EXC_INFO 1
#define MICROPY_PY_SYS_PS1_PS2 0
#define MICROPY_PY_TIME_CUSTOM_SLEEP 1
#define MICROPY_PY_TIME_TIME_TIME_NS 1
#define MICROPY_PY_UCTYPES 0

#define MICROPY_PY_TIME_EXTRA_GLOBALS                                                \
	{ MP_ROM_QSTR(MP_QSTR_gmtime), MP_ROM_PTR(&time_gmtime_obj) },               \
		{ MP_ROM_QSTR(MP_QSTR_localtime), MP_ROM_PTR(&time_gmtime_obj) },    \
		{ MP_ROM_QSTR(MP_QSTR_mktime), MP_ROM_PTR(&time_mktime_obj) },       \
		{ MP_ROM_QSTR(MP_QSTR_monotonic), MP_ROM_PTR(&time_monotonic_obj) }, \
		{ MP_ROM_QSTR(MP_QSTR_perf_counter), MP_ROM_PTR(&time_monotonic_obj) },

#define MP_EADDRNOTAVAIL EADDRNOTAVAIL
#define MP_EMSGSIZE EMSGSIZE
#define MP_ENETDOWN ENETDOWN
#define MP_ENETUNREACH ENETUNREACH
#define MP_ENOPROTOOPT ENOPROTOOPT

/* clang-format off */
#define MICROPY_PY_ERRNO_LIST \
	X(EACCES) X(EADDRINUSE) X(EADDRNOTAVAIL) X(EAFNOSUPPORT) X(EAGAIN) X(EALREADY) X(EBADF) \
	X(ECONNABORTED) X(ECONNREFUSED) X(ECONNRESET) X(EEXIST) X(EHOSTUNREACH) X(EINPROGRESS) \
	X(EINVAL) X(EIO) X(EISCONN) X(EISDIR) X(EMSGSIZE) X(ENETDOWN) X(ENETUNREACH) X(ENOBUFS) \
	X(ENOENT) X(ENOMEM) X(ENOPROTOOPT) X(ENOTCONN) X(ENOTDIR) X(EOPNOTSUPP) X(EPERM) X(EPIPE) \
	X(EROFS) X(ETIMEDOUT)
/* clang-format on */

uint32_t fresh_seed(void);

/* The guest takes no interrupts, so the interpreter looks for events every so many steps. */
extern int steps_until_events;
void take_events(void);

static inline void count_step(void)
{
	if (__builtin_expect(--steps_until_events < 0, 0))
		take_events();
}

#define MICROPY_VM_HOOK_LOOP count_step();
