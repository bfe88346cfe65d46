/* SPDX-License-Identifier: BSD-2-Clause */
/* Lists of words, each a string with single spaces between them, and "did you mean". */
#ifndef CONFIG_WORDS_H
#define CONFIG_WORDS_H

#include <stdbool.h>

#define WORD_MAX 40

bool words_contain(const char *words, const char *word);

/* Set `typo` and zero the rest, offer the known words, then put `hint` at a message's end. */
struct suggestion {
	const char *typo;
	unsigned int distance;
	char hint[WORD_MAX + 24]; /* empty if no word was close */
};

/* Of words that are equally close, the first to be offered wins. */
void suggestion_offer(struct suggestion *suggestion, const char *words);

#endif
