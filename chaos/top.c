// SPDX-License-Identifier: BSD-2-Clause
/* chaos top: on a whole screen, or one table after another. */
#include <poll.h>
#include <sys/ioctl.h>

#include "top_table.h"

#define DELAY_MS 3000
/* The second screen, with no cursor, and with long lines cut off. */
#define ENTER_SCREEN "\33[?1049h\33[?25l\33[?7l"
#define LEAVE_SCREEN "\33[m\33[?7h\33[?25h\33[?1049l"
#define SUMMARY_LINES 2

struct top {
	struct top_table table;
	enum top_column sort;
	int delay_ms;
	uint32_t iterations; /* or 0 */
	bool is_interactive, dom0_first, json;
};

static void print_summary(const struct top *top)
{
	const struct chaos_info *info = top->table.info;

	printf("\33[HXen %s   Domains: %zu   CPUs: %s   Memory: %s MiB, %s free\33[K\r\n",
	       chaos_info_text(info, "xen_version"), top->table.count,
	       chaos_info_text(info, "nr_cpus"), chaos_info_text(info, "total_memory"),
	       chaos_info_text(info, "free_memory"));
	printf("Sorted by %s. Keys: s sorts by the next column, q quits\33[K",
	       top_heading(top->sort));
}

static void draw_screen(const struct top *top)
{
	struct winsize window = { 0 };
	cleanup_free char *text = NULL;
	char *rest;
	size_t size;
	FILE *out = need_memory(open_memstream(&text, &size));

	top_print(&top->table, out);
	fclose(out);
	rest = need_memory(text);
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) || !window.ws_row || !window.ws_col)
		window = (struct winsize){ .ws_row = 24, .ws_col = 80 };
	print_summary(top);
	/* The headings are in reverse video. */
	for (int row = SUMMARY_LINES; row < window.ws_row && rest && *rest; row++)
		printf("\r\n\33[J%s%.*s\33[m", row == SUMMARY_LINES ? "\33[7m" : "", window.ws_col,
		       strsep(&rest, "\n"));
}

static bool show(struct top *top)
{
	top_sort(&top->table, top->sort, top->dom0_first);
	if (top->is_interactive)
		draw_screen(top);
	else if (top->json)
		top_print_json(&top->table);
	else
		top_print(&top->table, stdout);
	return !fflush(stdout);
}

/* Returns false to quit, as Ctrl-C and Ctrl-D also do. */
static bool obey_key(struct top *top)
{
	char key;

	if (read(STDIN_FILENO, &key, 1) != 1 || (key && strchr("qQ\3\4", key)))
		return false;
	if (key == 's' || key == 'S')
		top->sort = (top->sort + 1) % TOP_COLUMNS;
	return show(top);
}

static bool await_next_sample(struct top *top)
{
	struct pollfd keys = { top->is_interactive ? STDIN_FILENO : -1, POLLIN, 0 };
	int64_t left, deadline = top->table.taken_ms + top->delay_ms;

	do {
		left = deadline - now_ms();
		if (poll(&keys, 1, left > 0 ? (int)left : 0) > 0 && !obey_key(top))
			return false;
	} while (left > 0);
	return true;
}

static int watch(struct top *top, struct chaos_host *host)
{
	struct chaos_error error;
	int result;

	if (top->is_interactive) {
		terminal_enter();
		terminal_on_leave(LEAVE_SCREEN);
		fputs(ENTER_SCREEN, stdout);
	}
	for (uint64_t sample = 1;; sample++) {
		result = top_sample(&top->table, host, &error);
		if (result || !show(top) || sample == top->iterations || !await_next_sample(top))
			break;
	}
	fflush(stdout);
	terminal_leave();
	top_release(&top->table);
	return result ? fail(&error) : EXIT_SUCCESS;
}

static int run_top(const struct command *command)
{
	struct top top = { .delay_ms = DELAY_MS };
	const char *delay = option_value(command, "--delay");
	const char *iterations = option_value(command, "--iterations");

	if (delay && !read_seconds(delay, &top.delay_ms))
		return fail_usage("--delay takes seconds, from 0 to %d, not \"%.40s\"", SECONDS_MAX,
				  delay);
	if (iterations && (!read_number(iterations, &top.iterations) || !top.iterations))
		return fail_usage("--iterations takes a whole number above 0, not \"%.40s\"",
				  iterations);
	top.json = given(command, "--json");
	top.dom0_first = given(command, "--dom0-first");
	top.is_interactive = !given(command, "--batch") && !top.json && isatty(STDIN_FILENO) &&
			     isatty(STDOUT_FILENO) && !terminal_is_taken();
	top.sort = top.is_interactive ? TOP_CPU_PERCENT : TOP_NAME;
	return watch(&top, need_host());
}

const struct verb verb_top = {
	.name = "top",
	.usage = "",
	.purpose = "Watch the guests' use of CPUs, memory, vifs and disks",
	.run = run_top,
	OPTIONS(OPTION("-b", "--batch", NULL, "Print one table after another, and read no keys"),
		OPTION("-d", "--delay", "SECONDS", "The time between samples; 3 by default"),
		OPTION("-i", "--iterations", "COUNT", "Stop after so many samples"),
		OPTION("-z", "--dom0-first", NULL, "Keep Domain-0 at the top"),
		OPTION(NULL, "--json", NULL, "Print each sample as one line of JSON"),
		IGNORED("-f", "--full-name"),
		REFUSED("-n", "--networks", NULL, "the columns sum a guest's vifs"),
		REFUSED("-x", "--vbds", NULL, "the columns sum a guest's disks"),
		REFUSED("-v", "--vcpus", NULL, "use \"chaos vcpu-list\""),
		REFUSED("-r", "--repeat-header", NULL, "each sample has one heading")),
};
