// SPDX-License-Identifier: BSD-2-Clause
/* A word that is not exactly one of chaos's verbs. */
#include <ctype.h>
#include <sys/param.h>

#include "cli.h"

#define WORD_MAX 32

/* The verbs of xl that chaos lacks. Those with no advice concern the host, and are handed to xl. */
static const struct lack {
	const char *advice;
	const char *verbs[16];
} lacks[] = {

	{ "use \"chaos block-detach\" and \"chaos block-attach\"", { "cd-insert", "cd-eject" } },
	{ "use \"chaos pause\" and \"chaos unpause\", or \"chaos save\" and \"chaos restore\"",
	  { "suspend", "resume" } },
	{ "use \"chaos shutdown\" or \"chaos reboot\"", { "button-press", "trigger" } },
	{ "use \"chaos console\"", { "vncviewer" } },
	{ "xendevd plugs devices in", { "devd" } },
	{ "use \"chaos save -c\" for checkpoints, or run the guest with xl", { "remus" } },
	{ "guests get no host hardware, so run this one with xl",
	  { "pci-attach", "pci-detach", "pci-list", "usbctrl-attach", "usbctrl-detach",
	    "usbdev-attach", "usbdev-detach", "usb-list", "dt-overlay" } },
	{ "vifs and disks are the only devices, so run this guest with xl",
	  { "channel-list", "vtpm-attach", "vtpm-detach", "vtpm-list", "vkb-attach", "vkb-detach",
	    "vkb-list", "vdispl-attach", "vdispl-detach", "vdispl-list", "vsnd-attach",
	    "vsnd-detach", "vsnd-list", "qemu-monitor-command" } },
	{ NULL,
	  { "sched-rtds", "cpupool-create", "cpupool-list", "cpupool-destroy", "cpupool-rename",
	    "cpupool-cpu-add", "cpupool-cpu-remove", "cpupool-migrate", "cpupool-numa-split" } },
	{ NULL,
	  { "psr-hwinfo", "psr-cmt-attach", "psr-cmt-detach", "psr-cmt-show", "psr-cat-set",
	    "psr-cat-show", "psr-mba-set", "psr-mba-show" } },
	{ NULL,
	  { "dmesg", "debug-keys", "set-parameters", "getenforce", "setenforce", "loadpolicy",
	    "claims", "sharing", "vm-list", "pci-assignable-add", "pci-assignable-remove",
	    "pci-assignable-list" } },
};

/* The verbs of Docker that have another name here. */
static const struct {
	const char *verb, *ours;
} dockers[] = {
	{ "ps", "list" },	    { "stop", "shutdown" },
	{ "kill", "destroy" },	    { "rm", "destroy" },
	{ "images", "image list" }, { "pull", "image pull" },
	{ "rmi", "image remove" },  { "load", "image import" },
	{ "attach", "console" },    { "inspect", "list --long" },
};

static bool starts_with(const char *name, const char *word)
{
	return !strncmp(name, word, strlen(word));
}

/* How many of those start with the word. `row` and `name` get the last, or the word's own. */
static int find_lacks(const char *word, const struct lack **row, const char **name)
{
	int count = 0;

	for (const struct lack *lack = lacks; lack < lacks + COUNT_OF(lacks); lack++) {
		for (const char *const *verb = lack->verbs; *verb; verb++) {
			if (!starts_with(*verb, word))
				continue;
			*row = lack;
			*name = *verb;
			if (!strcmp(*verb, word))
				return 1;
			count++;
		}
	}
	return count;
}

/* The same for chaos's own. */
static int find_verbs(const char *word, const struct verb **found)
{
	int count = 0;

	for (const struct verb *const *verb = verbs; *verb; verb++) {
		if (!(*verb)->is_never_short && starts_with((*verb)->name, word)) {
			*found = *verb;
			count++;
		}
	}
	return count;
}

const struct verb *unknown_expand(const char *word)
{
	const struct verb *found;
	const struct lack *lack;
	const char *name;

	/* It was unique before there was "image". */
	if (!strcmp(word, "i"))
		word = "info";
	if (find_verbs(word, &found) != 1 || find_lacks(word, &lack, &name))
		return NULL;
	return strchr(found->name, ' ') ? NULL : found;
}

/* How many characters to add, drop, change or swap. Both lengths are at most WORD_MAX. */
static int distance(const char *typo, size_t rows, const char *name, size_t columns)
{
	int cost[WORD_MAX + 1][WORD_MAX + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			int *best = &cost[i][j];

			*best = (int)(i + j);
			if (!i || !j)
				continue;
			*best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			*best = MIN(*best,
				    cost[i - 1][j - 1] +
					    (tolower((unsigned char)typo[i - 1]) != name[j - 1]));
			if (i > 1 && j > 1 && typo[i - 1] == name[j - 2] &&
			    typo[i - 2] == name[j - 1])
				*best = MIN(*best, cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

static int refuse_typo(const char *word)
{
	size_t length = strlen(word);
	int best = length < 5 ? 2 : 3;
	const char *closest = NULL;

	for (const struct verb *const *verb = verbs; *verb && length <= WORD_MAX; verb++) {
		const char *name = (*verb)->name;
		int cost = distance(word, length, name, MIN(strcspn(name, " "), WORD_MAX));

		if (cost < best) {
			best = cost;
			closest = name;
		}
	}
	if (!closest)
		return fail_with("unknown verb \"%.40s\" (see \"chaos help\")", word);
	return fail_with("unknown verb \"%.40s\" (did you mean \"%.*s\"?)", word,
			 (int)strcspn(closest, " "), closest);
}

int unknown_run(const char *const *words)
{
	const struct verb *verb;
	const struct lack *lack;
	const char *name;

	for (size_t i = 0; i < COUNT_OF(dockers); i++)
		if (!strcmp(words[0], dockers[i].verb))
			return fail_with("Docker's %s is \"chaos %s\" here", words[0],
					 dockers[i].ours);
	if (find_lacks(words[0], &lack, &name) != 1 ||
	    (strcmp(name, words[0]) != 0 && find_verbs(words[0], &verb)))
		return refuse_typo(words[0]);
	if (!lack->advice || xl_may_take(words + 1))
		return xl_hand_over();
	return fail_with("xl's %s is not supported: %s", name, lack->advice);
}
