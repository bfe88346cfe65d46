# SPDX-License-Identifier: BSD-2-Clause
# The one reader of container images. It is a program of its own, so that neither libchaos nor the
# static command needs libarchive, and so that tinyx can run it too.

OCI_SOURCES := $(wildcard libchaos/oci/*.c)
TIDY_FILES += $(OCI_SOURCES)

all: $(O)/bin/chaos-oci

$(O)/bin/chaos-oci: $(call objects,$(OCI_SOURCES) $(addprefix libchaos/base/,error.c system.c text.c vector.c))
	$(call link,-larchive -lcrypto -ljson-c)

install: install-oci
.PHONY: install-oci
install-oci: $(O)/bin/chaos-oci
	install -D -t $(DESTDIR)$(SBINDIR) $<
