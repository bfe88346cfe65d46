// SPDX-License-Identifier: BSD-2-Clause
/*
 * The contents of a record: a head, which holds the facts, room for two configs, and an update.
 *
 * Linux does not keep a read from overlapping a write. Readers take no lock, so that nothing
 * holds them up, and read again if the head fails its checksum or the config has changed.
 */
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "state/lease.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define HEAD_SIZE 1024
#define FIRST_CONFIG HEAD_SIZE
#define SECOND_CONFIG (FIRST_CONFIG + CONFIG_TEXT_MAX + 1)
#define UPDATE (SECOND_CONFIG + CONFIG_TEXT_MAX + 1)

/* A writer may lose its CPU in the middle of a write. */
#define REREADS_MAX 2000
#define REREAD_US 1000

struct head {
	struct record_facts facts;
	char spare[HEAD_SIZE - sizeof(struct record_facts) - sizeof(uint64_t)];
	uint64_t checksum; /* 0 in a record that release 0.1.0 wrote */
};

_Static_assert(sizeof(struct head) == HEAD_SIZE, "the facts must fit");
_Static_assert(UPDATE + CONFIG_TEXT_MAX < RECORD_STATE_OFFSET, "the configs must fit");

static uint64_t checksum_of(const struct head *head)
{
	return XXH3_64bits(head, offsetof(struct head, checksum)) | 1;
}

/* A guest outlives an upgrade. That release kept the state of a suspend in the phase's byte. */
static void upgrade(struct record_facts *facts)
{
	const uint8_t held = 2;

	facts->lease = facts->is_owed_resume = !!facts->phase;
	if (facts->phase == held)
		facts->phase = CHAOS_PHASE_IN_DOUBT;
	else
		facts->phase = facts->started_ms ? CHAOS_PHASE_RUNNING : CHAOS_PHASE_STARTING;
}

static int read_head(const struct record *record, struct head *head)
{
	for (int tries = 0; tries < REREADS_MAX; tries++) {
		memset(head, 0, sizeof(*head));
		if (TEMP_FAILURE_RETRY(pread(record->fd, head, sizeof(*head), 0)) < 0)
			return -1;
		if (!head->checksum)
			upgrade(&head->facts);
		if (!head->checksum || record->is_locked || head->checksum == checksum_of(head))
			return 0;
		usleep(tries ? REREAD_US : 0);
	}
	errno = EBADMSG;
	return -1;
}

#define is_terminated(array) memchr(array, '\0', sizeof(array))

bool record_facts_are_sound(const struct record_facts *facts)
{
	return facts->magic == RECORD_MAGIC && facts->phase <= CHAOS_PHASE_FORKING &&
	       is_terminated(facts->token) && is_terminated(facts->uuid) &&
	       is_terminated(facts->predecessor) && is_terminated(facts->lineage) &&
	       is_terminated(facts->name) && is_terminated(facts->spare_name) &&
	       is_terminated(facts->lender) && is_terminated(facts->template_key);
}

int record_read_facts(const struct record *record, struct record_facts *facts)
{
	struct head head;

	if (read_head(record, &head))
		return -1;
	if (!record_facts_are_sound(&head.facts)) {
		errno = EBADMSG;
		return -1;
	}
	*facts = head.facts;
	return 0;
}

int record_load(struct record *record)
{
	return record_read_facts(record, &record->facts);
}

static int write_at(int fd, const void *bytes, size_t size, off_t offset)
{
	const struct iovec part = { (void *)bytes, size };
	ssize_t written = pwritev(fd, &part, 1, offset);

	if (written == (ssize_t)size)
		return 0;
	if (written >= 0)
		errno = ENOSPC;
	return -1;
}

/* A new config goes beside the old one, and the facts then say which holds. */
static int write_locked(struct record *record, const char *config)
{
	struct head head = { .facts = record->facts };
	struct record_facts *facts = &head.facts;

	if (config) {
		facts->config_offset =
			facts->config_offset == FIRST_CONFIG ? SECOND_CONFIG : FIRST_CONFIG;
		facts->config_serial++;
		if (write_at(record->fd, config, strlen(config) + 1, facts->config_offset))
			return -1;
	}
	head.checksum = checksum_of(&head);
	if (write_at(record->fd, &head, sizeof(head), 0))
		return -1;
	record->facts = *facts;
	return 0;
}

int record_save(struct record *record, const char *config)
{
	int result;

	if (record->is_locked || !record->has_lease)
		return write_locked(record, config);
	if (lease_lock(record))
		return -1;
	result = write_locked(record, config);
	lease_unlock(record);
	return result;
}

/* The second change after the facts were read writes over the text that they point to. */
static int read_text(const struct record *record, char *text)
{
	struct record_facts facts = record->facts;

	for (int tries = 0; tries < REREADS_MAX; tries++) {
		uint32_t serial = facts.config_serial;
		ssize_t length = facts.config_offset ? read_fully(record->fd, text, CONFIG_TEXT_MAX,
								  facts.config_offset) :
						       0;

		if (length < 0 || (!record->is_locked && record_read_facts(record, &facts)))
			return -1;
		text[length] = '\0';
		if (facts.config_serial == serial)
			return 0;
	}
	errno = EAGAIN;
	return -1;
}

char *record_read_config(const struct record *record)
{
	char *text = malloc(CONFIG_TEXT_MAX + 1);

	if (text && !read_text(record, text))
		return text;
	free(text);
	return NULL;
}

/* A kill may leave it with no update, but not with half of one. */
int record_save_update(struct record *record, const char *config)
{
	record->facts.has_update = false;
	if (record_save(record, NULL) || write_at(record->fd, config, strlen(config) + 1, UPDATE))
		return -1;
	record->facts.has_update = true;
	return record_save(record, NULL);
}

char *record_read_update(const struct record *record)
{
	cleanup_free char *text = calloc(1, CONFIG_TEXT_MAX + 1);

	if (!text || read_fully(record->fd, text, CONFIG_TEXT_MAX, UPDATE) < 0)
		return NULL;
	return take_pointer(text);
}
