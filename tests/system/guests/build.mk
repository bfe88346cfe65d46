# SPDX-License-Identifier: BSD-2-Clause
# Guests for the system tests, built on the unikernels' runtime. They need no lwIP.

TEST_GUESTS := probe probe-pv plain
PROBE_COMMON := $(call uk_objects,$(addprefix tests/system/guests/,probe.c isolation.c))
PROBE_PVH := $(PROBE_COMMON) $(UK_PVH) $(call uk_objects,$(wildcard tests/system/guests/pvh_*.c))
PROBE_PV := $(PROBE_COMMON) \
	$(call uk_objects,$(UK_SHARED_SOURCES) $(wildcard tests/system/guests/pv_*.[cS]))

.PHONY: test-guests
test-guests: $(TEST_GUESTS:%=$(O)/test-guests/%)

$(UK)/probe.elf: $(PROBE_PVH) $(UK_NOXS_NOTE)
$(UK)/probe-pv.elf: $(PROBE_PV) $(UK_NOXS_NOTE)
$(UK)/plain.elf: $(PROBE_PVH)

$(O)/test-guests/%: $(UK)/%.elf
	$(strip_image)

TIDY_FILES += $(wildcard tests/system/guests/*.c)
tidy/tests/system/guests/%: TIDY_FLAGS = $(UK_FLAGS)
