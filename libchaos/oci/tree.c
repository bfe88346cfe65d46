// SPDX-License-Identifier: BSD-2-Clause
#include <search.h>

#include "oci.h"

static struct inode implied = { .mode = S_IFDIR | 0755 };
static struct node root = { .name = "", .inode = &implied };

/* A path without links. Its last steps need not exist. */
struct place {
	const char *path; /* as it was given */
	int depth, links;
	struct step {
		char name[NAME_MAX + 1];
		struct node *node; /* or NULL */
	} steps[DEPTH_MAX + 1]; /* the first is the root */
};

static int by_name(const void *left, const void *right)
{
	const struct node *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static struct node *child_of(struct node *parent, const char *name)
{
	const struct node key = { .name = name };
	struct node **found = parent ? tfind(&key, &parent->children, by_name) : NULL;

	return found ? *found : NULL;
}

static const struct node *descend(struct place *place, const char *name, size_t length)
{
	struct step *step;

	if (place->depth == DEPTH_MAX)
		refuse("%.200s: more than %d folders deep", place->path, DEPTH_MAX);
	if (length > NAME_MAX)
		refuse("%.200s: the name is too long", place->path);
	step = &place->steps[++place->depth];
	*(char *)mempcpy(step->name, name, length) = '\0';
	step->node = child_of(step[-1].node, step->name);
	return step->node;
}

/* As a process would whose root is the image's. */
static void walk(struct place *place, const char *path, bool follow)
{
	if (*path == '/')
		place->depth = 0;
	for (size_t length; *path; path += length + (path[length] == '/')) {
		const struct node *node = NULL;

		length = strcspn(path, "/");
		if (length == 2 && !strncmp(path, "..", 2))
			place->depth -= place->depth > 0;
		else if (length > 1 || (length && *path != '.'))
			node = descend(place, path, length);
		if (!node || !S_ISLNK(node->inode->mode) || (!follow && !path[length]))
			continue;
		if (++place->links > LINKS_MAX)
			refuse("%.200s: too many levels of symbolic links", place->path);
		place->depth--;
		walk(place, node->inode->target, true);
	}
}

/* The place lasts until the next call. */
static struct place *resolve(const char *path, bool follow)
{
	static struct place place;

	place.path = path;
	place.depth = place.links = 0;
	place.steps[0].node = &root;
	walk(&place, path, follow);
	return &place;
}

struct node *tree_get(const char *path, bool follow)
{
	const struct place *place = resolve(path, follow);

	return place->steps[place->depth].node;
}

/* A new node is a directory until it is given an inode of its own. */
static struct node *add_child(struct node *parent, const char *name)
{
	struct node *node = keep(sizeof(*node));
	static int count;

	if (++count > FILES_MAX)
		refuse("the image has more than %d files", FILES_MAX);
	*node = (struct node){ keep_text(name, strlen(name)), parent, &implied, NULL };
	need(tsearch(node, &parent->children, by_name));
	return node;
}

void tree_put(const char *path, struct inode *inode)
{
	struct place *place = resolve(path, false);
	struct node *node = &root;
	size_t length = 0;

	/* As with Docker, no layer sets the root's owner or mode. */
	if (!place->depth && !S_ISDIR(inode->mode))
		refuse("the image's root must be a folder");
	if (!place->depth)
		return;
	for (const struct step *step = place->steps + 1; step <= place->steps + place->depth;
	     step++) {
		if (!S_ISDIR(node->inode->mode))
			refuse("%.200s: \"%s\" is not a folder", path, node->name);
		length += 1 + strlen(step->name);
		if (length > PATH_BYTES_MAX)
			refuse("%.200s: the name is too long", path);
		node = step->node ?: add_child(node, step->name);
	}
	if (!S_ISDIR(inode->mode))
		node->children = NULL;
	node->inode = inode;
}

void tree_remove(const char *path)
{
	struct node *node = tree_get(path, false);

	if (node && node->parent)
		tdelete(node, &node->parent->children, by_name);
}

static void list_child(const void *slot, VISIT visit, void *nodes)
{
	const struct node *node = *(const struct node *const *)slot;

	if (visit != postorder && visit != leaf)
		return;
	keep_item(nodes, &node, sizeof(void *));
	twalk_r(node->children, list_child, nodes);
}

void tree_list(struct vector *nodes)
{
	list_child(&(struct node *){ &root }, leaf, nodes);
}

const char *tree_path(const struct node *node, char buffer[PATH_MAX])
{
	char *start = buffer + PATH_MAX - 1;

	if (!node->parent)
		return ".";
	*start = '\0';
	for (; node->parent; node = node->parent) {
		size_t length = strlen(node->name);

		start -= length + 1;
		*start = '/';
		memcpy(start + 1, node->name, length);
	}
	return start + 1;
}
