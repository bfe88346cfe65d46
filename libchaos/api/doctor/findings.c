// SPDX-License-Identifier: BSD-2-Clause
/* The list that the checks of a host add to. */
#include "api/doctor/doctor.h"

struct chaos_finding {
	enum chaos_verdict verdict;
	const char *subject;
	char text[1024];
	char remedy[256];
};

void findings_add(struct checkup *checkup, enum chaos_verdict verdict, const char *subject,
		  const char *remedy, const char *format, ...)
{
	struct chaos_finding *finding = allocate(sizeof(*finding), NULL);

	if (!finding || vector_add(&checkup->findings, &finding, sizeof(struct chaos_finding *))) {
		checkup->is_short = true;
		free(finding);
		return;
	}
	finding->verdict = verdict;
	finding->subject = subject;
	if (verdict != CHAOS_VERDICT_OK)
		snprintf(finding->remedy, sizeof(finding->remedy), "%s", remedy);
	FORMAT_ARGUMENTS(finding->text, format);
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
