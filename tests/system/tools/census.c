// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: census HOLDING        print one count
 *        census note >FILE     note all counts
 *        census await <FILE    wait until the host is back at them
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../trial/holdings.h"

int main(int argc, char **argv)
{
	const char *what = argc == 2 ? argv[1] : "";
	struct holdings baseline;

	if (!strcmp(what, "note")) {
		baseline = holdings_count();
		return fwrite(&baseline, sizeof(baseline), 1, stdout) != 1;
	}
	if (!strcmp(what, "await") && fread(&baseline, sizeof(baseline), 1, stdin) == 1) {
		holdings_await(&baseline, "afterwards");
		return EXIT_SUCCESS;
	}
	for (enum holding holding = 0; holding < HOLDINGS; holding++)
		if (!strcmp(what, holding_names[holding]))
			return printf("%ld\n", holding_count(holding)) < 0;
	errx(2, "bad arguments");
}
