/* SPDX-License-Identifier: BSD-2-Clause */
/* Whether chaosd is draining the consoles. While it is not, chaos-consoled does. */
#ifndef STATE_DUTY_H
#define STATE_DUTY_H

#include <stdbool.h>

#define DUTY_STANDBY "chaos-consoled"

/* For as long as the returned descriptor is open. Or -1. */
int duty_take(int run);
/* Not for the process that has taken it, which would lose it. */
bool duty_is_done(int run);

#endif
