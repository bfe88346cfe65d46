// SPDX-License-Identifier: BSD-2-Clause
/* A ChaCha20 key stream, keyed on first use in each domain. */
#include "core/random.h"

#include <cpuid.h>

#include "core/clock.h"
#include "store/sysctl.h"

#define BLOCK_WORDS 16
#define DOUBLE_ROUNDS 10
#define RDRAND_TRIES 10

static union {
	struct {
		char constant[16];
		uint64_t key[SYSCTL_SEED_SIZE / 8];
		uint64_t counter;
		uint64_t nonce;
	};
	uint32_t words[BLOCK_WORDS];
} state = { .constant = "expand 32-byte k" };

static uint32_t block[BLOCK_WORDS];
static unsigned int words_left;
static bool keyed, has_entropy;

static uint64_t rdrand(void)
{
	uint64_t value = 0;
	bool valid = false;

	for (int i = 0; i < RDRAND_TRIES && !valid; i++)
		__asm__ __volatile__("rdrand %0" : "=r"(value), "=@ccc"(valid));
	if (!valid)
		has_entropy = false;
	return value;
}

static void seed_from_cpu(uint64_t *seed)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	has_entropy = ecx & bit_RDRND;
	for (size_t i = 0; i < ARRAY_SIZE(state.key); i++)
		seed[i] = clock_cycles() ^ (ecx & bit_RDRND ? rdrand() : 0);
	state.nonce = clock_wall();
}

/* The old key stays in the mix, so a poor seed loses nothing. */
static void take_seed(void)
{
	uint64_t seed[ARRAY_SIZE(state.key)];

	has_entropy = sysctl_seed((uint8_t *)seed);
	if (!has_entropy)
		seed_from_cpu(seed);
	for (size_t i = 0; i < ARRAY_SIZE(state.key); i++)
		state.key[i] ^= seed[i];
	keyed = true;
}

static uint32_t rotate(uint32_t value, int bits)
{
	return value << bits | value >> (32 - bits);
}

static void quarter_round(int a, int b, int c, int d)
{
	block[a] += block[b];
	block[d] = rotate(block[d] ^ block[a], 16);
	block[c] += block[d];
	block[b] = rotate(block[b] ^ block[c], 12);
	block[a] += block[b];
	block[d] = rotate(block[d] ^ block[a], 8);
	block[c] += block[d];
	block[b] = rotate(block[b] ^ block[c], 7);
}

static void next_block(void)
{
	memcpy(block, state.words, sizeof(block));
	for (int round = 0; round < DOUBLE_ROUNDS; round++) {
		for (int i = 0; i < 4; i++)
			quarter_round(i, 4 + i, 8 + i, 12 + i);
		for (int i = 0; i < 4; i++)
			quarter_round(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
	}
	for (int i = 0; i < BLOCK_WORDS; i++)
		block[i] += state.words[i];
	state.counter++;
}

uint32_t random_u32(void)
{
	if (!words_left) {
		if (!keyed)
			take_seed();
		next_block();
		words_left = BLOCK_WORDS;
	}
	return block[--words_left];
}

void random_bytes(void *bytes, size_t size)
{
	for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
		uint32_t word = random_u32();

		memcpy((char *)bytes + at, &word,
		       size - at < sizeof(word) ? size - at : sizeof(word));
	}
}

bool random_has_entropy(void)
{
	if (!keyed)
		take_seed();
	return has_entropy;
}

void random_resume(void)
{
	keyed = false;
	words_left = 0;
}
