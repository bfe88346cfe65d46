// SPDX-License-Identifier: BSD-2-Clause
/* chaos doctor */
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "output.h"

static const char *const verdicts[] = {
	[CHAOS_VERDICT_OK] = "ok",
	[CHAOS_VERDICT_NOTE] = "note",
	[CHAOS_VERDICT_FAULT] = "fault",
};

static void print_finding(const struct chaos_finding *finding)
{
	printf("%-5s  %-12s  %s\n", verdicts[chaos_finding_verdict(finding)],
	       chaos_finding_subject(finding), chaos_finding_text(finding));
	if (chaos_finding_remedy(finding))
		printf("%21sto mend it: %s\n", "", chaos_finding_remedy(finding));
}

static struct json_object *finding_json(const struct chaos_finding *finding)
{
	struct json_object *object = new_object();

	put_string(object, "subject", chaos_finding_subject(finding));
	put_string(object, "verdict", verdicts[chaos_finding_verdict(finding)]);
	put_string(object, "text", chaos_finding_text(finding));
	put_string(object, "remedy", chaos_finding_remedy(finding));
	return object;
}

static int run_doctor(const struct command *command)
{
	struct chaos_error error;
	struct chaos_finding **findings = chaos_finding_list(&error);
	struct json_object *array;
	int status = EXIT_SUCCESS;

	if (!findings)
		return fail(&error);
	array = given(command, "--json") ? new_array() : NULL;
	for (struct chaos_finding **finding = findings; *finding; finding++) {
		if (chaos_finding_verdict(*finding) == CHAOS_VERDICT_FAULT)
			status = EXIT_FAILURE;
		if (array)
			append(array, finding_json(*finding));
		else
			print_finding(*finding);
	}
	if (array)
		print_json(array);
	chaos_finding_list_free(findings);
	return status;
}

const struct verb verb_doctor = {
	.name = "doctor",
	.usage = "",
	.purpose = "Say what this host lacks, and how to mend it",
	.run = run_doctor,
	OPTIONS(JSON_OPTION),
};
