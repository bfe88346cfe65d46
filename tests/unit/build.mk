# SPDX-License-Identifier: BSD-2-Clause
# Each test_NAME.c is a cmocka program. To give one more objects, add them as
# prerequisites of $(O)/unit/test_NAME; to wrap calls, set its UNIT_LINK.

UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(patsubst tests/unit/%.c,$(O)/unit/%,$(UNIT_SOURCES))
TIDY_FILES += $(UNIT_SOURCES)

$(O)/asan/libchaos.a: $(call sanitized,$(LIBCHAOS_SOURCES))
	$(archive)

$(O)/unit/%: $(O)/asan/tests/unit/%.o $(O)/asan/libchaos.a
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) -pthread -o $@ $(filter %.o,$^) $(filter %.a,$^) $(UNIT_LINK) \
		$(LIBCHAOS_LIBS) -lcmocka

CONFIG_TESTS := $(filter $(O)/unit/test_config%,$(UNIT_TESTS))
TIDY_FILES += tests/unit/config_checks.c
$(CONFIG_TESTS): $(call sanitized,tests/unit/config_checks.c)
$(CONFIG_TESTS): UNIT_LINK = -ljson-c

SCRATCH_TESTS := $(addprefix $(O)/unit/,test_console test_events test_record)
TIDY_FILES += tests/unit/scratch.c
$(SCRATCH_TESTS): $(call sanitized,tests/unit/scratch.c)
$(O)/unit/test_record: UNIT_LINK = -Wl,--wrap=pwritev,--wrap=linkat,--wrap=pread,--wrap=monotonic_ms
$(O)/unit/test_xenstore_connection: UNIT_LINK = -Wl,--wrap=connect

$(O)/unit/test_compute: $(call sanitized,$(addprefix services/,flags.c compute/options.c compute/outcome.c))
$(O)/unit/test_compute: UNIT_LINK = -ljson-c -lcrypto

WAKE_PARSERS := chaosd/runtime/dns.c chaosd/runtime/log.c services/flags.c \
	$(addprefix services/wake/,catalog.c entry.c options.c front/frame.c front/zone.c)
$(O)/unit/test_wake: $(call sanitized,$(WAKE_PARSERS))
$(O)/unit/test_wake: UNIT_LINK = -lldns

$(O)/unit/test_link: $(call sanitized,chaosd/runtime/log.c services/containerd/calls.c \
	$(wildcard services/containerd/common/*.c))
$(O)/unit/test_link: UNIT_LINK = -ljson-c

$(O)/unit/test_escape: $(call sanitized,chaos/escape.c)
$(O)/unit/test_drawing: $(call sanitized,chaos/drawing.c chaos/escape.c)
$(O)/unit/test_arguments: $(call sanitized,chaos/values.c)

$(O)/unit/test_conf: $(call sanitized,chaosd/conf.c $(addprefix chaosd/migration/,address.c policy.c))
$(O)/unit/test_metrics: $(call sanitized,chaosd/metrics_text.c)
$(O)/unit/test_tls: $(call sanitized,chaosd/runtime/log.c \
	$(addprefix chaosd/migration/,address.c listener.c pump.c tls.c))
$(O)/unit/test_tls: UNIT_LINK = -lssl -lcrypto

NINEP_TESTS := $(addprefix $(O)/unit/,test_9p_files test_9p_hostile test_share_paths)
TIDY_FILES += tests/unit/ninep_client.c
$(NINEP_TESTS): $(call sanitized,tests/unit/ninep_client.c $(NINEP_CORE) \
	$(addprefix chaosd/,9pd/confine.c 9pd/mounts.c 9pd/stream.c runtime/log.c runtime/sandbox.c))
$(NINEP_TESTS): UNIT_LINK = -lseccomp
$(O)/unit/test_9p_rings: $(call sanitized,$(NINEP_CORE) chaosd/9pd/rings.c)

include tests/unit/standin/build.mk

.PHONY: test-unit run-unit-tests
test-unit: ## Run the unit tests under ASan and UBSan
	$(ENTER) $(MAKE) $(JOBS) --output-sync run-unit-tests

run-unit-tests: $(UNIT_TESTS:$(O)/unit/%=run-unit/%)

run-unit/%: $(O)/unit/%
	@$<
