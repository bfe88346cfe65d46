// SPDX-License-Identifier: BSD-2-Clause
#include "store/xenstore/connection.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "store/xenstore/query.h"

int xenstore_check(struct chaos_host *host, struct chaos_error *error)
{
	int result;

	pthread_mutex_lock(&host->xenstore->lock);
	result = xenstore_link_open(&host->xenstore->link);
	pthread_mutex_unlock(&host->xenstore->lock);
	if (!result)
		return 0;
	if (errno == ECONNREFUSED)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "xenstored is not running, and XenStore guests need it");
	return error_errno(error, "cannot use XenStore");
}

struct xenstore_path xenstore_path(const char *format, ...)
{
	struct xenstore_path path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path.text, sizeof(path.text), format, arguments);
	va_end(arguments);
	return path;
}

bool xenstore_read(struct chaos_host *host, const char *path, char *value, size_t size)
{
	bool is_read;

	pthread_mutex_lock(&host->xenstore->lock);
	is_read = query_read(&host->xenstore->link, path, value, size);
	pthread_mutex_unlock(&host->xenstore->lock);
	return is_read;
}

char **xenstore_list(struct chaos_host *host, const char *path, unsigned int *count)
{
	char **names;

	pthread_mutex_lock(&host->xenstore->lock);
	names = query_list(&host->xenstore->link, path, count);
	pthread_mutex_unlock(&host->xenstore->lock);
	return names;
}

static int call(struct chaos_host *host, enum xsd_sockmsg_type type, const char *const *arguments)
{
	struct xenstore_reply reply;
	int result;

	pthread_mutex_lock(&host->xenstore->lock);
	result = query_call(&host->xenstore->link, type, arguments, &reply);
	pthread_mutex_unlock(&host->xenstore->lock);
	return result;
}

int xenstore_introduce(struct chaos_host *host, uint32_t domid, uint64_t gfn, uint32_t port)
{
	return call(host, XS_INTRODUCE,
		    (const char *[]){ xenstore_path("%u", domid).text,
				      xenstore_path("%" PRIu64, gfn).text,
				      xenstore_path("%u", port).text, NULL });
}

void xenstore_resume(struct chaos_host *host, uint32_t domid)
{
	call(host, XS_RESUME, (const char *[]){ xenstore_path("%u", domid).text, NULL });
}

struct xenstore_client *xenstore_client_new(void)
{
	struct xenstore_client *client = calloc(1, sizeof(*client));

	if (!client)
		return NULL;
	pthread_mutex_init(&client->lock, NULL);
	pthread_mutex_init(&client->foreign.lock, NULL);
	client->link.fd = client->foreign.link.fd = -1;
	client->link.limit_ms = XENSTORE_LIMIT_MS;
	client->foreign.link.limit_ms = XENSTORE_SHORT_LIMIT_MS;
	return client;
}

void xenstore_client_free(struct xenstore_client *client)
{
	if (!client)
		return;
	xenstore_link_close(&client->link);
	xenstore_link_close(&client->foreign.link);
	free(client->foreign.guests);
	free(client);
}
