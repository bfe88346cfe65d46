/* SPDX-License-Identifier: BSD-2-Clause */
/* A 9P client that sends whatever it is told to, to a confined server in a child process. */
#ifndef TESTS_NINEP_CLIENT_H
#define TESTS_NINEP_CLIENT_H

#include "../../chaosd/9pd/session.h"
#include "unit.h"

#define ROOT 0 /* the fid that serve() attaches */

extern int client_socket;
/* The last reply, after its header. */
extern struct wire reply;

/* A test runs in a new directory, which has the directory "share" and the file "secret". */
int ninep_set_up(void **state);
int ninep_tear_down(void **state);
#define ninep_test(name) cmocka_unit_test_setup_teardown(name, ninep_set_up, ninep_tear_down)

/* Start a server. Without the privilege to confine one, it skips the test. */
void serve(const char *path, bool writable);
/* Hang up, and see that the server ends well. */
void stop_serving(void);
pid_t server_pid(void);

/*
 * Returns the errno of a refusal, or 0. In `fields`, 1, 2 and 4 take an int, 8 takes a uint64_t, s
 * a string, and d a string that is sent as data.
 */
int ask(uint8_t type, const char *fields, ...);

#define DONE(...) assert_int_equal(ask(__VA_ARGS__), 0)
#define REFUSED(errno, ...) assert_int_equal(ask(__VA_ARGS__), errno)

/* A new fid for an entry of the root, and the same opened. */
int walk(const char *name);
int opened(const char *name, int flags);
int set_attributes(int fid, int valid, int mode, int uid, uint64_t size);

void make_file(const char *path, const char *text, mode_t mode);
void check_file(const char *path, const char *text);
void check_read(int fid, const char *text);

#endif
