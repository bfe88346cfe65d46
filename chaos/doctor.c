// SPDX-License-Identifier: BSD-2-Clause
/* chaos doctor */
#include <stdarg.h>

#include "doctor.h"

static const char *const verdicts[] = {
	[CHAOS_VERDICT_OK] = "ok",
	[CHAOS_VERDICT_NOTE] = "note",
	[CHAOS_VERDICT_FAULT] = "fault",
};

void report_add(struct report *report, enum chaos_verdict verdict, const char *subject,
		const char *remedy, const char *format, ...)
{
	va_list arguments;
	char text[2048];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (verdict == CHAOS_VERDICT_OK)
		remedy = NULL;
	report->has_fault |= verdict == CHAOS_VERDICT_FAULT;
	if (report->array) {
		struct json_object *object = new_object();

		put_string(object, "subject", subject);
		put_string(object, "verdict", verdicts[verdict]);
		put_string(object, "text", text);
		put_string(object, "remedy", remedy);
		append(report->array, object);
		return;
	}
	printf("%-5s  %-12s  %s\n", verdicts[verdict], subject, text);
	if (remedy)
		printf("%21sto mend it: %s\n", "", remedy);
}

static int run_doctor(const struct command *command)
{
	struct chaos_error error;
	struct chaos_finding **findings = chaos_finding_list(&error);
	struct report report = { .has_xendomains = true };

	if (!findings)
		return fail(&error);
	report.array = given(command, "--json") ? new_array() : NULL;
	for (struct chaos_finding **at = findings; *at; at++)
		report_add(&report, chaos_finding_verdict(*at), chaos_finding_subject(*at),
			   chaos_finding_remedy(*at), "%s", chaos_finding_text(*at));
	chaos_finding_list_free(findings);
	/* These need root. */
	if (!geteuid()) {
		doctor_packages(&report);
		doctor_units(&report);
		doctor_settings(&report);
	}
	if (report.array)
		print_json(report.array);
	return report.has_fault ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct verb verb_doctor = {
	.name = "doctor",
	.usage = "",
	.purpose = "Say whether this host will start its guests, now and after a reboot",
	.run = run_doctor,
	OPTIONS(JSON_OPTION),
};
