/* SPDX-License-Identifier: BSD-2-Clause */
/* What the probe needs from its PVH part or its PV part. */
#ifndef PROBE_H
#define PROBE_H

#include "core/span.h"

/* A word that ends in '=' takes a number. */
struct probe_word {
	const char *name;
	void (*act)(void);
	void (*act_on)(uint32_t number);
};

/* The words that only this kind of domain knows, up to one without a name. */
extern const struct probe_word platform_words[];

#endif /* PROBE_H */
