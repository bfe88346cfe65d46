/* SPDX-License-Identifier: BSD-2-Clause */
/* Comes first in MicroPython's maths library, whose helpers have names that glibc declares. */
#include <math.h>

#define __cos kernel_cos
#define __sin kernel_sin
#define __tan kernel_tan
