// SPDX-License-Identifier: BSD-2-Clause
/* A vif's network and allow, and ports. Wrong would be a rule that differs from what was written.
 */
#include "config_checks.h"

#include "config/reach.h"

static void test_a_port_is_on_loopback_unless_it_says_otherwise(void **state)
{
	cleanup_config struct chaos_config *config = config_parse(
		"vif = 'network=default'\n"
		"ports = [ ' 8080:80 ', '0.0.0.0:53:5353/UDP', '192.0.2.1:53:53/tcp' ]",
		"web.cfg", NULL, NULL);

	(void)state;
	assert_non_null(config);
	assert_string_equal(config->ports[0], "127.0.0.1:8080:80/tcp");
	assert_string_equal(config->ports[1], "0.0.0.0:53:5353/udp");
	assert_string_equal(config->ports[2], "192.0.2.1:53:53/tcp");
	check_round_trip(config);
}

static void test_bad_ports_are_refused(void **state)
{
	static const char *const ports[] = {
		"80",	       "0:80",	      "80:65536", "80:80/sctp",
		"[::1]:80:80", "host:80:80",  "80:80:",	  "10.0.0.0/8:80:80",
		":80:80",      "80-81:80-81", ""
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(ports); i++)
		INVALID(formatted("ports = [ '%s' ]", ports[i]), "must be [ADDRESS:]HOSTPORT");
	INVALID("ports = [ '80:80', '0.0.0.0:80:81' ]", "published twice");
}

static void test_each_word_of_allow_means_what_it_says(void **state)
{
	static const char *const wanted[] = { "10.0.0.0/8 0 tcp", "192.0.2.7/32 53 udp",
					      "2001:db8::7/128 0 tcp", "2001:db8::/32 443 tcp" };
	const char *words = "10.1.2.3/8  192.0.2.7:53/udp 2001:db8::7 [2001:db8::/32]:443";
	struct service_address to;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(wanted); i++) {
		assert_true(allow_next(&words, &to));
		assert_string_equal(formatted("%s %u %s", prefix_text(&to.address).text, to.port,
					      protocol_of(&to)),
				    wanted[i]);
	}
	assert_false(allow_next(&words, &to));
	assert_string_equal(words, "");
}

static void test_a_vif_that_could_be_misread_is_refused(void **state)
{
	static const char *const words[] = { "example.org",  "10.0.0.1:", "10.0.0.1/33",
					     "[::1",	     "[",	  "none 10.0.0.1",
					     "10.0.0.1/udp", "[::1]x" };

	(void)state;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		INVALID(formatted("vif = 'network=a,allow=%s'", words[i]), "vif allow");
	INVALID("vif = 'network=a,allow='", "needs a value");
	INVALID("vif = 'allow=none'", "needs network=");
	INVALID("vif = 'network=a,bridge=b'", "has no bridge");
	INVALID("vif = 'network=a,isolated=1'", "use allow=");
	INVALID("vif = 'network=Web'", "a network's name is");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_a_port_is_on_loopback_unless_it_says_otherwise),
		cmocka_unit_test(test_bad_ports_are_refused),
		cmocka_unit_test(test_each_word_of_allow_means_what_it_says),
		cmocka_unit_test(test_a_vif_that_could_be_misread_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
