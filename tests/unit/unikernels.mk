# SPDX-License-Identifier: BSD-2-Clause
# The unit tests of the unikernels. They build the runtime's files for user space.

UK_TESTS := archive heap httpd dnsd server
UK_TEST_FLAGS := -iquote unikernels $(HOST_FLAGS) $(UK_SERVER_FLAGS)
uk_sanitized = $(call sanitized,$(addprefix unikernels/,$(1)))
UK_TEST_TEXT := $(call uk_sanitized,core/span.c core/format.c)
UK_TEST_HTTP := $(call uk_sanitized,core/calendar.c \
	$(addprefix guests/httpd/,request.c response.c site.c))
UK_TEST_NET := $(call sanitized,$(UK_SERVER_SOURCES) \
	$(filter-out %/netfront.c,$(UK_NET_SOURCES)) unikernels/guests/httpd/httpd.c)

$(O)/asan/unikernels/%.o: HOST_FLAGS = $(UK_TEST_FLAGS)
$(UK_TESTS:%=$(O)/asan/tests/unit/test_%.o): HOST_FLAGS = $(UK_TEST_FLAGS)
$(UK_TESTS:%=tidy/tests/unit/test_%.c): TIDY_FLAGS = $(UK_TEST_FLAGS)
$(UK_TEST_NET) $(O)/asan/tests/unit/test_server.o tidy/tests/unit/test_server.c: $(UK_LWIP_PORT)

$(O)/asan/lwip/%.o: $(UK_LWIP_INPUTS)
	$(call announce,CC)
	$(Q)$(CC) $(UK_TEST_FLAGS) $(SANITIZERS) -c -o $@ $(UK)/lwip/src/$*.c

$(O)/unit/test_archive: $(UK_TEST_TEXT) $(call uk_sanitized,core/archive.c)
$(O)/unit/test_heap: $(call uk_sanitized,core/heap.c)
$(O)/unit/test_dnsd: $(UK_TEST_TEXT) $(call sanitized,$(filter-out %/dnsd.c,$(dnsd_SOURCES)))
$(O)/unit/test_httpd: $(UK_TEST_TEXT) $(UK_TEST_HTTP)
$(O)/unit/test_server: $(UK_TEST_TEXT) $(UK_TEST_HTTP) $(UK_TEST_NET) \
	$(call uk_sanitized,core/archive.c core/cmdline.c core/copy.c core/ramdisk.c) \
	$(call sanitized,tests/system/wire/frames.c tests/system/wire/rogue.c) \
	$(patsubst %,$(O)/asan/lwip/%.o,$(UK_LWIP_PARTS) core/dns core/udp)
$(O)/unit/test_httpd $(O)/unit/test_server: UNIT_LINK = -lllhttp
$(O)/unit/test_dnsd: UNIT_LINK = -lresolv
