// SPDX-License-Identifier: BSD-2-Clause
/* A guest for the system tests, which does what the words of its command line say. */
#include "probe.h"

#include "core/cmdline.h"
#include "core/console.h"
#include "core/event.h"
#include "core/platform.h"
#include "core/power.h"
#include "core/suspend.h"
#include "isolation.h"
#include "store/store.h"
#include "store/sysctl.h"
#include "targets.h"

static uint32_t suspend_delay;

static void power_off(void)
{
	power_down(SHUTDOWN_poweroff);
}

static void reboot(void)
{
	power_down(SHUTDOWN_reboot);
}

static void crash(void)
{
	power_down(SHUTDOWN_crash);
}

static void expire_watchdog(void)
{
	power_down(SHUTDOWN_watchdog);
}

/* The code is latched, and the runtime then starts afresh as it does in a new domain. */
static void reset_softly(void)
{
	struct sched_shutdown op = { .reason = SHUTDOWN_soft_reset };

	hypercall_op(__HYPERVISOR_sched_op, SCHEDOP_shutdown_code, &op);
	suspend_guest();
}

static void fault(void)
{
	__builtin_trap();
}

static void sleep_for(uint32_t milliseconds)
{
	uint64_t deadline = clock_now() + milliseconds * MILLISECOND;

	sysctl_announce();
	while (clock_now() < deadline)
		event_dispatch(deadline);
}

static void ignore_request(void)
{
	console_line("suspend: ignored");
}

static void spin(void)
{
	for (;;)
		;
}

static void be_stubborn(void)
{
	sysctl_on_suspend(ignore_request);
}

static void suspend_late(void)
{
	sysctl_accept_suspend();
	console_line("suspend: in %u ms", suspend_delay);
	event_sleep(clock_now() + suspend_delay * MILLISECOND);
	suspend_guest();
	console_line("suspend: over");
}

static void be_tardy(uint32_t milliseconds)
{
	suspend_delay = milliseconds;
	sysctl_on_suspend(suspend_late);
}

static void note_resume(void)
{
	console_line("resumed");
}

static void echo_input(void)
{
	char bytes[256];

	console_write(bytes, console_read(bytes, sizeof(bytes)));
}

static void echo(void)
{
	console_listen(echo_input);
}

static void print_lines(uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		console_line("line %u", i + 1);
}

static void print_escapes(void)
{
	static const char text[] = "escape: \033[31mred\033[0m \033]0;title\007 cr\rcr nul\0nul "
				   "bad\377\300\200bad end\n";

	console_write(text, sizeof(text) - 1);
}

static void print_key(const char *key)
{
	char value[2 * SYSCTL_SEED_SIZE + 1];

	console_line("%s: %s", key, sysctl_read(key, value, sizeof(value)) ? value : "none");
}

static void print_seed(void)
{
	print_key(NOXS_SYSCTL_SEED);
	print_key(NOXS_SYSCTL_GENERATION);
}

static void print_ramdisk(void)
{
	struct span ramdisk = platform_ramdisk();
	int length = 0;

	if (!ramdisk.text) {
		console_line("ramdisk: none");
		return;
	}
	while (length < ramdisk.length && ramdisk.text[length] != '\n')
		length++;
	console_line("ramdisk: %d bytes: %.*s", ramdisk.length, length, ramdisk.text);
}

static const struct probe_word common_words[] = {
	{ "ready", .act = sysctl_report_ready },
	{ "poweroff", .act = power_off },
	{ "reboot", .act = reboot },
	{ "crash", .act = crash },
	{ "watchdog", .act = expire_watchdog },
	{ "suspend", .act = suspend_guest },
	{ "softreset", .act = reset_softly },
	{ "fault", .act = fault },
	{ "spin", .act = spin },
	{ "deaf", .act = sysctl_ignore_shutdown },
	{ "stubborn", .act = be_stubborn },
	{ "tardy=", .act_on = be_tardy },
	{ "echo", .act = echo },
	{ "targets", .act = targets_follow },
	{ "sleep=", .act_on = sleep_for },
	{ "lines=", .act_on = print_lines },
	{ "escape", .act = print_escapes },
	{ "seed", .act = print_seed },
	{ "ramdisk", .act = print_ramdisk },
	{ "isolation=", .act_on = isolation_check },
	{ 0 },
};

static void obey(const struct probe_word *known, struct span word)
{
	for (; known->name; known++) {
		struct span rest = word;
		uint32_t number;

		if (known->act && span_is(word, known->name))
			known->act();
		if (!known->act_on || !span_take(&rest, known->name))
			continue;
		if (!span_to_number(rest, UINT32_MAX, &number))
			panic("probe: no number in \"%.*s\"", word.length, word.text);
		known->act_on(number);
	}
}

/* Words that it does not know are left alone, so a test can pass any command line. */
void guest_main(void)
{
	static struct hook resumed = { .run = note_resume };
	const char *cursor = platform_cmdline();
	struct span word;

	/* This word counts wherever it stands, as an announcement cannot be taken back. */
	if (cmdline_find("nosuspend", &word) && !word.length)
		sysctl_on_suspend(NULL);
	suspend_on_resume(&resumed);
	console_line("cmdline: %s", cursor);
	while (cmdline_next(&cursor, &word)) {
		obey(common_words, word);
		obey(platform_words, word);
	}
}
