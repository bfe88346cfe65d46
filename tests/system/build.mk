# SPDX-License-Identifier: BSD-2-Clause
# Each folder of suites is one boot of the lab.

include tests/system/guests/build.mk

TOOL_SOURCES := $(wildcard tests/system/tools/*.c)
TOOLS := $(patsubst tests/system/tools/%.c,$(O)/tools/%,$(TOOL_SOURCES))
TIDY_FILES += $(TOOL_SOURCES)
# These run with each store.
EITHER_SUITES := $(wildcard tests/system/either/*.sh)
# These need xl, and run on both hypervisors.
XL_SUITES := $(wildcard tests/system/xl/*.sh)
# No other suite can follow this one.
XENSTORED_RESTART := tests/system/xenstore/last/zz-restart.sh

$(filter-out %/edges,$(TOOLS)): $(O)/tools/%: $(O)/obj/tests/system/tools/%.o $(O)/lib/libchaos.so
	$(call link,-lxenctrl -lxencall -lxengnttab -lssl -lcrypto)

# It runs in guests too.
$(O)/tools/edges: $(O)/obj/tests/system/tools/edges.o
	$(call link,-static)

WIRE_SOURCES := $(wildcard tests/system/wire/*.c)
TIDY_FILES += $(WIRE_SOURCES)
$(O)/tools/mangle $(O)/tools/visit: $(call objects,$(WIRE_SOURCES))

TIDY_FILES += $(wildcard tests/system/trial/*.c)
$(addprefix $(O)/tools/,census churn inject race skip-ids): $(call objects,tests/system/trial/holdings.c)
$(addprefix $(O)/tools/,churn inject race): $(call objects,tests/system/trial/trial.c)
$(O)/tools/inject: $(call objects,tests/system/trial/faults.c)

.PHONY: system-test-files build-system-test-files test-system test-noxs test-xenstore test-stock

system-test-files:
	$(ENTER) $(MAKE) $(JOBS) build-system-test-files
build-system-test-files: $(TOOLS) test-guests

test-system: test-noxs test-xenstore test-stock ## Run the system tests in the lab

test-noxs: system-test-files
	tests/system/run --no-linux --timeout 1800 --with "$$(lab/tool source stock-kernel)" \
		--with tests/system/linux/shared/container-images.sh \
		-- tests/system/noxs/*.sh $(EITHER_SUITES)

test-xenstore: system-test-files
	tests/system/run --no-linux --xenstore on -- tests/system/xenstore/*.sh $(XL_SUITES) \
		$(XENSTORED_RESTART)

test-stock: system-test-files
	tests/system/run --no-linux --timeout 1800 --xen stock --with docs/reference/xl.md \
		--with "$$(lab/tool source stock-kernel)" \
		-- tests/system/stock/*.sh $(EITHER_SUITES) tests/system/faults/stock/*.sh \
		tests/system/xenstore/as-xl.sh $(XL_SUITES) $(XENSTORED_RESTART)
