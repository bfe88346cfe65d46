// SPDX-License-Identifier: BSD-2-Clause
#include "escape.h"

#include <stdbool.h>

static bool is_ascii_text(unsigned char byte)
{
	return (byte >= ' ' && byte < 0x7f) || byte == '\t' || byte == '\n';
}

/* How long the character is that this byte starts, or 0. */
static size_t sequence_length(unsigned char lead)
{
	return lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
}

/* The second byte rules out the C1 controls, overlong forms, surrogates and values too high. */
static bool continues(const struct escaper *escaper, unsigned char byte)
{
	unsigned char lead = escaper->count == 1 ? escaper->held[0] : 0;
	unsigned char least = lead == 0xc2 || lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
	unsigned char most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;

	return escaper->held[0] != '\r' && byte >= least && byte <= most;
}

void escape_finish(struct escaper *escaper, FILE *out)
{
	for (size_t i = 0; i < escaper->count; i++)
		fprintf(out, "\\x%02x", escaper->held[i]);
	escaper->count = 0;
}

static void escape_byte(struct escaper *escaper, FILE *out, unsigned char byte)
{
	if (escaper->count && continues(escaper, byte)) {
		escaper->held[escaper->count++] = byte;
		if (escaper->count == sequence_length(escaper->held[0])) {
			fwrite(escaper->held, 1, escaper->count, out);
			escaper->count = 0;
		}
		return;
	}
	if (escaper->count && escaper->held[0] == '\r' && byte == '\n')
		escaper->count = 0;
	escape_finish(escaper, out);

	if (is_ascii_text(byte)) {
		putc(byte, out);
		return;
	}
	escaper->held[escaper->count++] = byte;
	if (byte != '\r' && !sequence_length(byte))
		escape_finish(escaper, out);
}

void escape_write(struct escaper *escaper, FILE *out, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		escape_byte(escaper, out, ((const unsigned char *)bytes)[i]);
}

void escape_line(FILE *out, const char *text)
{
	struct escaper escaper = { 0 };

	for (; *text; text++) {
		if (*text == '\n') {
			escape_finish(&escaper, out);
			fputs("\\x0a", out);
		} else {
			escape_byte(&escaper, out, *text);
		}
	}
	escape_finish(&escaper, out);
}

void escape_json(FILE *out, const char *json)
{
	for (const unsigned char *at = (const unsigned char *)json; *at; at++) {
		if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
			fprintf(out, "\\u%04x", *++at);
		else if (*at == 0x7f)
			fputs("\\u007f", out);
		else
			putc(*at, out);
	}
}
