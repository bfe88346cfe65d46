// SPDX-License-Identifier: BSD-2-Clause
/* A task's metrics. A sandbox's are Xen's, and a container's are what its guest says of its cgroup.
 */
#include <github.com/containerd/cgroups/cgroup2/stats/metrics.pb-c.h>

#include "calls.h"
#include "task.h"
#include "ttrpc.h"

#define TYPE(name) Io__Containerd__Cgroups__V2__##name
#define INIT(name) IO__CONTAINERD__CGROUPS__V2__##name##__INIT
#define FILES \
	"[ 'cpu.stat', 'memory.stat', 'memory.events', 'memory.current', 'memory.max', 'pids.current', 'pids.max' ]"
#define MEASURE_MS 10000

/* The fields have the names that the file's lines have. */
static void fill(ProtobufCMessage *message, const char *text)
{
	cleanup_free char *copy = text_new("%s", text);

	for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
		const ProtobufCFieldDescriptor *field =
			protobuf_c_message_descriptor_get_field_by_name(message->descriptor,
									strsep(&line, " "));

		if (field && line && field->type == PROTOBUF_C_TYPE_UINT64 &&
		    field->label == PROTOBUF_C_LABEL_NONE)
			*(uint64_t *)((char *)message + field->offset) = strtoull(line, NULL, 10);
	}
}

static uint64_t amount(struct json_object *files, const char *name)
{
	return starts_with(text_at(files, name), "max") ? UINT64_MAX :
							  strtoull(text_at(files, name), NULL, 10);
}

static struct json_object *measure_guest(struct chaos_error *error)
{
	cleanup_guest struct chaos_guest *guest = chaos_guest_refresh(vm_guest(), error);

	if (!guest)
		return NULL;
	return OBJECT(TEXT("cpu.stat",
			   formatted("usage_usec %" PRIu64, chaos_guest_cpu_ns(guest) / 1000)),
		      TEXT("memory.current",
			   formatted("%" PRIu64, chaos_guest_memory_kib(guest) * 1024)));
}

static struct json_object *measure(const struct process *process, struct chaos_error *error)
{
	if (!process_is_running(process))
		return need(json_object_new_object());
	if (process->task->spec.role == ROLE_SANDBOX)
		return measure_guest(error);
	return guest_ask("measure", process->number, OBJECT({ "files", json_tokener_parse(FILES) }),
			 MEASURE_MS, error);
}

int stats_read(const struct process *first, Google__Protobuf__Any *any, struct chaos_error *error)
{
	cleanup_json struct json_object *files = measure(first, error);
	TYPE(Metrics) metrics = INIT(METRICS);
	TYPE(CPUStat) cpu = INIT(CPUSTAT);
	TYPE(MemoryStat) memory = INIT(MEMORY_STAT);
	TYPE(MemoryEvents) events = INIT(MEMORY_EVENTS);
	TYPE(PidsStat) pids = INIT(PIDS_STAT);

	if (!files)
		return -1;
	fill(&cpu.base, text_at(files, "cpu.stat"));
	fill(&memory.base, text_at(files, "memory.stat"));
	fill(&events.base, text_at(files, "memory.events"));
	memory.usage = amount(files, "memory.current");
	memory.usage_limit = amount(files, "memory.max");
	pids.current = amount(files, "pids.current");
	pids.limit = amount(files, "pids.max");
	metrics.cpu = &cpu;
	metrics.memory = &memory;
	metrics.memory_events = &events;
	metrics.pids = &pids;
	any->type_url = (char *)metrics.base.descriptor->name;
	any->value = message_pack(&metrics);
	return 0;
}
