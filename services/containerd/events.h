/* SPDX-License-Identifier: BSD-2-Clause */
/* Telling containerd what has happened, in order, also if it is away for a while. */
#ifndef SHIM_EVENTS_H
#define SHIM_EVENTS_H

#include <github.com/containerd/containerd/api/events/task.pb-c.h>

void events_start(const char *socket_path);
/* It never waits. `event` is one of the messages in task.proto. */
void events_publish(const char *topic, const void *event);
void events_flush(int timeout_ms);

#endif
