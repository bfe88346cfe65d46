# SPDX-License-Identifier: BSD-2-Clause
# The modules, built in $(O)/kmod from links to their sources.

# The kernel to build for, and a source tree of that version with netback and blkback.
KERNEL_RELEASE ?= $(if $(CHAOS_IN_BUILD_ROOT),$(file </usr/src/debian/kernel-release),$(shell uname -r))
KERNEL_BUILD ?= /lib/modules/$(KERNEL_RELEASE)/build
LINUX_SOURCE ?= $(shell lab/tool source linux-backends)

KMOD := $(O)/kmod
KMOD_FILES := noxs-kmod/Kbuild $(wildcard noxs-kmod/*.[ch] noxs-abi/*.h)
KBUILD = $(MAKE) -s -C $(KERNEL_BUILD) M=$(abspath $(KMOD))

.PHONY: modules install-modules

modules: $(KMOD)/built-$(KERNEL_RELEASE) ## Build the Dom0 modules

$(KMOD)/built-$(KERNEL_RELEASE): $(KMOD_FILES) $(wildcard $(KERNEL_BUILD)/.config)
	$(call announce,KMOD)
	$(Q)ln -sfr -t $(KMOD) $(KMOD_FILES)
	$(Q)cp -r --preserve=timestamps -t $(KMOD) \
		$(addprefix $(LINUX_SOURCE)/drivers/,net/xen-netback block/xen-blkback)
	+$(Q)$(KBUILD) modules
	$(Q)rm -f $(KMOD)/built-* && touch $@

install-lab: install-modules
install-modules: MODULE_FOLDER = $(DESTDIR)/usr/lib/modules/$(KERNEL_RELEASE)/updates
install-modules: modules ## Install them; then run depmod
	install -d $(MODULE_FOLDER)
	for module in noxs noxs-netback noxs-blkback dm-chaos-limit; do \
		objcopy --strip-debug $(KMOD)/$$module.ko $(MODULE_FOLDER)/$$module.ko || exit; \
	done

# sparse also has remarks on the kernel's own headers, which are not ours to mend.
lint-sparse: modules
	+@$(KBUILD) C=2 $(patsubst noxs-kmod/%.c,%.o,$(filter %.c,$(KMOD_FILES))) >$(KMOD)/sparse.log 2>&1
	@! grep -E '/kmod/[a-z_]+\.[ch]:[0-9:]+ (warning|error)' $(KMOD)/sparse.log
