/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files of chaos-oci share. A failure ends the program, and its caller clears up. */
#ifndef OCI_OCI_H
#define OCI_OCI_H

#include <archive.h>
#include <archive_entry.h>
#include <json-c/json.h>
#include <limits.h>
#include <openssl/evp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"
#include "format/image.h"

#define BYTES_MAX (MIB * 1024 * 128)
#define FILES_MAX 1000000
#define LAYERS_MAX 256
#define JSON_MAX (4 * MIB)
#define PATH_BYTES_MAX 4000
#define DEPTH_MAX 128
#define LINKS_MAX 40
#define CHUNK_SIZE (256 * 1024UL)

/* report.c */
/* To libchaos on standard output. Without this call, only a failure is printed. */
void report_start(void);
/* Begin a stage of so many bytes, or of 0 if that is not known. */
void report_stage(uint64_t total);
void report_progress(uint64_t done);
/* It returns only if the image is needed. */
void report_found(const char *id);
void report_done(const char *id);

__attribute__((noreturn, format(printf, 2, 3))) void die(enum chaos_error_code code,
							 const char *format, ...);
__attribute__((noreturn, format(printf, 1, 2))) void die_errno(const char *format, ...);
#define refuse(...) die(CHAOS_ERROR_INVALID, __VA_ARGS__)

/* room.c: what an image may take of the host. */
extern uint64_t bytes_max;

void *need(void *allocated);
/* Zeroed memory that is never freed, and that counts against a limit. */
void *keep(size_t size);
char *keep_text(const char *text, size_t length);
void keep_item(struct vector *vector, const void *item, size_t size);
/* A file without a name, in the current directory. */
FILE *scratch_open(void);
FILE *file_create(const char *name);
void file_write(FILE *file, const void *data, size_t size);
void file_flush(FILE *file);

/* digest.c */
#define DIGEST_SIZE (sizeof("sha512:") + 128)

struct digest {
	char text[DIGEST_SIZE]; /* "ALGORITHM:HEX" */
};

/* Refuse what is no such text. Returns its hex digits. */
const char *digest_check(const char *text);
/* With the algorithm of `like`. Finishing frees it. */
EVP_MD_CTX *digest_start(const char *like);
struct digest digest_finish(EVP_MD_CTX *context);
struct digest digest_of(const char *like, const void *data, size_t size);

/* json.c. A field that is absent or null is empty, and one of another type is refused. */
struct json_object *json_parse(const char *text, size_t size, const char *name);
struct json_object *field(struct json_object *parent, const char *key, enum json_type type);
const char *field_text(struct json_object *parent, const char *key);
size_t field_count(struct json_object *parent, const char *key);
struct json_object *field_item(struct json_object *parent, const char *key, size_t index);
const char *field_word(struct json_object *parent, const char *key, size_t index);

/* path.c */
/* Relative, and without "." or "..". Returns false if it leads above its start. */
bool path_clean(const char *path, char clean[PATH_MAX]);

/* source.c: the files of an archive or a directory. */
struct blob {
	int fd;
	uint64_t offset, size;
};

/* With gzip, zstd, xz and bzip2. */
struct archive *unpacker_new(void);
/* As archive_read_next_header(), but a name may be any bytes. */
int unpacker_next(struct archive *archive, struct archive_entry **entry);

void source_open(int fd);
bool source_has(const char *name);
/* The caller closes its descriptor. */
struct blob source_blob(const char *name);
void source_close(void);

/* manifest.c: finding the image in a source. */
struct part {
	const char *name;
	const char *digest; /* of its bytes as they are stored, or NULL */
	const char *plain_digest; /* of a layer's tar archive */
};

struct image {
	char id[IMAGE_ID_SIZE];
	struct json_object *config;
	struct part layers[LAYERS_MAX];
	size_t layer_count;
};

/* Reads the document with this digest, and checks it. */
typedef struct json_object *manifest_fetch(const char *digest);

/* The one manifest for linux/amd64, in or below `top`. `digest` is top's, and becomes its own. */
struct json_object *manifest_choose(struct json_object *top, const char **digest,
				    manifest_fetch *fetch);
/* These two write IMAGE_CONFIG. The first is for what skopeo has downloaded. */
void manifest_read_download(struct image *image, struct json_object *manifest);
void manifest_read_source(struct image *image);

/* settings.c */
void settings_write(struct json_object *config, bool with_ports);

/* tree.c: the image's files, in memory. No path or link in here can reach the host's own. */
struct xattr {
	struct xattr *next;
	const char *name, *value;
	size_t size;
};

struct inode {
	mode_t mode;
	uid_t uid;
	gid_t gid;
	dev_t device;
	struct timespec mtime;
	uint64_t offset, size; /* of a regular file's content, in the spool */
	const char *target; /* of a symbolic link */
	struct xattr *xattrs;
	size_t layer; /* from 1, or 0 for a directory that no layer lists */
	const struct node *written_as; /* once it is in the tar archive */
};

/* Two nodes with one inode are hard links. */
struct node {
	const char *name;
	struct node *parent; /* NULL for the root */
	struct inode *inode;
	void *children; /* for tsearch() */
};

/* These take clean paths. Links above the last part are followed, and with `follow` that too. */
struct node *tree_get(const char *path, bool follow);
/* Replace what is there. A directory that replaces a directory keeps its content. */
void tree_put(const char *path, struct inode *inode);
void tree_remove(const char *path);
/* Add a pointer to each node, each directory before its content. */
void tree_list(struct vector *nodes);
/* Returns a place in `buffer`. */
const char *tree_path(const struct node *node, char buffer[PATH_MAX]);

/* layer_stream.c: a layer as a tar archive, checked by its digests. */
struct layer_stream;

struct layer_stream *stream_open(const struct part *layer, size_t number, uint64_t done);
/* NULL after the last. */
struct archive_entry *stream_next(struct layer_stream *stream);
/* Copy the entry's content. Returns its size. */
uint64_t stream_copy(struct layer_stream *stream, FILE *to);
/* Check the digests. Returns `done` and the layer's stored size. */
uint64_t stream_close(struct layer_stream *stream);

/* directory.c */
/* Build the tree from a directory's files, and write IMAGE_CONFIG. Returns the spool. */
FILE *directory_read(struct image *image, int folder);

/* layer.c */
/* Unless it is of a kind that no image keeps. `path` is for messages. */
void inode_add_xattr(struct inode *inode, const char *path, const char *name, const void *value,
		     size_t size);
/* Build the tree. Returns the spool, which has the content of all files. */
FILE *layers_apply(const struct image *image);

/* tar.c */
/* Write the tree as a pax archive, and use up the spool. Returns -1 with errno if `out` fails. */
int tar_write(FILE *spool, FILE *out);

/* tool.c */
struct tool {
	pid_t process;
	int complaints; /* what it has written to standard error */
};

/* Refuse to go on without it. */
void tool_need(const char *program, const char *package);
/* -1 stands for /dev/null. It ends when this program does. */
struct tool tool_start(const char *const *arguments, int input, int output);
/* Whether it has ended within this time. */
bool tool_has_ended(const struct tool *tool, int timeout_ms);
/* Wait for it. Returns NULL, or the last line of its complaints if it failed. */
const char *tool_finish(struct tool *tool);

/* erofs.c */
#define MKFS "mkfs.erofs"
void erofs_write(FILE *spool, const char *id);

/* credentials.c */
/* A file for skopeo with what the user behind sudo has for this registry, or NULL. */
const char *credentials_of_sudo_user(const char *registry);

/* registry.c */
/* Download an image by its name in full, and open that as the source. */
void registry_pull(struct image *image, const char *reference);
void registry_clear(void);

#endif
