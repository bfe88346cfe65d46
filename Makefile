# SPDX-License-Identifier: BSD-2-Clause
# One Makefile, with a fragment for each folder. `make help` lists the targets.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

VERSION := 0.1.0
O := build

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
SBINDIR ?= $(PREFIX)/sbin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
# chaosd reads /etc/chaos whatever PREFIX is.
SYSCONFDIR ?= /etc

include mk/compile.mk
include libchaos/build.mk
include libchaos/abi/build.mk
include libchaos/bindings/build.mk
include libchaos/examples/build.mk
include libchaos/oci/build.mk
include libchaos/tar/build.mk
include chaos/build.mk
include chaosd/runtime/build.mk
include chaosd/build.mk
include chaosd/9pd/build.mk
include chaosd/bootloader/build.mk
include chaosd/consoled/build.mk
include xendevd/build.mk
include netd/build.mk
include services/build.mk
include noxs-kmod/build.mk
include unikernels/build.mk
include tinyx/build.mk
include docs/build.mk
include mk/install.mk
include lab/build.mk
include debian/build.mk
include tests/build.mk
include mk/lint.mk

.PHONY: all install clean help

all: ## Build the toolstack (on Debian 13)
install: ## Install the toolstack under PREFIX and DESTDIR

clean: ## Remove what was built in the checkout
	rm -rf $(O)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ printf "  make %-16s %s\n", $$1, $$2 }'

-include $(shell find $(O) -name series -prune -o -type f -name '[!.]*.d' -print 2>/dev/null)
