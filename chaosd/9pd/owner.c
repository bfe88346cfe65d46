// SPDX-License-Identifier: BSD-2-Clause
/* The guest's kernel checks permissions. The server keeps its capabilities, whoever it acts as. */
#include <sys/fsuid.h>

#include "operations.h"

#define NO_ID ((uint32_t)-1)

/* These calls report no failure, but only the id that was in force before. */
int act_as(struct share *share, uid_t uid, gid_t gid)
{
	uid = uid == NO_ID ? 0 : uid;
	gid = gid == NO_ID ? 0 : gid;
	if (uid != share->uid) {
		setfsuid(uid);
		share->uid = setfsuid(NO_ID);
	}
	if (gid != share->gid) {
		setfsgid(gid);
		share->gid = setfsgid(NO_ID);
	}
	return uid == share->uid && gid == share->gid ? 0 : refuse(EPERM);
}
