# SPDX-License-Identifier: BSD-2-Clause
# Each NAME.c that has a folder inputs/NAME is a target, and is linked twice: with libFuzzer, and
# with replay.c against the unit tests' objects. NAME_FUZZ_SOURCES are its other files.

FUZZ_TARGETS := $(notdir $(wildcard tests/fuzz/inputs/*))
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 600
FUZZ_CC ?= clang
TIDY_FILES += $(wildcard tests/fuzz/*.c)

conf_FUZZ_SOURCES := chaosd/conf.c chaosd/migration/address.c
request_FUZZ_SOURCES := tests/fuzz/packet.c chaosd/requests.c
reply_FUZZ_SOURCES := tests/fuzz/packet.c
save_FUZZ_SOURCES := $(addprefix tests/fuzz/,records.c shell.c disks.c memory.c xen.c)
receive_FUZZ_SOURCES := $(save_FUZZ_SOURCES) tests/fuzz/admission.c \
	$(addprefix chaosd/migration/,address.c policy.c)
send_FUZZ_SOURCES := tests/fuzz/records.c
import_FUZZ_SOURCES := tests/fuzz/records.c
wake_FUZZ_SOURCES := $(WAKE_PARSERS)
ninep_FUZZ_SOURCES := $(NINEP_CORE)
netd_FUZZ_SOURCES := chaosd/runtime/dns.c netd/front/query.c

GUEST_FUZZ_TARGETS := archive dnsd firewall httpd
guest_parsers = $(addprefix unikernels/,core/span.c core/format.c $(1))
archive_FUZZ_SOURCES := $(call guest_parsers,core/archive.c)
dnsd_FUZZ_SOURCES := $(call guest_parsers) $(filter-out %/dnsd.c,$(dnsd_SOURCES))
firewall_FUZZ_SOURCES := $(call guest_parsers,$(patsubst %,guests/firewall/%.c,filter flows packet rules))
httpd_FUZZ_SOURCES := $(call guest_parsers,core/calendar.c $(patsubst %,guests/httpd/%.c,request response site))

instrumented = $(patsubst %.c,$(O)/fuzz/obj/%.o,$(1))
fuzz_sources = tests/fuzz/$(1).c tests/fuzz/fuzz.c $($(1)_FUZZ_SOURCES)
# Each __wrap_NAME that the objects define stands in for NAME.
FUZZ_LINK = -pthread -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBCHAOS_LIBS) \
	-Wl,--as-needed -lxxhash -lldns -lllhttp -lresolv \
	$$(nm $(filter %.o,$^) | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

# Unlike GCC, clang warns of a table's row that leaves its last fields zero.
$(O)/fuzz/obj/%.o: %.c mk/compile.mk
	$(call announce,CC)
	$(Q)$(FUZZ_CC) $(HOST_FLAGS) $(WARNINGS) -Wno-missing-field-initializers $(SANITIZERS) \
		-fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

$(O)/fuzz/obj/unikernels/%.o: HOST_FLAGS = $(UK_TEST_FLAGS)
$(foreach file,$(GUEST_FUZZ_TARGETS:%=tests/fuzz/%.c), \
	$(call instrumented,$(file)) $(call sanitized,$(file))): HOST_FLAGS = $(UK_TEST_FLAGS)
$(GUEST_FUZZ_TARGETS:%=tidy/tests/fuzz/%.c): TIDY_FLAGS = $(UK_TEST_FLAGS)

$(O)/fuzz/libchaos.a: $(call instrumented,$(LIBCHAOS_SOURCES))
	$(archive)

$(foreach name,$(FUZZ_TARGETS), \
	$(eval $(O)/fuzz/bin/$(name): $(call instrumented,$(call fuzz_sources,$(name)))) \
	$(eval $(O)/fuzz/replay/$(name): $(call sanitized,$(call fuzz_sources,$(name)))))

$(FUZZ_TARGETS:%=$(O)/fuzz/bin/%): $(O)/fuzz/libchaos.a
	$(call announce,LD)
	$(Q)$(FUZZ_CC) $(SANITIZERS) -fsanitize=fuzzer $(FUZZ_LINK)

$(FUZZ_TARGETS:%=$(O)/fuzz/replay/%): $(call sanitized,tests/fuzz/replay.c) $(O)/asan/libchaos.a
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) $(FUZZ_LINK)

.PHONY: fuzz
fuzz: ## Fuzz each parser, or those in FUZZ, for FUZZ_SECONDS each
	$(if $(filter-out $(FUZZ_TARGETS),$(FUZZ)),$(error FUZZ takes any of: $(FUZZ_TARGETS)))
	$(ENTER) $(MAKE) $(JOBS) $(FUZZ:%=$(O)/fuzz/bin/%)
	$(ENTER) $(MAKE) -j1 --keep-going FUZZ_SECONDS=$(FUZZ_SECONDS) $(FUZZ:%=run-fuzz/%)

# The build root has no llvm-symbolizer. ASan's usual quarantine would take most of the memory.
run-fuzz/%: $(O)/fuzz/bin/%
	@mkdir -p $(O)/fuzz/corpus/$* $(O)/fuzz/found
	ASAN_OPTIONS=external_symbolizer_path=/usr/bin/addr2line:quarantine_size_mb=32 $< \
		-max_total_time=$(FUZZ_SECONDS) -max_len=8192 -len_control=20 -timeout=20 \
		-rss_limit_mb=1024 -print_funcs=0 -print_final_stats=1 \
		-artifact_prefix=$(O)/fuzz/found/$*- $(O)/fuzz/corpus/$* tests/fuzz/inputs/$*

run-unit-tests: $(FUZZ_TARGETS:%=run-replay/%)

# The log names each input before it runs, so its last line is the one that failed, or the total.
run-replay/%: $(O)/fuzz/replay/%
	@$< tests/fuzz/inputs/$*/* >$<.log; status=$$?; tail -n 1 $<.log; exit $$status
