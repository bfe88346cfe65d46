# SPDX-License-Identifier: BSD-2-Clause
# The library's ABI against its baseline. libchaos(3) says what may change.

.PHONY: lint-abi abi-baseline write-abi-baseline

# Types that chaos.h only names are left out, and so are lines and this machine's paths.
$(O)/abi/symbols.xml: $(O)/lib/libchaos.so.1 libchaos/abi/build.mk
	$(call announce,ABI)
	$(Q)abidw --header-file libchaos/chaos.h --drop-private-types --drop-undefined-syms \
		--no-load-undefined-interfaces --exported-interfaces-only \
		--no-corpus-path --no-comp-dir-path --no-show-locs \
		--no-elf-needed --no-parameter-names --no-write-default-sizes \
		--type-id-style hash -o $@ $<
	$(Q)grep -q '<function-decl' $@ || { echo "$< was built without -g" >&2; exit 1; }
	$(Q)sed -i '1a <!-- SPDX-License-Identifier: BSD-2-Clause -->' $@

# Callers compile the flags in, and the library's debug information lacks them.
$(O)/abi/macros.txt: libchaos/chaos.h
	$(call announce,ABI)
	$(Q){ echo '// SPDX-License-Identifier: BSD-2-Clause'; \
		$(CC) -E -dM $< | grep '^#define CHAOS_.* .' | LC_ALL=C sort; } >$@

lint-all: lint-abi
lint-abi: $(O)/abi/symbols.xml $(O)/abi/macros.txt
	@abidiff --no-default-suppression --no-added-syms libchaos/abi/symbols.xml $< >$(O)/abi/report || \
		{ cat $(O)/abi/report; echo "libchaos's ABI broke: see libchaos(3)"; exit 1; }
	@! grep -vxFf $(O)/abi/macros.txt libchaos/abi/macros.txt | sed 's/^/chaos.h lost: /' | grep .

abi-baseline: ## Add what is new in chaos.h to the ABI baseline
	$(ENTER) $(MAKE) $(JOBS) write-abi-baseline

write-abi-baseline: lint-abi
	cp $(O)/abi/symbols.xml $(O)/abi/macros.txt libchaos/abi
