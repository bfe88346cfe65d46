// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a job that is lost, runs twice, runs early or out of turn, or too many at once.
 */
#include "unit.h"
#include "workers.h"

#include <semaphore.h>

#define JOBS 8
#define HOUR_MS 3600000

static struct named_job {
	struct job job;
	char name;
	bool blocks;
} jobs[JOBS];
static char order[2 * JOBS + 1];
static atomic_uint runs, threads_made;
static sem_t began, gate;
static bool has_no_threads;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
			  void *context)
{
	if (has_no_threads)
		return EAGAIN;
	threads_made++;
	return __real_pthread_create(thread, attributes, run, context);
}

static void note_run(struct job *job)
{
	const struct named_job *named = JOB_OWNER(job, struct named_job);

	order[runs++] = named->name;
	sem_post(&began);
	if (named->blocks)
		sem_wait(&gate);
}

static struct workers *start(unsigned int least, unsigned int most)
{
	static struct workers workers;

	for (int i = 0; i < JOBS; i++)
		jobs[i] = (struct named_job){ .name = 'a' + i };
	memset(order, 0, sizeof(order));
	runs = threads_made = has_no_threads = 0;
	sem_init(&began, 0, 0);
	sem_init(&gate, 0, 0);
	workers = (struct workers){ .run = note_run, .least = least, .most = most };
	assert_int_equal(workers_start(&workers, NULL), 0);
	return &workers;
}

static void await_run(void)
{
	const struct timespec limit = { .tv_sec = time(NULL) + 30 };

	assert_int_equal(sem_timedwait(&began, &limit), 0);
}

static void occupy(struct workers *workers, int index)
{
	jobs[index].blocks = true;
	assert_int_equal(workers_submit(workers, &jobs[index].job), 0);
	await_run();
}

static bool is_c(struct job *job, UNUSED void *context)
{
	return job == &jobs[2].job;
}

static void one_thread_runs_each_queued_job_once_and_in_order(UNUSED void **state)
{
	struct workers *workers = start(1, 1);

	occupy(workers, 0);
	for (const char *name = "dbcdab"; *name; name++)
		assert_int_equal(workers_submit(workers, &jobs[*name - 'a'].job), 0);
	assert_ptr_equal(workers_take(workers, is_c, NULL), &jobs[2].job);
	assert_null(workers_take(workers, is_c, NULL));
	sem_post(&gate);
	sem_post(&gate);
	workers_stop(workers, NEVER);
	assert_string_equal(order, "adba");
}

static void threads_start_with_jobs_up_to_the_limit(UNUSED void **state)
{
	struct workers *workers = start(0, 3);

	assert_int_equal(threads_made, 0);
	for (int i = 0; i < 3; i++)
		occupy(workers, i);
	assert_int_equal(workers_submit(workers, &jobs[3].job), 0);
	assert_int_equal(threads_made, 3);
	for (int i = 0; i < 3; i++)
		sem_post(&gate);
	workers_stop(workers, NEVER);
	assert_string_equal(order, "abcd");
}

static void job_waits_until_it_is_due(UNUSED void **state)
{
	struct workers *workers = start(1, 1);
	int64_t due_ms = monotonic_ms() + 20;

	workers_submit_at(workers, &jobs[0].job, due_ms + HOUR_MS);
	workers_submit_at(workers, &jobs[1].job, due_ms + HOUR_MS);
	workers_submit_at(workers, &jobs[1].job, due_ms);
	await_run();
	assert_true(monotonic_ms() >= due_ms);
	assert_string_equal(order, "b");
	workers_stop(workers, NEVER);
	assert_string_equal(order, "ba");
}

static void job_is_refused_without_a_thread_or_after_a_stop(UNUSED void **state)
{
	struct workers *workers = start(0, 2);

	occupy(workers, 0);
	has_no_threads = true;
	assert_int_equal(workers_submit(workers, &jobs[1].job), -1);
	assert_int_equal(errno, EAGAIN);
	workers_stop(workers, monotonic_ms() + 1);
	assert_int_equal(workers_submit(workers, &jobs[2].job), -1);
	assert_int_equal(errno, ECANCELED);
	sem_post(&gate);
	workers_stop(workers, NEVER);
	assert_string_equal(order, "a");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_thread_runs_each_queued_job_once_and_in_order),
		cmocka_unit_test(threads_start_with_jobs_up_to_the_limit),
		cmocka_unit_test(job_waits_until_it_is_due),
		cmocka_unit_test(job_is_refused_without_a_thread_or_after_a_stop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
