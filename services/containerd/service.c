// SPDX-License-Identifier: BSD-2-Clause
#include "service.h"

#include "task.h"

#define TYPE(name) Containerd__Task__V2__##name
#define INIT(name) CONTAINERD__TASK__V2__##name##__INIT
#define STATUS(name) CONTAINERD__V1__TYPES__STATUS__##name

struct call {
	const void *request;
	struct process *process; /* the one that it names, for a method that acts on one */
	ProtobufCBinaryData *reply;
	struct chaos_error *error;
};

static int reply(const struct call *call, const void *response)
{
	*call->reply = message_pack(response);
	return 0;
}

static int create(const struct call *call)
{
	TYPE(CreateTaskResponse) response = INIT(CREATE_TASK_RESPONSE);
	pid_t pid;

	if (task_create(call->request, &pid, call->error))
		return -1;
	response.pid = pid;
	return reply(call, &response);
}

static int add_exec(const struct call *call)
{
	return task_add_exec(call->request, call->error);
}

static int start(const struct call *call)
{
	TYPE(StartResponse) response = INIT(START_RESPONSE);

	response.pid = call->process->task->stand_in.id;
	return process_launch(call->process, call->error) ?: reply(call, &response);
}

static Containerd__V1__Types__Status status_of(const struct process *process)
{
	if (process->state <= PROCESS_STARTING)
		return STATUS(CREATED);
	if (process->state == PROCESS_STOPPED)
		return STATUS(STOPPED);
	return process->task->is_paused ? STATUS(PAUSED) : STATUS(RUNNING);
}

static int show_state(const struct call *call)
{
	TYPE(StateResponse) response = INIT(STATE_RESPONSE);
	const struct process *process = call->process;
	Google__Protobuf__Timestamp ended;

	guard(&tasks_lock);
	ended = message_time(process->ended_ns);
	response.id = *process->id ? process->id : process->task->id;
	response.exec_id = process->id;
	response.bundle = process->task->bundle;
	response.pid = call->process->task->stand_in.id;
	response.status = status_of(process);
	response.stdin = process->streams.names[0];
	response.stdout = process->streams.names[1];
	response.stderr = process->streams.names[2];
	response.terminal = process->has_terminal;
	response.exit_status = process->status;
	response.exited_at = process->ended_ns ? &ended : NULL;
	return reply(call, &response);
}

static int await_end(const struct call *call)
{
	TYPE(WaitResponse) response = INIT(WAIT_RESPONSE);
	Google__Protobuf__Timestamp ended;

	process_wait(call->process);
	ended = message_time(call->process->ended_ns);
	response.exit_status = call->process->status;
	response.exited_at = &ended;
	return reply(call, &response);
}

static int delete_process(const struct call *call)
{
	TYPE(DeleteResponse) response = INIT(DELETE_RESPONSE);
	Google__Protobuf__Timestamp ended;

	if (process_delete(call->process, call->error))
		return -1;
	ended = message_time(call->process->ended_ns);
	response.pid = call->process->task->stand_in.id;
	response.exit_status = call->process->status;
	response.exited_at = &ended;
	return reply(call, &response);
}

static int send_signal(const struct call *call)
{
	const TYPE(KillRequest) *request = call->request;

	return process_kill(call->process, request->signal, request->all, call->error);
}

static int resize(const struct call *call)
{
	const TYPE(ResizePtyRequest) *request = call->request;

	process_resize(call->process, request->height, request->width);
	return 0;
}

static int close_input(const struct call *call)
{
	const TYPE(CloseIORequest) *request = call->request;

	guard(&tasks_lock);
	if (request->stdin)
		streams_close_input(&call->process->streams);
	return 0;
}

static int pause_task(const struct call *call)
{
	return task_pause(call->process->task, true, call->error);
}

static int resume_task(const struct call *call)
{
	return task_pause(call->process->task, false, call->error);
}

/* The guest's own ids would mean other processes in Dom0. */
static int list_pids(const struct call *call)
{
	Containerd__V1__Types__ProcessInfo shim = CONTAINERD__V1__TYPES__PROCESS_INFO__INIT;
	Containerd__V1__Types__ProcessInfo *all = &shim;
	TYPE(PidsResponse) response = INIT(PIDS_RESPONSE);

	shim.pid = getpid();
	response.n_processes = 1;
	response.processes = &all;
	return reply(call, &response);
}

static int show_stats(const struct call *call)
{
	Google__Protobuf__Any any = GOOGLE__PROTOBUF__ANY__INIT;
	TYPE(StatsResponse) response = INIT(STATS_RESPONSE);

	if (stats_read(call->process, &any, call->error))
		return -1;
	response.stats = &any;
	reply(call, &response);
	free(any.value.data);
	return 0;
}

static int introduce(const struct call *call)
{
	const TYPE(ConnectRequest) *request = call->request;
	cleanup_process struct process *first = process_find(request->id, "", NULL);
	TYPE(ConnectResponse) response = INIT(CONNECT_RESPONSE);

	response.shim_pid = getpid();
	response.task_pid = first ? first->task->stand_in.id : 0;
	return reply(call, &response);
}

static int shut_down(const struct call *call UNUSED)
{
	tasks_close();
	return TTRPC_LAST;
}

static int refuse_update(const struct call *call)
{
	return error_unsupported(call->error, "chaos cannot change the limits of a task");
}

static int refuse_checkpoint(const struct call *call)
{
	return error_unsupported(call->error, "chaos cannot make a checkpoint of a task");
}

static const struct method {
	const char *name;
	int (*answer)(const struct call *call);
	bool needs_process;
} methods[] = {
	{ "Create", create, false },
	{ "Exec", add_exec, false },
	{ "Start", start, true },
	{ "State", show_state, true },
	{ "Wait", await_end, true },
	{ "Delete", delete_process, true },
	{ "Kill", send_signal, true },
	{ "ResizePty", resize, true },
	{ "CloseIO", close_input, true },
	{ "Pause", pause_task, true },
	{ "Resume", resume_task, true },
	{ "Pids", list_pids, true },
	{ "Stats", show_stats, true },
	{ "Connect", introduce, false },
	{ "Shutdown", shut_down, false },
	{ "Update", refuse_update, false },
	{ "Checkpoint", refuse_checkpoint, false },
};

static const char *text_field(const ProtobufCMessage *message, const char *name)
{
	const ProtobufCFieldDescriptor *field =
		protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);

	return field ? *(char *const *)((const char *)message + field->offset) : "";
}

static int dispatch(const struct method *method, ProtobufCBinaryData payload, struct call *call)
{
	const ProtobufCMethodDescriptor *kind = protobuf_c_service_descriptor_get_method_by_name(
		&containerd__task__v2__task__descriptor, method->name);
	cleanup_message ProtobufCMessage *request =
		protobuf_c_message_unpack(kind->input, NULL, payload.len, payload.data);
	cleanup_process struct process *process = NULL;

	if (!request)
		return error_invalid(call->error, "the request for %s is damaged", method->name);
	if (method->needs_process) {
		process = process_find(text_field(request, "id"), text_field(request, "exec_id"),
				       call->error);
		if (!process)
			return -1;
	}
	call->request = request;
	call->process = process;
	return method->answer(call);
}

int service_answer(const Ttrpc__Request *request, ProtobufCBinaryData *reply,
		   struct chaos_error *error)
{
	bool is_known =
		is_among(request->service, "containerd.task.v2.Task containerd.task.v3.Task");

	for (size_t i = 0; is_known && i < COUNT_OF(methods); i++)
		if (!strcmp(request->method, methods[i].name))
			return dispatch(&methods[i], request->payload,
					&(struct call){ .reply = reply, .error = error });
	return error_unsupported(error, "there is no method %.100s/%.100s", request->service,
				 request->method);
}
