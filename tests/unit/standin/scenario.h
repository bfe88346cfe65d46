/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * Running an operation cleanly, then once for each of its steps with an error there, and once for
 * each with a kill. After each run the next command opens the host, and all is surveyed.
 */
#ifndef STANDIN_SCENARIO_H
#define STANDIN_SCENARIO_H

#include "process.h"
#include "survey.h"

#define STATES_MAX 6

/* A state is the text of a survey. The functions but `act` may be NULL. */
struct scenario {
	void (*make_files)(void); /* once */
	void (*prepare)(void); /* before each run */
	const char *config, *pool; /* for those, if they want them */
	unsigned int flags;
	int (*act)(struct chaos_error *error);

	const char *events; /* of the clean run */
	const char *done[STATES_MAX]; /* after a success. The clean run gives the first */
	const char *failed[STATES_MAX];
	const char *killed[STATES_MAX]; /* if there are none, a kill may give any of the others */
	void (*check)(const char *state);

	bool needs_next_command; /* to finish after an error, and not only after a kill */
	bool keeps_name; /* "web" can be found whatever happens, even before that */
	bool may_leave_claim; /* after an error. It must then keep no guest from the address */
	bool can_be_retried; /* so that a second try must succeed */
};

/* The one that is running. */
extern const struct scenario *scenario;

void scenario_run(void **state);
/* For an array of struct CMUnitTest. */
#define SCENARIO(title, ...)                                                       \
	{                                                                          \
		title, scenario_run, host_setup, host_teardown, &(struct scenario) \
		{                                                                  \
			__VA_ARGS__                                                \
		}                                                                  \
	}

/* For `prepare` or `act`: create the scenario's config. If it has a pool, chaosd has one shell. */
void prepare_guest(void);
void prepare_pool(void);
int act_create(struct chaos_error *error);
/* For `make_files`: "image", or "saved" from the scenario's config. */
void make_image(void);
void make_saved(void);

#endif
