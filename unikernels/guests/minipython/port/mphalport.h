/* SPDX-License-Identifier: BSD-2-Clause */
/* What MicroPython's modules call, beyond what they declare themselves. */
#ifndef MINIPYTHON_MPHALPORT_H
#define MINIPYTHON_MPHALPORT_H

#include "py/obj.h"

/* Standard input is always at its end. */
#define mp_hal_readline(line, prompt) CHAR_CTRL_D

/* Until something happens, or for that long unless it is -1. */
void await_event_ms(mp_uint_t ms);
#define MICROPY_INTERNAL_WFE(ms) await_event_ms(ms)

mp_obj_t mp_time_time_get(void);
void mp_time_sleep(mp_obj_t seconds);
MP_DECLARE_CONST_FUN_OBJ_VAR_BETWEEN(time_gmtime_obj);
MP_DECLARE_CONST_FUN_OBJ_1(time_mktime_obj);
MP_DECLARE_CONST_FUN_OBJ_0(time_monotonic_obj);

#endif /* MINIPYTHON_MPHALPORT_H */
