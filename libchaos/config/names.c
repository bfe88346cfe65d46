// SPDX-License-Identifier: BSD-2-Clause
/* What a guest and a baked image may be called. */
#include "base/text.h"
#include "config/resolve.h"

int config_check_name(const char *name, struct chaos_error *error)
{
	size_t length = strlen(name);

	if (!length)
		return error_invalid(error, "the name is empty");
	if (length > CONFIG_NAME_MAX)
		return error_invalid(error, "the name has %zu bytes, and the limit is %d", length,
				     CONFIG_NAME_MAX);
	if (!text_is_printable(name))
		return error_invalid(error, "name \"%s\" must be printable UTF-8", name);
	if (strchr(name, '/'))
		return error_invalid(error, "name \"%s\" must not contain \"/\"", name);
	if (words_contain(". .. Domain-0", name))
		return error_invalid(error, "name \"%s\" is reserved", name);
	if (strspn(name, "0123456789") == length)
		return error_invalid(error, "name \"%s\" would be taken for an id: add a letter",
				     name);
	return 0;
}

int config_check_baked(const char *name, struct chaos_error *error)
{
	size_t length = strlen(name);

	if (!length || length > CONFIG_BAKED_MAX)
		return error_invalid(error, "a baked image's name has 1 to %d bytes, not %zu",
				     CONFIG_BAKED_MAX, length);
	if (!text_is_printable(name) || strchr(name, '/') || *name == '.')
		return error_invalid(
			error,
			"baked image name \"%s\" must be printable UTF-8, with no \"/\" and no \".\" at its start",
			name);
	return 0;
}

int config_check_tenant(const char *name, struct chaos_error *error)
{
	if (strlen(name) <= CONFIG_TENANT_MAX && text_is_printable(name) && !strchr(name, '/'))
		return 0;
	return error_invalid(
		error,
		"tenant must be up to %d bytes of printable UTF-8 without \"/\", not \"%.100s\"",
		CONFIG_TENANT_MAX, name);
}

/* It is also a label in DNS. */
int config_check_network(const char *name, struct chaos_error *error)
{
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");

	if (length && length <= CONFIG_NETWORK_MAX && !name[length] && *name != '-' &&
	    name[length - 1] != '-')
		return 0;
	return error_invalid(
		error,
		"a network's name is 1 to %d lower-case letters and digits, which \"-\" may join, not \"%.64s\"",
		CONFIG_NETWORK_MAX, name);
}

int config_check_cpupool(const char *name, struct chaos_error *error)
{
	if (strlen(name) <= CONFIG_CPUPOOL_MAX && text_is_printable(name))
		return 0;
	return error_invalid(error,
			     "pool must be up to %d bytes of printable UTF-8, not \"%.100s\"",
			     CONFIG_CPUPOOL_MAX, name);
}
