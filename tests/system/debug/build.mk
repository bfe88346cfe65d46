# SPDX-License-Identifier: BSD-2-Clause
# The system tests where all checks itself. The harness takes the daemons from address/.

THREAD_SANITIZER := -O1 -g -fsanitize=thread
threaded = $(patsubst %.c,$(O)/tsan/%.o,$(1))
ADDRESS_PROGRAMS := $(addprefix $(O)/debug/address/,chaosd xendevd)
THREAD_PROGRAMS := $(addprefix $(O)/debug/thread/,chaosd xendevd churn race)
# Not instrumented, as a sanitizer calls it before it is set up.
SANITIZER_HOOKS := $(call objects,tests/system/debug/sanitizers.c)
TIDY_FILES += tests/system/debug/sanitizers.c
# Dom0 has no sanitizer's library.
DEBUG_LINK = -pthread -static-libasan -static-libubsan -static-libtsan -o $@ $^ \
	-Wl,--as-needed,--wrap=setrlimit,--wrap=_exit $(LIBCHAOS_LIBS) \
	-lssl -lcrypto -lldns -lseccomp $(XENDEVD_LIBS)

$(O)/tsan/%.o: %.c mk/compile.mk
	$(call announce,CC)
	$(Q)$(CC) $(HOST_FLAGS) $(WARNINGS) $(THREAD_SANITIZER) -MMD -MP -c -o $@ $<

$(O)/debug/address/chaosd: $(call sanitized,$(CHAOSD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/address/xendevd: $(call sanitized,$(XENDEVD_SOURCES) $(DAEMON_SOURCES))
$(ADDRESS_PROGRAMS): $(call sanitized,$(LIBCHAOS_SOURCES)) $(SANITIZER_HOOKS)
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) $(DEBUG_LINK)

$(O)/debug/thread/chaosd: $(call threaded,$(CHAOSD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/thread/xendevd: $(call threaded,$(XENDEVD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/thread/churn $(O)/debug/thread/race: $(O)/debug/thread/%: \
	$(call threaded,tests/system/tools/%.c $(addprefix tests/system/trial/,holdings.c trial.c))
$(THREAD_PROGRAMS): $(call threaded,$(LIBCHAOS_SOURCES)) $(SANITIZER_HOOKS)
	$(call announce,LD)
	$(Q)$(CC) $(THREAD_SANITIZER) $(DEBUG_LINK)

# On the real clock, this kernel spends most of its time on its own timer's ticks.
DEBUG_RUN = tests/system/run --debug --clock counted --timeout 21600 --with $(O)/debug/address
LEAK_SUITE := tests/system/debug/user-space.sh

DEBUG_GROUPS := $(addprefix test-debug-,noxs faults linux peer stock)

.PHONY: test-debug $(DEBUG_GROUPS) debug-test-files debug-programs

debug-programs: $(ADDRESS_PROGRAMS) $(THREAD_PROGRAMS)

debug-test-files: system-test-files
	$(ENTER) $(MAKE) $(JOBS) debug-programs

test-debug: debug-test-files ## Run the system tests under KASAN, lockdep, kmemleak, ASan and TSan
	$(MAKE) -j$(TEST_JOBS) --output-sync --keep-going -o debug-test-files $(DEBUG_GROUPS)

test-debug-noxs: debug-test-files
	$(DEBUG_RUN) --no-linux --with "$$(lab/tool source stock-kernel)" \
		-- tests/system/noxs/*.sh $(EITHER_SUITES) tests/system/sharing/*.sh \
		$(LEAK_SUITE) tests/system/debug/verdict.sh

test-debug-faults: debug-test-files
	$(DEBUG_RUN) --no-linux --with $(O)/debug/thread \
		-- $(FAULT_SUITES) $(RACE_SUITES) tests/system/faults/noxs/*.sh tests/system/debug/*.sh

# Our back ends under Linux's front ends, and beside the stock ones.
test-debug-linux: debug-test-files
	$(DEBUG_RUN) --xenstore on --with tests/system/linux/shared/live-guest.sh \
		-- tests/system/linux/disks.sh tests/system/linux/either/*.sh tests/system/xenstore/*.sh \
		$(LEAK_SUITE) tests/system/debug/verdict.sh

# These two check only the daemons. Two hosts cannot share a counted clock.
test-debug-peer: debug-test-files
	$(PEER_RUN) --timeout 7200 --with $(O)/debug/address \
		-- tests/system/peer/either/*.sh tests/system/peer/*.sh $(LEAK_SUITE)

test-debug-stock: debug-test-files
	tests/system/run --xen stock --clock counted --no-linux --timeout 7200 --with $(O)/debug/address \
		-- $(addprefix tests/system/faults/,parallel/races.sh shortages.sh) tests/system/faults/stock/*.sh \
		$(LEAK_SUITE)
