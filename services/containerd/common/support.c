// SPDX-License-Identifier: BSD-2-Clause
#include "support.h"

#include <sys/stat.h>
#include <time.h>

#define FILE_STEP 4096

void *need(void *allocated)
{
	if (allocated)
		return allocated;
	log_line(LOG_ERR, "out of memory");
	_exit(EXIT_FAILURE);
}

char *text_new(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return need(text);
}

void list_add(struct vector *list, char *text)
{
	if (vector_add(list, &text, sizeof(text)))
		need(NULL);
}

void list_free(struct vector *list)
{
	for (char **item = list->items; item && *item; item++)
		free(*item);
	vector_free(list);
}

bool is_among(const char *word, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, " ");

		if (strlen(word) == length && !strncmp(word, words, length))
			return true;
		words += length + !!words[length];
	}
	return false;
}

/* A file in /proc or in a cgroup does not know its size. */
char *file_read(int folder, const char *path, size_t most, size_t *size)
{
	cleanup_close int fd = openat(folder, path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	cleanup_free char *bytes = NULL;
	size_t filled = 0, room = 0;
	ssize_t length = 1;

	while (fd >= 0 && length > 0 && filled <= most) {
		if (filled == room)
			bytes = need(realloc(bytes, (room = 2 * room + FILE_STEP) + 1));
		length = read(fd, bytes + filled, room - filled);
		filled += length > 0 ? length : 0;
	}
	if (filled > most)
		errno = EFBIG;
	if (length)
		return NULL;
	bytes[filled] = '\0';
	if (size)
		*size = filled;
	return take_pointer(bytes);
}

int file_write(int folder, const char *path, const void *bytes, size_t size)
{
	cleanup_close int fd =
		openat(folder, path,
		       O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);

	return fd < 0 ? -1 : write_fully(fd, bytes, size);
}

void make_parents(const char *path)
{
	cleanup_free char *copy = text_new("%s", path);

	for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(copy, 0755);
	}
}

void thread_detach(void *(*run)(void *), void *context)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, context))
		need(NULL);
	pthread_detach(thread);
}

struct timespec time_after(int ms)
{
	int64_t end_ms = monotonic_ms() + ms;

	return (struct timespec){ end_ms / 1000, end_ms % 1000 * 1000000 };
}
