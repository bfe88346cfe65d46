/* SPDX-License-Identifier: BSD-2-Clause */
/* Where a program's output and exit status go: the mailbox if there is one, or else the console. */
#ifndef MINIPYTHON_OUTLET_H
#define MINIPYTHON_OUTLET_H

#include "core/span.h"

/* Before anything takes memory. Returns whether there is a mailbox, and then the program in it. */
bool outlet_open(struct span *program);

/* This ends the guest if the mailbox has no room. */
void outlet_write(const char *bytes, size_t size);
/* The console gets an unfinished line only now. */
void outlet_flush(void);

_Noreturn void outlet_exit(uint8_t status, bool out_of_memory);

#endif /* MINIPYTHON_OUTLET_H */
