// SPDX-License-Identifier: BSD-2-Clause
/* Running one more command in a guest. */
#include "api/process.h"
#include "config/container.h"
#include "guest/act.h"
#include "store/store.h"

/* A guest that is booting has yet to say that it has an agent. */
#define BOOT_MS 60000
#define BOOT_LOOK_MS 5

/* Returns its version, or 0. */
static unsigned long agent_of(struct chaos_host *host, uint32_t domid)
{
	char text[NOXS_FRONT_TEXT];
	struct noxs_keys front = { .text = text, .capacity = sizeof(text) };

	if (noxs_store.read(host, (struct noxs_ioc_device){ domid, NOXS_DEVICE_SYSCTL, 0 }, NULL,
			    &front))
		return 0;
	return strtoul(noxs_keys_get(&front, NOXS_SYSCTL_AGENT) ?: "0", NULL, 10);
}

static int await_agent(struct chaos_host *host, const struct record_facts *facts,
		       struct chaos_error *error)
{
	int64_t deadline_ms = monotonic_ms() + BOOT_MS;
	int status = 0;

	while (!agent_of(host, facts->domid)) {
		if (status & STATUS_ENDED)
			return error_set(error, CHAOS_ERROR_ENDED, "the guest has ended");
		if (status < 0 || (status & NOXS_STATUS_READY) || monotonic_ms() > deadline_ms)
			return error_unsupported(error,
						 "the guest has no agent (it must be a "
						 "container, or built with this release's tinyx)");
		status = noxs_store.wait(host, facts, NOXS_STATUS_READY | STATUS_ENDED,
					 BOOT_LOOK_MS);
	}
	return 0;
}

/* A guest that is no container gets the device only now, so that its start costs nothing more. */
static int add_conduits(struct chaos_host *host, uint32_t domid, struct chaos_error *error)
{
	const struct noxs_ioc_device device = { domid, NOXS_DEVICE_CONDUIT, 0 };
	struct device_keys keys;

	device_keys_init(&keys);
	if (noxs_store.add(host, device, &keys) ? errno != EEXIST :
						  noxs_store.announce_devices(host, domid))
		return error_errno(error, "cannot add its conduits");
	return 0;
}

static int check_guest(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	if (act_check_listening(host, record, error))
		return -1;
	if (record->facts.phase == CHAOS_PHASE_PAUSED)
		return error_invalid(error, "the guest is paused");
	if (record->facts.store != CHAOS_STORE_NOXS)
		return error_unsupported(error,
					 "its agent needs noxs, and the guest uses XenStore");
	return 0;
}

/* The handle may be of an earlier run. */
static int reach(struct chaos_guest *now, const struct chaos_guest *guest,
		 struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct chaos_host *host = guest->host;

	if (guest_open(guest, &record, RECORD_WAIT, error) ||
	    guest_blame(guest, check_guest(host, &record, error), error))
		return -1;
	*now = *guest;
	now->status.facts = record.facts;
	if (!record.facts.is_container &&
	    guest_blame(guest, add_conduits(host, record.facts.domid, error), error))
		return -1;
	record_close(&record);
	return guest_blame(guest, await_agent(host, &now->status.facts, error), error);
}

static int add_option(struct output *records, const char *name, const char *value,
		      struct chaos_error *error)
{
	if (!words_contain("env user workdir", name))
		return error_invalid(error, "a command has no option \"%.64s\"", name);
	if (!value)
		return error_invalid(error, "option %s has no value", name);
	if ((!strcmp(name, "env") && config_check_variable(value, error)) ||
	    (!strcmp(name, "workdir") && config_check_workdir(value, error)))
		return -1;
	records_add(records, name, value);
	return 0;
}

static struct chaos_process *start(const struct chaos_guest *guest, const char *const *arguments,
				   struct output *records, bool has_terminal, const int streams[3],
				   struct chaos_error *error)
{
	cleanup_process struct chaos_process *process = process_new(streams, error);

	if (!process || reach(&process->guest, guest, error))
		return NULL;
	for (; *arguments; arguments++)
		records_add(records, "cmd", *arguments);
	records_add_flag(records, "input", process->relay.streams[0] >= 0);
	records_add_flag(records, "terminal", has_terminal);
	if (guest_blame(guest,
			process_start(process, NOXS_AGENT_NAME, records, has_terminal, error),
			error))
		return NULL;
	return take_pointer(process);
}

static void free_records(struct output *records)
{
	free(records->text);
}

struct chaos_process *chaos_guest_exec(const struct chaos_guest *guest,
				       const char *const *arguments, const char *const *options,
				       unsigned int flags, const int streams[3],
				       struct chaos_error *error)
{
	cleanup(free_records) struct output records = output_new(false);

	if (flags & ~(CHAOS_EXEC_TERMINAL | CHAOS_EXEC_BOUND)) {
		error_invalid(error, "unknown exec flags %#x", flags);
		return NULL;
	}
	if (!arguments || !*arguments) {
		error_invalid(error, "no command was given");
		return NULL;
	}
	for (; options && *options; options += 2)
		if (add_option(&records, options[0], options[1], error))
			return NULL;
	records_add_flag(&records, "bound", flags & CHAOS_EXEC_BOUND);
	return start(guest, arguments, &records, flags & CHAOS_EXEC_TERMINAL, streams, error);
}

struct chaos_process *exec_tool(const struct chaos_guest *guest, const char *const *arguments,
				const int streams[3], struct chaos_error *error)
{
	cleanup(free_records) struct output records = output_new(false);

	records_add(&records, "user", "0:0");
	records_add(&records, "workdir", "/");
	records_add_flag(&records, "tool", true);
	records_add_flag(&records, "bound", true);
	return start(guest, arguments, &records, false, streams, error);
}
