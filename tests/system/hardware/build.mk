# SPDX-License-Identifier: BSD-2-Clause
# One short boot for each kind of server. Its suites are in the folder of its name.

HARDWARE_uefi := --init systemd --uefi
HARDWARE_large := --memory 6144 --dom0-memory 768
HARDWARE_large-save := $(HARDWARE_large)
HARDWARE_intel := --cpu intel
HARDWARE_numa := --no-linux --numa 2 --xenstore on
HARDWARE_unsized := --no-linux --dom0-memory all --memory 2048 --xenstore on
HARDWARE_TESTS := $(patsubst tests/system/hardware/%/,test-hardware-%,$(wildcard tests/system/hardware/*/))

.PHONY: test-hardware $(HARDWARE_TESTS)

test-hardware: $(HARDWARE_TESTS) ## Boot the lab as several kinds of server

$(HARDWARE_TESTS): test-hardware-%: system-test-files
	tests/system/run $(HARDWARE_$*) --with tests/system/linux/shared/live-guest.sh \
		-- tests/system/hardware/$*/*.sh
