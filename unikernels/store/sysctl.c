// SPDX-License-Identifier: BSD-2-Clause
#include "store/sysctl.h"

#include "core/power.h"
#include "core/span.h"
#include "store/store.h"

static const struct {
	const char *request;
	unsigned int reason;
} shutdowns[] = {
	{ "poweroff", SHUTDOWN_poweroff },
	{ "halt", SHUTDOWN_poweroff },
	{ "reboot", SHUTDOWN_reboot },
};

static struct device sysctl;
static bool present, ignoring;

/* The guest outlives no request that it obeys, so it need not tell them apart by id. */
static void on_change(struct device *device)
{
	char request[sizeof("poweroff")];

	if (ignoring || !device_read(device, NOXS_SYSCTL_SHUTDOWN, request, sizeof(request)))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(shutdowns); i++) {
		if (!strcmp(request, shutdowns[i].request)) {
			device_acknowledge(device, NOXS_SYSCTL_SHUTDOWN);
			power_down(shutdowns[i].reason);
		}
	}
}

void sysctl_init(void)
{
	sysctl.type = NOXS_DEVICE_SYSCTL;
	sysctl.watched_key = NOXS_SYSCTL_SHUTDOWN;
	sysctl.changed = on_change;
	present = device_open(&sysctl);
}

void sysctl_ignore_shutdown(void)
{
	ignoring = true;
}

void sysctl_report_ready(void)
{
	static const struct key_value ready = { NOXS_SYSCTL_READY, "1" };

	if (present)
		device_write(&sysctl, &ready, 1);
}

bool sysctl_read(const char *key, char *value, size_t size)
{
	return present && device_read(&sysctl, key, value, size);
}

bool sysctl_seed(uint8_t seed[SYSCTL_SEED_SIZE])
{
	char text[2 * SYSCTL_SEED_SIZE + 1];
	struct span digits;

	if (!sysctl_read(NOXS_SYSCTL_SEED, text, sizeof(text)))
		return false;
	digits = span_of(text);
	for (int i = 0; i < SYSCTL_SEED_SIZE; i++)
		if (!span_take_hex_byte(&digits, &seed[i]))
			return false;
	return true;
}
