// SPDX-License-Identifier: BSD-2-Clause
#include <time.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "shim.h"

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

int place_among(const char *word, const char *words)
{
	for (int place = 0; *words; place++) {
		size_t length = strcspn(words, " ");

		if (strlen(word) == length && !strncmp(word, words, length))
			return place;
		words += length + !!words[length];
	}
	return -1;
}

struct short_text digest_text(const char *text)
{
	XXH128_hash_t hash = XXH3_128bits(text, strlen(text));

	return short_text("%016jx%016jx", (uintmax_t)hash.high64, (uintmax_t)hash.low64);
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
