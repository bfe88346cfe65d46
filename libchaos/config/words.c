// SPDX-License-Identifier: BSD-2-Clause
/* Lists of words, each a string with single spaces between them, and "did you mean". */
#include <sys/param.h>

#include "config/ascii.h"
#include "config/resolve.h"

static const char *next_word(const char *word)
{
	word += strcspn(word, " ");
	return *word ? word + 1 : word;
}

bool words_contain(const char *words, const char *word)
{
	size_t length = strlen(word);

	for (; *words; words = next_word(words))
		if (strcspn(words, " ") == length && !memcmp(words, word, length))
			return true;
	return false;
}

/* How many characters to add, drop, change or swap with a neighbour. Case is free. */
static unsigned int edit_distance(const char *typo, size_t rows, const char *word, size_t columns)
{
	unsigned char cost[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			int best;

			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			best = cost[i - 1][j - 1] + (ascii_lower(typo[i - 1]) != word[j - 1]);
			best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && typo[i - 1] == word[j - 2] &&
			    typo[i - 2] == word[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

void suggestion_offer(struct suggestion *suggestion, const char *words)
{
	size_t typo_length = strlen(suggestion->typo);
	unsigned int limit = typo_length < 6 ? 1 : 2;

	if (typo_length > WORD_MAX)
		return;
	for (; *words; words = next_word(words)) {
		size_t length = MIN(strcspn(words, " "), WORD_MAX);
		unsigned int distance = edit_distance(suggestion->typo, typo_length, words, length);

		if (distance > limit || (*suggestion->hint && distance >= suggestion->distance))
			continue;
		suggestion->distance = distance;
		snprintf(suggestion->hint, sizeof(suggestion->hint), " (did you mean \"%.*s\"?)",
			 (int)length, words);
	}
}

void suggestion_offer_for(struct suggestion *suggestion, const char *word, const char *names)
{
	if (!words_contain(names, suggestion->typo))
		return;
	suggestion->distance = 0;
	snprintf(suggestion->hint, sizeof(suggestion->hint), " (did you mean \"%s\"?)", word);
}
