/* SPDX-License-Identifier: BSD-2-Clause */
/* ttrpc, containerd's calls over a Unix socket, without its streams. */
#ifndef SHIM_TTRPC_H
#define SHIM_TTRPC_H

#include <google/protobuf/timestamp.pb-c.h>
#include <request.pb-c.h>

#include "shim.h"

/* Any message as bytes. Free its data. */
ProtobufCBinaryData message_pack(const void *message);
Google__Protobuf__Timestamp message_time(uint64_t ns);

static inline void message_free_at(void *pointer)
{
	protobuf_c_message_free_unpacked(*(ProtobufCMessage **)pointer, NULL);
}

#define cleanup_message cleanup(message_free_at)

/* A handler may return this if the client will hang up. The connection's other calls are answered
 * first. */
#define TTRPC_LAST 1

/* The error's code picks gRPC's, and UNAVAILABLE stands for "failed precondition". */
typedef int ttrpc_handler(const Ttrpc__Request *request, ProtobufCBinaryData *reply,
			  struct chaos_error *error);

/* Both return a socket, or -1 with errno. Listening takes the path over. */
int ttrpc_listen(const char *path);
int ttrpc_connect(const char *path);
/* Each call gets a thread. */
__attribute__((noreturn)) void ttrpc_serve(int listener, ttrpc_handler *handler);
/* Wait until each call that is under way has its answer. */
void ttrpc_drain(int timeout_ms);
/* For one thread. Returns gRPC's code, or -1 if the connection is no good any more. */
int ttrpc_call(int fd, const char *service, const char *method, ProtobufCBinaryData payload);

#endif
