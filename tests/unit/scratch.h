/* SPDX-License-Identifier: BSD-2-Clause */
/* A cmocka fixture: a struct chaos_host with empty folders and no Xen. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "base/host.h"
#include "unit.h"

int scratch_setup(void **state);
int scratch_teardown(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

int count_files(int dir, const char *folder);

#endif
