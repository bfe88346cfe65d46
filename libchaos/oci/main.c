// SPDX-License-Identifier: BSD-2-Clause
/*
 * chaos-oci checks a container image, and merges its layers. It never unpacks a file onto the host.
 *
 *   chaos-oci import, chaos-oci pull REFERENCE
 *	For libchaos: make a stored image's files in the current directory. An import reads an
 *	archive or a directory from standard input.
 *   chaos-oci files
 *	The same from the files of the directory that is standard input.
 *   chaos-oci flatten SOURCE DIRECTORY MIB
 *	For tinyx: put the settings in the directory, and write the files to standard output as
 *	one tar archive. The layers may unpack to so many MiB.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>

#include "oci.h"

static struct image image;

static void store(const char *reference)
{
	FILE *spool;

	report_start();
	tool_need(MKFS, "erofs-utils");
	if (reference) {
		registry_pull(&image, reference);
	} else {
		source_open(STDIN_FILENO);
		manifest_read_source(&image);
	}
	settings_write(image.config, false);
	spool = layers_apply(&image);
	source_close();
	if (reference)
		registry_clear();
	erofs_write(spool, image.id);
	report_done(image.id);
}

static void store_files(void)
{
	FILE *spool;

	report_start();
	tool_need(MKFS, "erofs-utils");
	spool = directory_read(&image, STDIN_FILENO);
	settings_write(image.config, false);
	erofs_write(spool, image.id);
	report_done(image.id);
}

static void flatten(const char *source, const char *directory)
{
	int fd = open(source, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || chdir(directory))
		die_errno("cannot open it");
	source_open(fd);
	manifest_read_source(&image);
	settings_write(image.config, true);
	if (tar_write(layers_apply(&image), stdout))
		die_errno("cannot write the output");
}

int main(int argc, char **argv)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	umask(077);
	if (argc == 2 && !strcmp(argv[1], "import")) {
		store(NULL);
	} else if (argc == 2 && !strcmp(argv[1], "files")) {
		store_files();
	} else if (argc == 3 && !strcmp(argv[1], "pull")) {
		store(argv[2]);
	} else if (argc == 5 && !strcmp(argv[1], "flatten")) {
		bytes_max = strtoull(argv[4], NULL, 10) * MIB;
		flatten(argv[2], argv[3]);
	} else {
		fputs("chaos-oci is run by \"chaos image\" and by tinyx\n", stderr);
		return 2;
	}
	return EXIT_SUCCESS;
}
