// SPDX-License-Identifier: BSD-2-Clause
#include "outlet.h"

#include "core/cmdline.h"
#include "core/console.h"
#include "core/power.h"
#include "mailbox_layout.h"
#include "pvh/memory.h"

static struct mailbox *mailbox;
static bool in_mid_line;
/* print() writes a piece at a time, and each write to the console is a hypercall. */
static char line[256];
static size_t line_size;

bool outlet_open(struct span *program)
{
	uintptr_t end = (uintptr_t)memory_take(0), start = end - memory_left();
	struct span word;
	uint32_t address;

	if (!cmdline_find(MAILBOX_WORD, &word))
		return false;
	if (span_to_number(word, end - sizeof(*mailbox), &address) && address >= start)
		mailbox = (struct mailbox *)(uintptr_t)address;
	if (!mailbox || mailbox->magic != MAILBOX_MAGIC ||
	    MAILBOX_PROGRAM_ROOM(mailbox->program_size) > address - start ||
	    mailbox->output_limit > end - address - sizeof(*mailbox))
		panic("there is no mailbox at \"%.*s\"", word.length, word.text);
	program->text = (char *)mailbox - MAILBOX_PROGRAM_ROOM(mailbox->program_size);
	program->length = (int)mailbox->program_size;
	memory_take(end - (uintptr_t)program->text);
	return true;
}

static _Noreturn void end_with(enum mailbox_ending ending)
{
	mailbox->ending = ending;
	power_down(SHUTDOWN_poweroff);
}

static void append(const char *bytes, size_t size)
{
	size_t room = mailbox->output_limit - mailbox->output_size;
	size_t taken = size < room ? size : room;

	memcpy((char *)(mailbox + 1) + mailbox->output_size, bytes, taken);
	xen_wmb();
	mailbox->output_size += taken;
	if (taken < size)
		end_with(MAILBOX_OUT_OF_ROOM);
}

void outlet_flush(void)
{
	if (line_size)
		console_write(line, line_size);
	line_size = 0;
}

void outlet_write(const char *bytes, size_t size)
{
	if (mailbox) {
		append(bytes, size);
		return;
	}
	for (size_t i = 0; i < size; i++) {
		line[line_size++] = bytes[i];
		in_mid_line = bytes[i] != '\n';
		if (line_size == sizeof(line))
			outlet_flush();
	}
	if (!in_mid_line)
		outlet_flush();
}

void outlet_exit(uint8_t status, bool out_of_memory)
{
	if (mailbox) {
		mailbox->exit_status = status;
		end_with(out_of_memory ? MAILBOX_OUT_OF_MEMORY : MAILBOX_EXITED);
	}
	outlet_flush();
	console_line("%sminipython: exit status %u", in_mid_line ? "\n" : "", status);
	power_down(SHUTDOWN_poweroff);
}
