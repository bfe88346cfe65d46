// SPDX-License-Identifier: BSD-2-Clause
#include <strings.h>
#include <sys/param.h>

#include "top_table.h"

#define NAME_WIDTH 10

/* A column with a key shows that counter, divided by its unit. JSON has it whole. */
static const struct column {
	const char *heading;
	int width, decimals;
	const char *key;
	enum chaos_counter counter;
	unsigned int unit;
} columns[TOP_COLUMNS] = {
	[TOP_NAME] = { .heading = "NAME" },
	[TOP_STATE] = { .heading = "STATE", .width = 6 },
	[TOP_CPU_SECONDS] = { .heading = "CPU(sec)", .width = 10 },
	[TOP_CPU_PERCENT] = { .heading = "CPU(%)", .width = 6, .decimals = 1 },
	[TOP_MEMORY] = { .heading = "MEM(k)", .width = 10 },
	[TOP_MEMORY_PERCENT] = { .heading = "MEM(%)", .width = 6, .decimals = 1 },
	[TOP_MAXMEM] = { "MAXMEM(k)", 10, 0, "maxmem_kib", CHAOS_COUNTER_MAXMEM_KIB, 1 },
	[TOP_MAXMEM_PERCENT] = { .heading = "MAXMEM(%)", .width = 9, .decimals = 1 },
	[TOP_VCPUS] = { .heading = "VCPUS", .width = 5 },
	[TOP_VIFS] = { "NETS", 4, 0, "vif_count", CHAOS_COUNTER_VIFS, 1 },
	[TOP_TO_GUEST] = { "NETTX(k)", 8, 0, "bytes_to_guest", CHAOS_COUNTER_BYTES_TO_GUEST, 1024 },
	[TOP_FROM_GUEST] = { "NETRX(k)", 8, 0, "bytes_from_guest", CHAOS_COUNTER_BYTES_FROM_GUEST,
			     1024 },
	[TOP_DISKS] = { "VBDS", 4, 0, "disk_count", CHAOS_COUNTER_DISKS, 1 },
	[TOP_STALLS] = { "VBD_OO", 8, 0, "disk_stalls", CHAOS_COUNTER_DISK_STALLS, 1 },
	[TOP_READS] = { "VBD_RD", 8, 0, "disk_reads", CHAOS_COUNTER_DISK_READS, 1 },
	[TOP_WRITES] = { "VBD_WR", 8, 0, "disk_writes", CHAOS_COUNTER_DISK_WRITES, 1 },
	[TOP_SECTORS_READ] = { "VBD_RSECT", 10, 0, "sectors_read", CHAOS_COUNTER_SECTORS_READ, 1 },
	[TOP_SECTORS_WRITTEN] = { "VBD_WSECT", 10, 0, "sectors_written",
				  CHAOS_COUNTER_SECTORS_WRITTEN, 1 },
	[TOP_PRIVATE] = { .heading = "PRIV(k)", .width = 10 },
	[TOP_SHARED] = { .heading = "SHR(k)", .width = 10 },
};

static int compare_ids(const void *id, const void *guest)
{
	return (int)*(const uint32_t *)id -
	       (int)chaos_guest_id(*(struct chaos_guest *const *)guest);
}

static double cpu_percent(const struct chaos_guest *guest, const struct top_table *old,
			  int64_t taken_ms)
{
	uint32_t id = chaos_guest_id(guest);
	struct chaos_guest **before =
		old->count ? bsearch(&id, old->guests, old->count, sizeof(*before), compare_ids) :
			     NULL;

	if (!before || taken_ms == old->taken_ms ||
	    chaos_guest_cpu_ns(guest) < chaos_guest_cpu_ns(*before))
		return 0;
	return (double)(chaos_guest_cpu_ns(guest) - chaos_guest_cpu_ns(*before)) / 1e4 /
	       (double)(taken_ms - old->taken_ms);
}

static uint64_t counter_of(const struct top_table *table, const struct top_row *row, int column)
{
	return chaos_usage_get(table->usage, chaos_guest_id(row->guest), columns[column].counter);
}

static void fill_row(struct top_row *row, const struct top_table *table,
		     const struct top_table *old)
{
	double total_kib = (double)chaos_info_number(table->info, "total_memory") * 1024;
	uint64_t seconds = chaos_guest_cpu_ns(row->guest) / 1000000000;
	double *values = row->values;

	for (int column = 0; column < TOP_COLUMNS; column++) {
		uint64_t units = columns[column].key ?
					 counter_of(table, row, column) / columns[column].unit :
					 0;

		values[column] = (double)units;
	}
	values[TOP_STATE] = -(double)chaos_guest_state(row->guest);
	values[TOP_CPU_SECONDS] = (double)seconds;
	values[TOP_CPU_PERCENT] = cpu_percent(row->guest, old, table->taken_ms);
	values[TOP_MEMORY] = (double)chaos_guest_memory_kib(row->guest);
	values[TOP_MEMORY_PERCENT] = 100 * values[TOP_MEMORY] / total_kib;
	values[TOP_MAXMEM_PERCENT] = 100 * values[TOP_MAXMEM] / total_kib;
	values[TOP_PRIVATE] = (double)private_kib(row->guest);
	values[TOP_SHARED] = (double)chaos_guest_shared_kib(row->guest);
	values[TOP_VCPUS] = chaos_guest_vcpus(row->guest);
}

int top_sample(struct top_table *table, struct chaos_host *host, struct chaos_error *error)
{
	struct top_table new = { .guests = chaos_guest_list(host, error),
				 .name_width = NAME_WIDTH };

	new.taken_ms = now_ms();
	new.usage = new.guests ? chaos_usage_read(host, error) : NULL;
	new.info = new.usage ? chaos_info_read(host, error) : NULL;
	if (!new.info) {
		top_release(&new);
		return -1;
	}
	while (new.guests[new.count])
		new.count++;
	new.rows = need_memory(calloc(new.count + 1, sizeof(*new.rows)));
	for (size_t i = 0; i < new.count; i++) {
		new.rows[i].guest = new.guests[i];
		fill_row(&new.rows[i], &new, table);
		new.name_width = MAX(new.name_width, (int)strlen(shown_name(new.guests[i])));
	}
	top_release(table);
	*table = new;
	return 0;
}

void top_release(struct top_table *table)
{
	free(table->rows);
	chaos_info_free(table->info);
	chaos_usage_free(table->usage);
	chaos_guest_list_free(table->guests);
}

struct order {
	enum top_column column;
	bool dom0_first;
};

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct top_row *a = left, *b = right;
	const struct order *order = context;

	if (order->dom0_first && !chaos_guest_id(a->guest) != !chaos_guest_id(b->guest))
		return chaos_guest_id(a->guest) ? 1 : -1;
	if (a->values[order->column] != b->values[order->column])
		return a->values[order->column] < b->values[order->column] ? 1 : -1;
	return strcasecmp(shown_name(a->guest), shown_name(b->guest));
}

void top_sort(struct top_table *table, enum top_column column, bool dom0_first)
{
	qsort_r(table->rows, table->count, sizeof(*table->rows), compare_rows,
		&(struct order){ column, dom0_first });
}

const char *top_heading(enum top_column column)
{
	return columns[column].heading;
}

static void print_row(const struct top_table *table, const struct top_row *row, FILE *out)
{
	static const char *const states[] = {
		[CHAOS_STATE_RUNNING] = "-----r", [CHAOS_STATE_BLOCKED] = "--b---",
		[CHAOS_STATE_PAUSED] = "----p-",  [CHAOS_STATE_SHUTDOWN] = "-s----",
		[CHAOS_STATE_CRASHED] = "---c--",
	};

	fprintf(out, "%*s %s", table->name_width, shown_name(row->guest),
		states[chaos_guest_state(row->guest)]);
	for (int i = TOP_CPU_SECONDS; i < TOP_COLUMNS; i++) {
		if (!row->values[TOP_MAXMEM] && (i == TOP_MAXMEM || i == TOP_MAXMEM_PERCENT))
			fprintf(out, " %*s", columns[i].width,
				i == TOP_MAXMEM ? "no limit" : "n/a");
		else
			fprintf(out, " %*.*f", columns[i].width, columns[i].decimals,
				row->values[i]);
	}
	putc('\n', out);
}

void top_print(const struct top_table *table, FILE *out)
{
	fprintf(out, "%*s", table->name_width, columns[TOP_NAME].heading);
	for (int i = TOP_STATE; i < TOP_COLUMNS; i++)
		fprintf(out, " %*s", columns[i].width, columns[i].heading);
	putc('\n', out);
	for (size_t i = 0; i < table->count; i++)
		print_row(table, &table->rows[i], out);
}

void top_print_json(const struct top_table *table)
{
	struct json_object *array = new_array();

	for (const struct top_row *row = table->rows; row < table->rows + table->count; row++) {
		struct json_object *object = guest_json(row->guest);

		for (int column = 0; column < TOP_COLUMNS; column++)
			if (columns[column].key)
				put_number(object, columns[column].key,
					   counter_of(table, row, column));
		append(array, object);
	}
	print_json_line(array);
}
