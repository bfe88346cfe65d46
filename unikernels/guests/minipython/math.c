// SPDX-License-Identifier: BSD-2-Clause
/* What MicroPython's maths library leaves to the C library. */
#include <math.h>

double sqrt(double x)
{
	return __builtin_sqrt(x);
}

double fabs(double x)
{
	return __builtin_fabs(x);
}

double nan(const char *tag)
{
	(void)tag;
	return __builtin_nan("");
}

/* Exact for a power of two. */
double log2(double x)
{
	int exponent;
	double fraction = frexp(x, &exponent);

	return fraction == 0.5 ? exponent - 1 : log(x) * M_LOG2E;
}

/* The compiler merges the two calls into this. */
void sincos(double x, double *sine, double *cosine);

void sincos(double x, double *sine, double *cosine)
{
	*sine = sin(x);
	*cosine = cos(x);
}
