// SPDX-License-Identifier: BSD-2-Clause
/* Telling the caller how it goes. */
#include <sys/param.h>

#include "format/oci_report.h"
#include "oci.h"

#define PERIOD_MS 100

static struct oci_report report;
static bool is_started;
static int64_t next_ms;

static void send_report(enum oci_report_kind kind)
{
	report.kind = kind;
	if (is_started && write_fully(STDOUT_FILENO, &report, sizeof(report)))
		exit(EXIT_FAILURE);
	next_ms = monotonic_ms() + PERIOD_MS;
}

/* This also finds a caller that died too early for its signal. */
void report_start(void)
{
	is_started = true;
	send_report(OCI_PROGRESS);
}

void report_stage(uint64_t total)
{
	report.done = 0;
	report.total = total;
	send_report(OCI_PROGRESS);
}

void report_progress(uint64_t done)
{
	report.done = report.total ? MIN(done, report.total) : done;
	if (monotonic_ms() >= next_ms)
		send_report(OCI_PROGRESS);
}

void report_found(const char *id)
{
	char answer;

	memcpy(report.id, id, IMAGE_ID_SIZE);
	send_report(OCI_FOUND);
	if (TEMP_FAILURE_RETRY(read(STDIN_FILENO, &answer, 1)) != 1)
		exit(EXIT_SUCCESS);
}

void report_done(const char *id)
{
	memcpy(report.id, id, IMAGE_ID_SIZE);
	report.done = report.total;
	send_report(OCI_DONE);
}

__attribute__((noreturn)) static void report_failure(void)
{
	fprintf(stderr, "%s\n", report.error.message);
	send_report(OCI_FAILED);
	_exit(EXIT_FAILURE);
}

void die(enum chaos_error_code code, const char *format, ...)
{
	char text[sizeof(report.error.message)];

	FORMAT_ARGUMENTS(text, format);
	error_format(&report.error, code, "%s", text);
	report_failure();
}

void die_errno(const char *format, ...)
{
	char text[sizeof(report.error.message)];

	FORMAT_ARGUMENTS(text, format);
	error_format_errno(&report.error, "%s", text);
	report_failure();
}
