// SPDX-License-Identifier: BSD-2-Clause
#include "api/doctor/findings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

struct chaos_finding {
	enum chaos_verdict verdict;
	const char *subject;
	char text[1024];
	char remedy[256];
};

void findings_add(struct findings *findings, enum chaos_verdict verdict, const char *subject,
		  const char *remedy, const char *format, ...)
{
	struct chaos_finding **list =
		reallocarray(findings->list, findings->count + 2, sizeof(struct chaos_finding *));
	struct chaos_finding *finding = list ? calloc(1, sizeof(*finding)) : NULL;
	va_list arguments;

	if (list) {
		findings->list = list;
		list[findings->count] = finding;
	}
	if (!finding) {
		findings->is_short = true;
		return;
	}
	list[++findings->count] = NULL;
	finding->verdict = verdict;
	finding->subject = subject;
	if (verdict != CHAOS_VERDICT_OK)
		snprintf(finding->remedy, sizeof(finding->remedy), "%s", remedy);
	va_start(arguments, format);
	vsnprintf(finding->text, sizeof(finding->text), format, arguments);
	va_end(arguments);
}

struct chaos_finding **findings_finish(struct findings *findings, struct chaos_error *error)
{
	if (!findings->is_short)
		return findings->list;
	chaos_finding_list_free(findings->list);
	error_no_memory(error);
	return NULL;
}

void chaos_finding_list_free(struct chaos_finding **findings)
{
	for (size_t i = 0; findings && findings[i]; i++)
		free(findings[i]);
	free(findings);
}

enum chaos_verdict chaos_finding_verdict(const struct chaos_finding *finding)
{
	return finding->verdict;
}

const char *chaos_finding_subject(const struct chaos_finding *finding)
{
	return finding->subject;
}

const char *chaos_finding_text(const struct chaos_finding *finding)
{
	return finding->text;
}

const char *chaos_finding_remedy(const struct chaos_finding *finding)
{
	return finding->remedy[0] ? finding->remedy : NULL;
}
