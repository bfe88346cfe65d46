// SPDX-License-Identifier: BSD-2-Clause
/*
 * It takes the place of chaos-pod, as one that a container has taken over. It agrees to each of the
 * shim's calls until the last one, and then does what its host name says.
 */
#include <err.h>
#include <fcntl.h>
#include <json-c/json.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CHUNK 16000

enum kind {
	PART = 1,
	MESSAGE,
	DATA,
	CREDIT,
	STOP,
	NO_KIND
};

struct frame {
	uint32_t kind, channel, value, size;
	char bytes[CHUNK + 1];
};

#define HEADER_SIZE offsetof(struct frame, bytes)

static FILE *in, *out;
static char deed[32], filling[CHUNK + 1];

static void send_frame(enum kind kind, uint32_t channel, const char *text)
{
	const uint32_t header[] = { kind, channel, 0, strlen(text) };

	fwrite(header, sizeof(header), 1, out);
	fputs(text, out);
	fflush(out);
}

static void reply(int call, const char *members)
{
	char text[256];

	snprintf(text, sizeof(text), "{\"call\":%d%s}", call, members);
	send_frame(MESSAGE, 0, text);
}

static void answer_wait(int call, uint32_t output)
{
	if (!strcmp(deed, "no-frame"))
		send_frame(NO_KIND, 0, "");
	if (!strcmp(deed, "no-json"))
		send_frame(MESSAGE, 0, "{{");
	if (!strcmp(deed, "wrong-status"))
		reply(call, ",\"status\":65543,\"report\":[]");
	while (!strcmp(deed, "long-reply"))
		send_frame(PART, 0, filling);
	while (!strcmp(deed, "no-credit"))
		send_frame(DATA, output, filling);
}

static int number_at(struct json_object *request, const char *key)
{
	return json_object_get_int(json_object_object_get(request, key));
}

static void answer(struct json_object *request)
{
	const char *verb = json_object_get_string(json_object_object_get(request, "do"));
	const char *name = json_object_get_string(json_object_object_get(request, "hostname"));
	const int call = number_at(request, "call");

	if (name)
		snprintf(deed, sizeof(deed), "%s", name);
	if (!strcmp(verb, "wait"))
		answer_wait(call, 3 * number_at(request, "number") + 1);
	else if (!strcmp(verb, "start") && !strcmp(deed, "bad-text"))
		reply(call, ",\"error\":\"a\\u001b[2Jb\xff"
			    "c%n\\nd\"");
	else
		reply(call, "");
}

int main(int argc, char **argv)
{
	int conduit = open("/dev/conduit", O_RDWR);
	static struct frame frame;

	if (argc != 2 || conduit < 0 || dprintf(conduit, "accept %s", argv[1]) < 0)
		err(1, "cannot wait for the shim");
	in = fdopen(conduit, "r");
	out = fdopen(conduit, "w");
	if (!in || !out)
		err(1, "cannot use the conduit");
	memset(filling, ' ', CHUNK);
	while (fread(&frame, HEADER_SIZE, 1, in) && frame.size <= CHUNK) {
		frame.bytes[fread(frame.bytes, 1, frame.size, in)] = '\0';
		if (frame.kind == MESSAGE)
			answer(json_tokener_parse(frame.bytes));
	}
	return 0;
}
