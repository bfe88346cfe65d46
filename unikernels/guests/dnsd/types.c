// SPDX-License-Identifier: BSD-2-Clause
#include "types.h"

static const struct type types[] = {
	{ "A", TYPE_A, { FIELD_IPV4 } },
	{ "AAAA", TYPE_AAAA, { FIELD_IPV6 } },
	{ "NS", TYPE_NS, { FIELD_NAME } },
	{ "CNAME", TYPE_CNAME, { FIELD_NAME } },
	{ "SOA",
	  TYPE_SOA,
	  { FIELD_NAME, FIELD_NAME, FIELD_U32, FIELD_TIME, FIELD_TIME, FIELD_TIME, FIELD_TIME } },
	{ "PTR", 12, { FIELD_NAME } },
	{ "HINFO", 13, { FIELD_STRING, FIELD_STRING } },
	{ "MX", TYPE_MX, { FIELD_U16, FIELD_NAME } },
	{ "TXT", 16, { FIELD_STRINGS } },
	{ "SRV", TYPE_SRV, { FIELD_U16, FIELD_U16, FIELD_U16, FIELD_PLAIN_NAME } },
	{ "NAPTR",
	  35,
	  { FIELD_U16, FIELD_U16, FIELD_STRING, FIELD_STRING, FIELD_STRING, FIELD_PLAIN_NAME } },
	{ "DS", TYPE_DS, { FIELD_U16, FIELD_U8, FIELD_U8, FIELD_HEX } },
	{ "SSHFP", 44, { FIELD_U8, FIELD_U8, FIELD_HEX } },
	{ "TLSA", 52, { FIELD_U8, FIELD_U8, FIELD_U8, FIELD_HEX } },
	{ "SPF", 99, { FIELD_STRINGS } },
	{ "CAA", 257, { FIELD_U8, FIELD_STRING, FIELD_BARE_STRING } },
};

const struct type *type_named(struct span name)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (span_is_any_case(name, types[i].name))
			return &types[i];
	return NULL;
}

const struct type *type_numbered(uint16_t number)
{
	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (types[i].number == number)
			return &types[i];
	return NULL;
}
