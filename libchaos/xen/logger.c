// SPDX-License-Identifier: BSD-2-Clause
/* What Xen's libraries have to say when they fail. */
#include <stdarg.h>
#include <stdio.h>
#include <xentoollog.h>

#include "xen/machine.h"

/* Threads share one libxenctrl handle, so the handle's own last error is of no use. */
static _Thread_local char complaint[256];

__attribute__((format(printf, 5, 0))) static void keep(xentoollog_logger *logger,
						       xentoollog_level level, int number,
						       const char *context, const char *format,
						       va_list arguments)
{
	(void)logger;
	(void)number;
	(void)context;
	if (level >= XTL_ERROR && !complaint[0])
		vsnprintf(complaint, sizeof(complaint), format, arguments);
}

xentoollog_logger xen_logger = { .vmessage = keep };

void xen_complaint_clear(void)
{
	complaint[0] = '\0';
}

const char *xen_complaint(void)
{
	const char *text = complaint;
	int skip = 0;

	/* "panic: FILE:LINE: FUNCTION: TEXT" */
	sscanf(text, "panic: %*[^:]:%*[0-9]: %n", &skip);
	text += skip;
	skip = 0;
	sscanf(text, "xc_%*[a-z0-9_]: %n", &skip);
	return text[skip] ? text + skip : "no reason given";
}
