// SPDX-License-Identifier: BSD-2-Clause
/* The settings, and the guests that start at boot. The program that will read each checks it. */
#include <syslog.h>

#include "doctor.h"

#define XL_AUTO_FOLDER "/etc/xen/auto"

/* Take the priority off a line. Only a program that is failing prints one without. */
static enum chaos_verdict take_verdict(const char **line)
{
	const char *text = *line;

	if (text[0] != '<' || !text[1] || text[2] != '>')
		return CHAOS_VERDICT_FAULT;
	*line += strlen("<0>");
	if (text[1] - '0' <= LOG_ERR)
		return CHAOS_VERDICT_FAULT;
	return text[1] - '0' < LOG_INFO ? CHAOS_VERDICT_NOTE : CHAOS_VERDICT_OK;
}

static void ask(struct report *report, const char *subject, const char *const *words,
		const char *remedy)
{
	bool is_explained = false;
	cleanup_free char *output = NULL;
	char *rest;
	int status = program_run(words, &output);

	for (const char *line = strtok_r(output, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest)) {
		enum chaos_verdict verdict = take_verdict(&line);

		report_add(report, verdict, subject, remedy, "%s", line);
		is_explained |= verdict == CHAOS_VERDICT_FAULT;
	}
	if (status && !is_explained)
		report_add(report, CHAOS_VERDICT_FAULT, subject, "apt install --reinstall chaos",
			   "%s %s", words[0],
			   status == PROGRAM_MISSING ? "is not installed" :
						       "did not finish its check");
}

void doctor_settings(struct report *report)
{
	const char *const chaosd[] = { "chaosd", "--check", NULL };
	const char *const guests[] = { "chaos-guests", "check",
				       report->has_xendomains ? "--xl=" XL_AUTO_FOLDER : NULL,
				       NULL };
	struct chaos_host *host = chaos_host_open(NULL);

	ask(report, "chaosd.conf", chaosd, "correct it, or chaosd will not start again");
	if (host)
		ask(report, "boot-guests", guests,
		    "correct it, then: systemctl reload chaos-guests");
	chaos_host_close(host);
}
