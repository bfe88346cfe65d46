// SPDX-License-Identifier: BSD-2-Clause
/* The part of <string.h> that the compiler and libraries call. */
#include "core/base.h"

void *memcpy(void *to, const void *from, size_t size)
{
	size_t words = size / 8;
	void *at = to;

	__asm__ __volatile__("rep movsq; mov %3, %%rcx; rep movsb"
			     : "+&D"(at), "+&S"(from), "+&c"(words)
			     : "r"(size % 8)
			     : "memory");
	return to;
}

void *memmove(void *to, const void *from, size_t size)
{
	const char *source = from;
	char *target = to;

	/* memcpy() goes upwards, which is safe unless the target starts inside the source. */
	if ((uintptr_t)to - (uintptr_t)from >= size)
		return memcpy(to, from, size);
	while (size--)
		target[size] = source[size];
	return to;
}

void *memset(void *to, int byte, size_t size)
{
	size_t words = size / 8;
	void *at = to;

	__asm__ __volatile__("rep stosq; mov %3, %%rcx; rep stosb"
			     : "+&D"(at), "+&c"(words)
			     : "a"((uint8_t)byte * 0x0101010101010101UL), "r"(size % 8)
			     : "memory");
	return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
	const uint8_t *a = left, *b = right;

	for (size_t i = 0; i < size; i++)
		if (a[i] != b[i])
			return a[i] - b[i];
	return 0;
}

size_t strlen(const char *text)
{
	const char *end = text;

	while (*end)
		end++;
	return end - text;
}

int strcmp(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return (uint8_t)*left - (uint8_t)*right;
}

int strncmp(const char *left, const char *right, size_t limit)
{
	for (size_t i = 0; i < limit; i++)
		if (!left[i] || left[i] != right[i])
			return (uint8_t)left[i] - (uint8_t)right[i];
	return 0;
}

void *memchr(const void *bytes, int byte, size_t size)
{
	for (const uint8_t *at = bytes; size--; at++)
		if (*at == (uint8_t)byte)
			return (void *)at;
	return NULL;
}

size_t strnlen(const char *text, size_t limit)
{
	const char *end = memchr(text, '\0', limit);

	return end ? (size_t)(end - text) : limit;
}

char *strchr(const char *text, int c)
{
	for (; *text != (char)c; text++)
		if (!*text)
			return NULL;
	return (char *)text;
}

char *strrchr(const char *text, int c)
{
	for (size_t i = strlen(text) + 1; i--;)
		if (text[i] == (char)c)
			return (char *)text + i;
	return NULL;
}

char *strstr(const char *text, const char *part)
{
	for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
		if (!*text)
			return NULL;
	return (char *)text;
}

char *strcpy(char *to, const char *from)
{
	return memcpy(to, from, strlen(from) + 1);
}

char *strncpy(char *to, const char *from, size_t size)
{
	size_t length = strnlen(from, size);

	memset(to + length, 0, size - length);
	return memcpy(to, from, length);
}
