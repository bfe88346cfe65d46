# SPDX-License-Identifier: BSD-2-Clause
# Guests for the system tests, built on the unikernels' runtime.

TEST_GUESTS := probe probe-pv plain keeper scribbler talker hostile
PROBE_COMMON := $(call uk_objects,$(addprefix tests/system/guests/,probe.c isolation.c targets.c))
PROBE_PVH := $(PROBE_COMMON) $(UK_PVH) $(call uk_objects,$(wildcard tests/system/guests/pvh_*.c))
PROBE_PV := $(PROBE_COMMON) \
	$(call uk_objects,$(UK_SHARED_SOURCES) $(wildcard tests/system/guests/pv_*.[cS]))
KEEPER := $(call uk_objects,tests/system/guests/keeper.c)
HOSTILE_SOURCES := $(wildcard tests/system/guests/hostile/*.c)

.PHONY: test-guests
test-guests: $(TEST_GUESTS:%=$(O)/test-guests/%)

$(UK)/probe.elf: $(PROBE_PVH) $(UK_NOXS_NOTE)
$(UK)/probe-pv.elf: $(PROBE_PV) $(UK_NOXS_NOTE)
$(UK)/plain.elf: $(PROBE_PVH)
$(UK)/keeper.elf: $(KEEPER) $(UK_PVH) $(UK_NOXS_NOTE) $(UK_NET)
$(UK)/scribbler.elf: $(call uk_objects,tests/system/guests/scribbler.c) $(UK_PVH) $(UK_NOXS_NOTE)
$(UK)/talker.elf: $(call uk_objects,tests/system/guests/talker.c) $(UK_PVH) $(UK_NOXS_NOTE)
$(UK)/hostile.elf: $(call uk_objects,$(HOSTILE_SOURCES)) $(UK_PVH) $(UK_NOXS_NOTE)

$(KEEPER) tidy/tests/system/guests/keeper.c: $(UK_LWIP_PORT)
$(KEEPER) tidy/tests/system/guests/keeper.c: UK_INCLUDES = $(UK_LWIP_FLAGS)

$(O)/test-guests/%: $(UK)/%.elf
	$(strip_image)

TIDY_FILES += $(wildcard tests/system/guests/*.c) $(HOSTILE_SOURCES)
tidy/tests/system/guests/%: TIDY_FLAGS = $(UK_FLAGS) $(UK_INCLUDES)

# The guide's example, built by the guide's command.
HELLO := unikernels/examples/hello
test-guests: $(O)/test-guests/hello
$(O)/test-guests/hello: $(wildcard $(HELLO)/*) $(UK_PVH) $(UK_NOXS_NOTE) $(UK_SERVER)
	$(Q)$(MAKE) -o find-lwip $(O)/images/hello EXTRA_GUESTS=$(abspath $(HELLO))
	$(Q)mkdir -p $(@D) && mv $(O)/images/hello $@

TIDY_FILES += $(HELLO)/hello.c
tidy/$(HELLO)/hello.c: $(UK_LWIP_PORT)
tidy/$(HELLO)/hello.c: UK_INCLUDES = $(UK_SERVER_FLAGS)
