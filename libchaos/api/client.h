/* SPDX-License-Identifier: BSD-2-Clause */
/* Asking chaosd to do something. */
#ifndef API_CLIENT_H
#define API_CLIENT_H

#include "format/message.h"
#include "api/create.h"

enum client_result {
	CLIENT_DONE,
	CLIENT_FAILED,
	CLIENT_NO_DAEMON, /* nothing was asked */
	CLIENT_LOST, /* chaosd went away before it answered */
};

/* All results but CLIENT_DONE fill in the error. */

/* Connect and send a request. The config and the files may be NULL. The caller closes `*socket`. */
enum client_result client_send(int *socket, struct message_header header,
			       const struct chaos_config *config, const struct guest_files *files,
			       struct chaos_error *error);
enum client_result client_send_text(int *socket, struct message_header header, const char *text,
				    const struct guest_files *files, struct chaos_error *error);
/* Receive REPLY_DONE. The caller releases it. */
enum client_result client_receive(int socket, struct message *reply, struct chaos_error *error);
/* The same, or REPLY_POOL. */
enum client_result client_receive_pool(int socket, struct message *reply,
				       struct chaos_error *error);

enum client_result client_create(const struct creation *creation, struct guest_status *guest,
				 struct chaos_error *error);
/* Tell chaosd, if it runs, of a guest that was created without it. */
void client_adopt(const char *token);
/* Have it destroy idle shells until Xen has this much free. Returns whether it has. */
bool client_yield(uint32_t mib);

#endif
