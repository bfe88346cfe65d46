// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: saver rounds GUEST FILE COUNT    save and restore it, again and again
 *        saver cancel GUEST FILE          cancel a save at each of its reports in turn
 *        saver limit GUEST FILE           run out of room at each record of that file
 *        saver damage FILE COPY           restore copies that are cut or changed at each record
 *        saver forge FILE COPY HOW        write a changed copy whose checksums are right. HOW is
 *                                         cpu, pv, no-disks, or cpuid=LEAF,SUBLEAF,REGISTER,BIT
 *
 * Bulk work that would take minutes with a process for each step. It prints the steps.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "chaos.h"
#include "format/save.h"

#define PATIENCE_MS 60000
#define PLACES_MAX 256

static struct chaos_host *host;
static struct chaos_error error;

static struct chaos_guest *find(const char *name)
{
	struct chaos_guest *guest = chaos_guest_find(host, name, &error);

	if (!guest)
		errx(EXIT_FAILURE, "%s", error.message);
	return guest;
}

static int rounds(const char *name, const char *path, int count)
{
	struct chaos_guest *guest = find(name);

	for (int round = 0; round < count; round++) {
		if (chaos_guest_save(guest, path, 0, PATIENCE_MS, NULL, NULL, &error))
			errx(EXIT_FAILURE, "%s", error.message);
		chaos_guest_free(guest);
		guest = chaos_guest_restore(host, path, NULL, 0, &error);
		if (!guest || chaos_guest_wait_ready(guest, PATIENCE_MS, &error))
			errx(EXIT_FAILURE, "%s", error.message);
	}
	return count;
}

/* The save has failed. That must be for this cause, and leave no file and the same domain. */
static void check_failure(const struct chaos_guest *guest, const char *path, const char *cause)
{
	struct chaos_guest *now;

	if (!strstr(error.message, cause) || !access(path, F_OK))
		errx(EXIT_FAILURE, "wrong failure, or a file is left: %s", error.message);
	now = find(chaos_guest_name(guest));
	if (chaos_guest_id(now) != chaos_guest_id(guest))
		errx(EXIT_FAILURE, "the guest has another id");
	chaos_guest_free(now);
}

static int count_down(void *left, uint64_t done, uint64_t total)
{
	if (done > total)
		errx(EXIT_FAILURE, "more is done than there is");
	return --*(int *)left <= 0;
}

static int cancel(const char *name, const char *path)
{
	struct chaos_guest *guest = find(name);
	int step = 1;

	for (int left = step; chaos_guest_save(guest, path, CHAOS_SAVE_CONTINUE, PATIENCE_MS,
					       count_down, &left, &error);
	     left = step += 1 + step / 4)
		check_failure(guest, path, "interrupted");
	return step;
}

/* Map a saved guest, and list offsets: in its header, and in each record's header and payload. */
static char *read_places(const char *path, size_t *size, size_t places[PLACES_MAX], int *count)
{
	int fd = open(path, O_RDONLY);
	struct stat status;
	char *bytes;

	if (fd < 0 || fstat(fd, &status))
		err(EXIT_FAILURE, "%s", path);
	*size = status.st_size;
	bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
	*count = 0;
	places[(*count)++] = 3;
	for (size_t at = sizeof(struct save_header); at < *size && *count < PLACES_MAX - 2;) {
		struct save_record record;

		memcpy(&record, bytes + at, sizeof(record));
		places[(*count)++] = at;
		at += sizeof(record) + record.length;
		places[(*count)++] = at - 1 - record.length / 2;
	}
	return bytes;
}

static int limit(const char *name, const char *path)
{
	struct chaos_guest *guest = find(name);
	size_t size, places[PLACES_MAX];
	int count, failures = 0;

	read_places(path, &size, places, &count);
	unlink(path);
	for (int i = 0; i < count; i++) {
		/* The limit is on every file, and a guest's record needs this much. */
		struct rlimit most = { places[i] < 80000 ? 80000 : places[i], RLIM_INFINITY };

		setrlimit(RLIMIT_FSIZE, &most);
		if (chaos_guest_save(guest, path, CHAOS_SAVE_CONTINUE, PATIENCE_MS, NULL, NULL,
				     &error)) {
			check_failure(guest, path, "cannot write to the file: File too large");
			failures++;
		}
		unlink(path);
	}
	return failures;
}

static void refuse(const char *copy, const char *bytes, size_t size, const char *what, size_t place)
{
	FILE *out = fopen(copy, "w");

	if (!out || fwrite(bytes, 1, size, out) != size || fclose(out))
		err(EXIT_FAILURE, "%s", copy);
	if (chaos_guest_restore(host, copy, NULL, 0, &error))
		errx(EXIT_FAILURE, "a file that is %s at %zu was restored", what, place);
	if (error.code != CHAOS_ERROR_INVALID)
		errx(EXIT_FAILURE, "%s at %zu: %s", what, place, error.message);
}

static int damage(const char *path, const char *copy)
{
	size_t size, places[PLACES_MAX];
	int count;
	char *bytes = read_places(path, &size, places, &count);

	for (int i = 0; i < count; i++) {
		refuse(copy, bytes, places[i], "cut", places[i]);
		bytes[places[i]] ^= 1;
		refuse(copy, bytes, size, "changed", places[i]);
		bytes[places[i]] ^= 1;
	}
	return count;
}

/* A leaf that the guest lacks takes the place of its last one. Register 0 is EAX. */
static void add_feature(char *payload, char *how)
{
	uint32_t wanted[4], leaf[6];
	char *at = payload + sizeof(struct save_policy);
	struct save_policy policy;

	for (int i = 0; i < 4; i++)
		wanted[i] = strtoul(how + 1, &how, 0);
	memcpy(&policy, payload, sizeof(policy));
	for (uint32_t i = 1; i < policy.leaves && memcmp(at, wanted, 8) != 0; i++)
		at += sizeof(leaf);
	memcpy(leaf, at, sizeof(leaf));
	if (memcmp(leaf, wanted, 8) != 0) {
		memset(leaf, 0, sizeof(leaf));
		memcpy(leaf, wanted, 8);
	}
	leaf[2 + wanted[2] % 4] |= 1U << wanted[3];
	memcpy(at, leaf, sizeof(leaf));
}

/* Returns whether it changed the record. */
static int tamper(struct save_record *record, char *payload, char *how)
{
	if (!strncmp(how, "cpuid=", 6) && record->type == SAVE_CPU_POLICY) {
		add_feature(payload, strchr(how, '='));
		return 1;
	}
	/* A reader passes over it then, as the first release did. */
	if (!strcmp(how, "no-disks") && (record->type & SAVE_OPTIONAL)) {
		record->type = UINT32_MAX;
		return 1;
	}
	/* The second of the leaves, each of six words, gets every feature in ECX. */
	if (!strcmp(how, "cpu") && record->type == SAVE_CPU_POLICY) {
		memset(payload + sizeof(struct save_policy) + (6 + 4) * sizeof(uint32_t), 0xff, 4);
		return 1;
	}
	/* libxenguest's records follow 40 bytes of headers. Its P2M_FRAMES gets an absurd range. */
	for (size_t at = 40;
	     !strcmp(how, "pv") && record->type == SAVE_LIBXC && at < record->length;) {
		uint32_t words[4];

		memcpy(words, payload + at, sizeof(words));
		if (words[0] == 3) {
			words[2] += 1 << 28;
			words[3] += 1 << 28;
			memcpy(payload + at, words, sizeof(words));
			return 1;
		}
		at += 8 + (words[1] + 7) / 8 * 8;
	}
	return 0;
}

/* The checksums are made as docs/internals/formats.md says, and not by libchaos. */
static int forge(const char *path, const char *copy, char *how)
{
	size_t size, places[PLACES_MAX];
	int count, changes = 0;
	char *bytes = read_places(path, &size, places, &count);
	FILE *out = fopen(copy, "w");
	struct save_record record = { 0 };

	for (size_t at = sizeof(struct save_header); at < size;
	     at += sizeof(record) + record.length) {
		uint64_t before = record.checksum;

		memcpy(&record, bytes + at, sizeof(record));
		if (!changes)
			changes = tamper(&record, bytes + at + sizeof(record), how);
		memcpy(bytes + at, &before, 8);
		memcpy(bytes + at + 8, &record, 8);
		record.checksum = XXH3_64bits(bytes + at, sizeof(record) + record.length);
		memcpy(bytes + at, &record, sizeof(record));
	}
	if (!changes || !out || fwrite(bytes, 1, size, out) != size || fclose(out))
		errx(EXIT_FAILURE, "cannot forge %s", copy);
	return changes;
}

int main(int argc, char **argv)
{
	int steps;

	host = chaos_host_open(&error);
	if (!host)
		errx(EXIT_FAILURE, "%s", error.message);
	if (argc == 5 && !strcmp(argv[1], "rounds"))
		steps = rounds(argv[2], argv[3], strtol(argv[4], NULL, 10));
	else if (argc == 4 && !strcmp(argv[1], "cancel"))
		steps = cancel(argv[2], argv[3]);
	else if (argc == 4 && !strcmp(argv[1], "limit"))
		steps = limit(argv[2], argv[3]);
	else if (argc == 4 && !strcmp(argv[1], "damage"))
		steps = damage(argv[2], argv[3]);
	else if (argc == 5 && !strcmp(argv[1], "forge"))
		steps = forge(argv[2], argv[3], argv[4]);
	else
		errx(2, "usage: saver rounds|cancel|limit|damage|forge ...");
	printf("%d\n", steps);
	return EXIT_SUCCESS;
}
