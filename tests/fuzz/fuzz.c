// SPDX-License-Identifier: BSD-2-Clause
#include "fuzz.h"

#include <dirent.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "base/error.h"

#define SEPARATOR "\n%%\n"

static DIR *descriptors;
static locale_t utf8;
static unsigned int steps_to_fault, forced_step;

__attribute__((weak)) void fuzz_setup(void)
{
}

static int count_descriptors(void)
{
	int count = 0;

	for (rewinddir(descriptors); readdir(descriptors);)
		count++;
	return count;
}

bool fuzz_run(struct bytes input)
{
	bool accepted;
	int before;

	if (!descriptors) {
		descriptors = opendir("/proc/self/fd");
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
		check(descriptors && utf8);
		fuzz_setup();
	}
	before = count_descriptors();
	accepted = fuzz_target(input);
	check(count_descriptors() == before);
	return accepted;
}

void fuzz_run_faults(struct bytes input)
{
	do {
		steps_to_fault = ++forced_step;
		fuzz_run(input);
	} while (!steps_to_fault);
	steps_to_fault = forced_step = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_run((struct bytes){ data, size });
	return 0;
}

static struct bytes advance(struct bytes *bytes, size_t size)
{
	struct bytes front = { bytes->at, size < bytes->size ? size : bytes->size };

	bytes->at += front.size;
	bytes->size -= front.size;
	return front;
}

void take(struct bytes *bytes, void *out, size_t size)
{
	struct bytes front = advance(bytes, size);

	memset(out, 0, size);
	memcpy(out, front.at, front.size);
}

uint8_t take_u8(struct bytes *bytes)
{
	return bytes->size ? *advance(bytes, 1).at : 0;
}

uint32_t take_u32(struct bytes *bytes)
{
	uint32_t number;

	take(bytes, &number, sizeof(number));
	return number;
}

struct bytes take_piece(struct bytes *bytes)
{
	const uint8_t *end = memmem(bytes->at, bytes->size, SEPARATOR, strlen(SEPARATOR));
	struct bytes piece = advance(bytes, end ? (size_t)(end - bytes->at) : bytes->size);

	advance(bytes, strlen(SEPARATOR));
	return piece;
}

char *take_text(struct bytes *bytes)
{
	struct bytes piece = take_piece(bytes);
	char *text = strndup((const char *)piece.at, piece.size);

	check(text);
	return text;
}

void *copy_of(struct bytes bytes)
{
	void *copy = malloc(bytes.size);

	check(copy);
	return memcpy(copy, bytes.at, bytes.size);
}

int file_of(struct bytes bytes)
{
	int fd = memfd_create("fuzz", MFD_CLOEXEC);

	check(fd >= 0 && !write_fully(fd, bytes.at, bytes.size) && !lseek(fd, 0, SEEK_SET));
	return fd;
}

const char *path_of(int fd)
{
	static char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

void fault_plan(unsigned int step)
{
	steps_to_fault = forced_step ? forced_step : step;
}

int fault(void)
{
	if (!steps_to_fault)
		return 0;
	if (--steps_to_fault)
		return 0;
	errno = EIO;
	return -1;
}

int fault_with(struct chaos_error *error)
{
	return fault() ? error_errno(error, "a step failed as planned") : 0;
}

void check_failed(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
	abort();
}

bool is_printable(const char *text)
{
	locale_t before = uselocale(utf8);
	mbstate_t state = { 0 };
	size_t left = strlen(text);

	while (left) {
		wchar_t c;
		size_t length = mbrtowc(&c, text, left, &state);

		if (length > left || c < ' ' || (c >= 0x7f && c < 0xa0) || c > 0x10ffff)
			break;
		text += length;
		left -= length;
	}
	uselocale(before);
	return !left;
}

void check_error(const struct chaos_error *error)
{
	check(error->code >= CHAOS_ERROR_SYSTEM && error->code <= CHAOS_ERROR_CANNOT_RUN);
	check(memchr(error->message, '\0', sizeof(error->message)));
	check(*error->message && is_printable(error->message));
}

bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}
