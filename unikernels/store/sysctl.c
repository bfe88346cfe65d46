// SPDX-License-Identifier: BSD-2-Clause
#include "store/sysctl.h"

#include "core/copy.h"
#include "core/event.h"
#include "core/power.h"
#include "core/span.h"
#include "core/suspend.h"
#include "noxs_identity.h"
#include "store/store.h"

#define REQUEST_ID_SIZE 65

static const struct {
	const char *request;
	unsigned int reason;
} shutdowns[] = {
	{ "poweroff", SHUTDOWN_poweroff },
	{ "halt", SHUTDOWN_poweroff },
	{ "reboot", SHUTDOWN_reboot },
};

static void obey_suspend(void)
{
	sysctl_accept_suspend();
	suspend_guest();
}

static struct device sysctl;
static bool present, ignoring;
static void (*suspender)(void) = obey_suspend;
/* The guest has reported ready, in this domain or an earlier one. */
static bool serving, held;

/* What belongs to one domain. */
static struct {
	bool announced, reported;
	char last_request[REQUEST_ID_SIZE];
} domain;

/* Under XenStore the guest empties the key, so each request that it sees is new. */
static bool is_new_request(void)
{
	char id[REQUEST_ID_SIZE] = "";

	if (!store_is_noxs())
		return true;
	if (!device_read(&sysctl, NOXS_SYSCTL_SHUTDOWN_ID, id, sizeof(id)) ||
	    !strcmp(id, domain.last_request))
		return false;
	memcpy(domain.last_request, id, sizeof(id));
	return true;
}

static void on_change(struct device *device)
{
	char request[sizeof("poweroff")];
	bool is_fork;

	if (ignoring || !device_read(device, NOXS_SYSCTL_SHUTDOWN, request, sizeof(request)))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(shutdowns); i++) {
		if (!strcmp(request, shutdowns[i].request)) {
			device_acknowledge(device, NOXS_SYSCTL_SHUTDOWN);
			power_down(shutdowns[i].reason);
		}
	}
	is_fork = domain.reported && !strcmp(request, NOXS_SHUTDOWN_FORK);
	if (!suspender || (!is_fork && strcmp(request, "suspend") != 0) || !is_new_request())
		return;
	if (is_fork)
		copy_ask_fork();
	suspender();
}

void sysctl_init(void)
{
	memset(&domain, 0, sizeof(domain));
	sysctl.type = NOXS_DEVICE_SYSCTL;
	sysctl.watched_key = NOXS_SYSCTL_SHUTDOWN;
	sysctl.changed = on_change;
	present = device_open(&sysctl);
	if (!present && store_is_noxs())
		panic("cannot open the sysctl device");
}

void sysctl_ignore_shutdown(void)
{
	ignoring = true;
}

void sysctl_on_suspend(void (*handler)(void))
{
	suspender = handler;
}

void sysctl_accept_suspend(void)
{
	device_acknowledge(&sysctl, NOXS_SYSCTL_SHUTDOWN);
}

/* The keys go in one write where they can, as each write wakes Dom0. */
void sysctl_announce(void)
{
	struct key_value keys[3];
	size_t count = 0;

	if (suspender && !domain.announced) {
		keys[count++] = (struct key_value){ NOXS_SYSCTL_CAN_SUSPEND, "1" };
		domain.announced = true;
	}
	if (serving && !held && !domain.reported) {
		if (suspender)
			keys[count++] = (struct key_value){ NOXS_SYSCTL_CAN_FORK, "1" };
		keys[count++] = (struct key_value){ NOXS_SYSCTL_READY, "1" };
		domain.reported = true;
	}
	if (present && count)
		device_write(&sysctl, keys, count);
}

/* The report is for the toolstack that bakes it, and a copy is not to repeat it. */
static void become_copy(void)
{
	const struct key_value ready = { NOXS_SYSCTL_READY, "1" };

	copy_ask();
	sysctl_announce();
	if (present)
		device_write(&sysctl, &ready, 1);
	while (copy_is_due() || held)
		event_dispatch(CLOCK_NEVER);
}

void sysctl_report_ready(void)
{
	if (copy_is_due())
		become_copy();
	serving = true;
	sysctl_announce();
}

void sysctl_hold_ready(void)
{
	held = true;
}

void sysctl_release_ready(void)
{
	if (!held)
		return;
	held = false;
	sysctl_announce();
}

void sysctl_resume(void)
{
	if (!held)
		sysctl_announce();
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
