// SPDX-License-Identifier: BSD-2-Clause
/* Whether there is room for more guests, and for what they write. */
#include <inttypes.h>
#include <sys/statvfs.h>

#include "api/doctor/doctor.h"
#include "guest/room.h"
#include "state/folders.h"

/* What the shipped unikernels need, and a small Linux guest. */
#define UNIKERNEL_MIB 16
#define LINUX_MIB 256

#define FULL_BYTES (MIB / 4)
#define NEARLY_FULL_BYTES (16 * MIB)

void doctor_check_memory(struct checkup *checkup)
{
	struct chaos_error error;
	struct room room;
	enum chaos_verdict verdict = CHAOS_VERDICT_OK;

	if (room_survey(checkup->host, &room, &error)) {
		fault(checkup, "memory", "try again", "%s", error.message);
		return;
	}
	if (room.total_mib < LINUX_MIB)
		verdict = room.total_mib < UNIKERNEL_MIB ? CHAOS_VERDICT_FAULT : CHAOS_VERDICT_NOTE;
	findings_add(checkup, verdict, "memory",
		     "end or shrink a guest, or lower dom0_mem= on Xen's command line",
		     "new guests can have %" PRIu64 " MiB: %" PRIu64 " free, %" PRIu64
		     " from Dom0 and %" PRIu64 " from idle shells",
		     room.total_mib, room.free_mib, room.dom0_mib, room.shells_mib);
}

static void check_file_system(struct checkup *checkup, const char *subject, int folder,
			      const char *path, const char *loss)
{
	struct statvfs status;
	uint64_t bytes;

	if (fstatvfs(folder, &status)) {
		fault(checkup, subject, "check its file system", "cannot examine %s: %m", path);
		return;
	}
	/* The daemons may lack the right to root's reserve. */
	bytes = status.f_bavail * status.f_frsize;
	if (status.f_flag & ST_RDONLY)
		fault(checkup, subject, "mount it writable", "%s is read-only, so %s", path, loss);
	else if ((status.f_blocks && bytes < FULL_BYTES) || (status.f_files && !status.f_favail))
		fault(checkup, subject, "free some space there", "%s is full, so %s", path, loss);
	else if (status.f_blocks && bytes < NEARLY_FULL_BYTES)
		note(checkup, subject, "free some space there", "%s has only %llu KiB free", path,
		     bytes / 1024ULL);
	else
		ok(checkup, subject, "%s has room", path);
}

void doctor_check_space(struct checkup *checkup)
{
	check_file_system(checkup, "log-space", checkup->host->logs, LOG_FOLDER,
			  "guests' console output is lost");
	check_file_system(checkup, "run-space", checkup->host->run, RUN_FOLDER,
			  "no guest can be created");
}
