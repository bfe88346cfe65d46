# SPDX-License-Identifier: BSD-2-Clause
# The system tests where all checks itself. The harness takes the daemons from address/.

THREAD_SANITIZER := -O1 -g -fsanitize=thread
threaded = $(patsubst %.c,$(O)/tsan/%.o,$(1))
ADDRESS_PROGRAMS := $(addprefix $(O)/debug/address/,chaosd xendevd)
THREAD_PROGRAMS := $(addprefix $(O)/debug/thread/,chaosd xendevd churn race)
DEBUG_SOURCES := tests/system/debug/sanitizers.c $(LIBCHAOS_SOURCES)
TIDY_FILES += tests/system/debug/sanitizers.c
# Dom0 has no sanitizer's library.
DEBUG_LINK = -pthread -static-libasan -static-libubsan -static-libtsan -o $@ $^ \
	-Wl,--as-needed,--wrap=setrlimit $(LIBCHAOS_LIBS) -lssl -lcrypto -lsystemd -ludev -lnl-3 -ljson-c

$(O)/tsan/%.o: %.c mk/compile.mk
	$(call announce,CC)
	$(Q)$(CC) $(HOST_FLAGS) $(WARNINGS) $(THREAD_SANITIZER) -MMD -MP -c -o $@ $<

$(O)/debug/address/chaosd: $(call sanitized,$(CHAOSD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/address/xendevd: $(call sanitized,$(XENDEVD_SOURCES) $(DAEMON_SOURCES))
$(ADDRESS_PROGRAMS): $(call sanitized,$(DEBUG_SOURCES))
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) $(DEBUG_LINK)

$(O)/debug/thread/chaosd: $(call threaded,$(CHAOSD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/thread/xendevd: $(call threaded,$(XENDEVD_SOURCES) $(DAEMON_SOURCES))
$(O)/debug/thread/churn $(O)/debug/thread/race: $(O)/debug/thread/%: \
	$(call threaded,tests/system/tools/%.c $(addprefix tests/system/trial/,holdings.c trial.c))
$(THREAD_PROGRAMS): $(call threaded,$(DEBUG_SOURCES))
	$(call announce,LD)
	$(Q)$(CC) $(THREAD_SANITIZER) $(DEBUG_LINK)

.PHONY: test-debug debug-programs

debug-programs: $(ADDRESS_PROGRAMS) $(THREAD_PROGRAMS)

test-debug: system-test-files ## Run the system tests under KASAN, lockdep, kmemleak, ASan and TSan
	$(ENTER) $(MAKE) $(JOBS) debug-programs
	tests/system/run --debug --no-linux --memory 8192 --timeout 14400 \
		--with $(O)/debug/address --with $(O)/debug/thread --with "$$(lab/tool source stock-kernel)" \
		-- tests/system/noxs/*.sh $(EITHER_SUITES) $(FAULT_SUITES) \
		tests/system/faults/noxs/*.sh tests/system/debug/*.sh
