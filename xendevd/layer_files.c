// SPDX-License-Identifier: BSD-2-Clause
#include <inttypes.h>

#include "disk.h"
#include "noxs_agent.h"
#include "state/container_config.h"

struct short_text layer_file(struct layer_place place, const char *part)
{
	return layer_folder_file(place.token, place.disk, part);
}

/* Until its first restart, a container writes to its base's layer. */
struct layer_place layer_written_by(const char *token)
{
	struct layer_place place = { token, vdev_number(KEPT_LAYER) };

	if (access(layer_file(place, LAYER_THIN).text, F_OK))
		place.disk = vdev_number(NOXS_CONTAINER_LAYER);
	return place;
}

int layer_note_thin(struct layer_place place, const struct thin *thin)
{
	const struct short_text line =
		short_text("%u %" PRIu64 " %d\n", thin->id, thin->size, !!thin->base);
	cleanup_close int fd = open(layer_file(place, LAYER_THIN).text,
				    O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	return fd < 0 ? -1 : write_fully(fd, line.text, strlen(line.text));
}

bool layer_read_thin(struct layer_place place, struct thin *thin, bool *has_base)
{
	char line[64], *rest;

	if (!read_line(line, sizeof(line), "%s", layer_file(place, LAYER_THIN).text))
		return false;
	thin->id = strtoul(line, &rest, 10);
	thin->size = strtoull(rest, &rest, 10);
	*has_base = !strcmp(rest, " 1");
	return thin->size;
}

/* One whose files have no names cannot give them any. */
int layer_share_files(struct layer_place to, const struct thin *origin)
{
	static const char *const parts[] = { LAYER_TABLE, LAYER_DATA, LAYER_BASE };
	const char *token = origin->name + strlen(origin->name) - (UUID_SIZE - 1);
	const struct layer_place from = to.disk == (uint32_t)vdev_number(KEPT_LAYER) ?
						layer_written_by(token) :
						(struct layer_place){ token, to.disk };

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (link(layer_file(from, parts[i]).text, layer_file(to, parts[i]).text) &&
		    errno != ENOENT)
			return -1;
	return 0;
}
