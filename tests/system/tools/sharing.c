// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: sharing ask GUEST LINE...    have the scribbler obey these, and print its check after that
 *        sharing write GUEST GRANT    as a back end: pin its grant read-only, and then write to it
 *        sharing templates            print the ids of the domains that have never run
 *        sharing destroy DOMID        behind the back of chaos
 *        sharing claimed              print how many pages Xen has set aside
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xenctrl.h>
#include <xengnttab.h>

#include "chaos.h"

#define PATIENCE_S 120

static struct chaos_host *host;
static struct chaos_error error;

static struct chaos_guest *find(const char *name)
{
	struct chaos_guest *guest = chaos_guest_find(host, name, &error);

	if (!guest)
		errx(EXIT_FAILURE, "%s", error.message);
	return guest;
}

static void type_line(const struct chaos_guest *guest, const char *line)
{
	if (chaos_guest_type(guest, line, strlen(line), &error) != (ssize_t)strlen(line) ||
	    chaos_guest_type(guest, "\n", 1, &error) != 1)
		errx(EXIT_FAILURE, "cannot type: %s", error.message);
}

static int ask(const char *name, char **lines)
{
	struct chaos_log *log = chaos_log_open(host, name, CHAOS_LOG_FOLLOW, &error);
	const struct chaos_guest *guest = find(name);
	char check[32], line[256];
	size_t length = 0;

	if (!log)
		errx(EXIT_FAILURE, "%s", error.message);
	alarm(PATIENCE_S);
	while (*lines)
		type_line(guest, *lines++);
	snprintf(check, sizeof(check), "check %d", getpid());
	type_line(guest, check);
	while (chaos_log_read(log, line + length, 1, &error) > 0) {
		if (line[length] != '\n' && line[length] != '\r') {
			length += length < sizeof(line) - 1;
			continue;
		}
		line[length] = '\0';
		if (!strncmp(line, check, strlen(check)) && line[strlen(check)] == ':')
			return puts(line + strlen(check) + 2) < 0;
		length = 0;
	}
	errx(EXIT_FAILURE, "%s has ended", name);
}

static int write_by_grant(const char *name, uint32_t ref)
{
	xengnttab_handle *grants = xengnttab_open(NULL, 0);
	uint32_t id = chaos_guest_id(find(name));
	const char *pinned = grants ? xengnttab_map_grant_ref(grants, id, ref, PROT_READ) : NULL;
	char *page =
		pinned ? xengnttab_map_grant_ref(grants, id, ref, PROT_READ | PROT_WRITE) : NULL;

	if (!page)
		err(EXIT_FAILURE, "cannot map the grant");
	memset(page, 1, XC_PAGE_SIZE);
	return *pinned != 1;
}

static int print_templates(xc_interface *xen)
{
	xc_domaininfo_t info = { 0 };

	while (xc_domain_getinfolist(xen, info.domain + 1, 1, &info) == 1)
		if (!info.cpu_time && !info.outstanding_pages)
			printf("%u\n", info.domain);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	xc_interface *xen = xc_interface_open(NULL, NULL, 0);
	xc_physinfo_t physical = { 0 };

	host = chaos_host_open(&error);
	if (!host || !xen)
		errx(2, "no Xen");
	if (argc >= 3 && !strcmp(argv[1], "ask"))
		return ask(argv[2], argv + 3);
	if (argc == 4 && !strcmp(argv[1], "write"))
		return write_by_grant(argv[2], strtoul(argv[3], NULL, 10));
	if (argc == 3 && !strcmp(argv[1], "destroy"))
		return !!xc_domain_destroy(xen, strtoul(argv[2], NULL, 10));
	if (argc == 2 && !strcmp(argv[1], "templates"))
		return print_templates(xen);
	if (argc == 2 && !strcmp(argv[1], "claimed") && !xc_physinfo(xen, &physical))
		return printf("%lu\n", physical.outstanding_pages) < 0;
	errx(2, "bad arguments");
}
