// SPDX-License-Identifier: BSD-2-Clause
#include <stdarg.h>

#include "store/xenstore/xenstore.h"

struct xenstore_path xenstore_path(const char *format, ...)
{
	struct xenstore_path path;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path.text, sizeof(path.text), format, arguments);
	va_end(arguments);
	return path;
}

void xenstore_device_path(struct noxs_ioc_device device, char path[STORE_PATH_SIZE])
{
	snprintf(path, STORE_PATH_SIZE, "%.*s", STORE_PATH_SIZE - 1,
		 xenstore_back_path(device).text);
}

struct xenstore_path xenstore_front_path(struct noxs_ioc_device device)
{
	return xenstore_path(XENSTORE_HOME "/device/%s/%u", device.domid,
			     store_type_name(device.type), device.id);
}

struct xenstore_path xenstore_back_path(struct noxs_ioc_device device)
{
	return xenstore_path(XENSTORE_BACKENDS "/%u", store_type_name(device.type), device.domid,
			     device.id);
}

struct xenstore_path xenstore_back_key(struct noxs_ioc_device device, const char *key)
{
	return xenstore_path("%s/%s", xenstore_back_path(device).text, key);
}
