// SPDX-License-Identifier: BSD-2-Clause
/* A spec's process, which is a container's own or one more. */
#include <inttypes.h>

#include "spec.h"

/* Each is in the order of Linux's numbers. */
static const char capabilities[] =
	"CHOWN DAC_OVERRIDE DAC_READ_SEARCH FOWNER FSETID KILL SETGID SETUID SETPCAP "
	"LINUX_IMMUTABLE NET_BIND_SERVICE NET_BROADCAST NET_ADMIN NET_RAW IPC_LOCK IPC_OWNER "
	"SYS_MODULE SYS_RAWIO SYS_CHROOT SYS_PTRACE SYS_PACCT SYS_ADMIN SYS_BOOT SYS_NICE "
	"SYS_RESOURCE SYS_TIME SYS_TTY_CONFIG MKNOD LEASE AUDIT_WRITE AUDIT_CONTROL SETFCAP "
	"MAC_OVERRIDE MAC_ADMIN SYSLOG WAKE_ALARM BLOCK_SUSPEND AUDIT_READ PERFMON BPF "
	"CHECKPOINT_RESTORE";
static const char rlimits[] = "CPU FSIZE DATA STACK CORE RSS NPROC NOFILE MEMLOCK AS LOCKS "
			      "SIGPENDING MSGQUEUE NICE RTPRIO RTTIME";

static int number_of(struct reader *in, const char *name, const char *prefix, const char *names)
{
	int number = starts_with(name, prefix) ? place_among(name + strlen(prefix), names) : -1;

	if (number >= 0)
		return number;
	spec_refuse(in, "chaos does not know \"%.100s\"", name);
	return 0;
}

static uint64_t mask_of(struct reader *in, struct json_object *sets, const char *set)
{
	uint64_t mask = 0;

	for (size_t i = 0; i < spec_count(in, sets, set); i++)
		mask |= 1ULL << number_of(in, spec_word(in, sets, set, i), "CAP_", capabilities);
	return mask;
}

/* A process that has no "capabilities" gets none. */
static void read_capabilities(struct reader *in, struct json_object *sets)
{
	spec_only(in, sets, "process.capabilities.",
		  "bounding effective permitted inheritable ambient");
	spec_option(in, "capabilities",
		    text_new("%#" PRIx64 ":%#" PRIx64 ":%#" PRIx64 ":%#" PRIx64 ":%#" PRIx64,
			     mask_of(in, sets, "bounding"), mask_of(in, sets, "effective"),
			     mask_of(in, sets, "permitted"), mask_of(in, sets, "inheritable"),
			     mask_of(in, sets, "ambient")));
}

static void read_rlimit(struct reader *in, struct json_object *limit)
{
	spec_option(in, "rlimit",
		    text_new("%d:%" PRIu64 ":%" PRIu64,
			     number_of(in, spec_text(in, limit, "type"), "RLIMIT_", rlimits),
			     json_object_get_uint64(spec_field(in, limit, "soft", json_type_int)),
			     json_object_get_uint64(spec_field(in, limit, "hard", json_type_int))));
}

static void read_user(struct reader *in, struct json_object *user)
{
	char *groups = text_new("%s", "");

	spec_only(in, user, "process.user.", "uid gid umask additionalGids");
	spec_option(in, "user",
		    text_new("%" PRId64 ":%" PRId64, spec_number(in, user, "uid"),
			     spec_number(in, user, "gid")));
	for (size_t i = 0; i < spec_count(in, user, "additionalGids"); i++) {
		cleanup_free char *earlier = groups;

		groups = text_new("%s%s%" PRId64, earlier, i ? ":" : "",
				  json_object_get_int64(
					  spec_item(in, user, "additionalGids", i, json_type_int)));
	}
	spec_option(in, "groups", groups);
	if (spec_field(in, user, "umask", json_type_int))
		spec_option(in, "umask", text_new("%" PRId64, spec_number(in, user, "umask")));
}

void spec_read_process(struct reader *in, struct json_object *process)
{
	struct json_object *size = spec_field(in, process, "consoleSize", json_type_object);

	/* The request says whether there is a terminal. */
	spec_only(in, process, "process.",
		  "terminal consoleSize user args env cwd capabilities rlimits noNewPrivileges "
		  "oomScoreAdj apparmorProfile");
	if (*spec_text(in, process, "apparmorProfile") &&
	    strcmp(spec_text(in, process, "apparmorProfile"), "unconfined") != 0)
		spec_refuse(in, "chaos cannot honour process.apparmorProfile");
	if (!spec_count(in, process, "args"))
		spec_refuse(in, "process.args is empty");
	for (size_t i = 0; i < spec_count(in, process, "args"); i++)
		list_add(&in->command->arguments,
			 text_new("%s", spec_word(in, process, "args", i)));
	for (size_t i = 0; i < spec_count(in, process, "env"); i++)
		spec_option(in, "env", text_new("%s", spec_word(in, process, "env", i)));
	spec_option(in, "workdir", text_new("%s", spec_text(in, process, "cwd")));
	read_user(in, spec_field(in, process, "user", json_type_object));
	read_capabilities(in, spec_field(in, process, "capabilities", json_type_object));
	for (size_t i = 0; i < spec_count(in, process, "rlimits"); i++)
		read_rlimit(in, spec_item(in, process, "rlimits", i, json_type_object));
	spec_option(in, "no_new_privileges",
		    text_new("%d", spec_flag(in, process, "noNewPrivileges")));
	if (spec_number(in, process, "oomScoreAdj"))
		spec_option(in, "oom_score_adj",
			    text_new("%" PRId64, spec_number(in, process, "oomScoreAdj")));
	in->command->rows = spec_number(in, size, "height");
	in->command->columns = spec_number(in, size, "width");
}
