/* SPDX-License-Identifier: BSD-2-Clause */
/* UUIDs, as the lower-case text that names records and as the bytes that Xen keeps. */
#ifndef BASE_UUID_H
#define BASE_UUID_H

#include <stdint.h>

#define UUID_BYTES 16
#define UUID_SIZE 37

int uuid_random(char text[UUID_SIZE]);
void uuid_to_text(char text[UUID_SIZE], const uint8_t bytes[UUID_BYTES]);
/* The text must be well formed. */
void uuid_to_bytes(uint8_t bytes[UUID_BYTES], const char text[UUID_SIZE]);

#endif
