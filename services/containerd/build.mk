# SPDX-License-Identifier: BSD-2-Clause
# containerd's shim. It is left out where containerd's .proto files are not installed.

SHIM := containerd-shim-chaos-v2
SHIM_SOURCES := $(wildcard services/containerd/*.c)
PROTO_PATH ?= /usr/share/gocode/src
SHIM_GITHUB := github.com/containerd
SHIM_API := $(SHIM_GITHUB)/containerd/api
SHIM_PROTOS := request proto/status $(addprefix google/protobuf/,any empty timestamp) \
	$(addprefix $(SHIM_API)/,events/task runtime/task/v2/shim services/ttrpc/events/v1/events \
		types/mount types/task/task) $(SHIM_GITHUB)/cgroups/cgroup2/stats/metrics
# Only their headers are needed.
SHIM_IMPORTS := google/protobuf/descriptor $(SHIM_API)/types/fieldpath
SHIM_GENERATED := $(SHIM_PROTOS:%=$(O)/proto/%.pb-c.c)

$(SHIM_GENERATED) &: services/containerd/build.mk | $(O)/dependencies-found
	@mkdir -p $(O)/proto && printf '  %-4s %s\n' GEN $(O)/proto
	$(Q)protoc --c_out=$(O)/proto -I$(PROTO_PATH)/$(SHIM_GITHUB)/ttrpc -I$(PROTO_PATH) -I/usr/include \
		$(addsuffix .proto,$(SHIM_PROTOS) $(SHIM_IMPORTS))

$(call objects,$(SHIM_SOURCES) $(SHIM_GENERATED)) $(addprefix tidy/,$(SHIM_SOURCES)): $(SHIM_GENERATED)
$(call objects,$(SHIM_SOURCES) $(SHIM_GENERATED)) $(addprefix tidy/,$(SHIM_SOURCES)): \
	private HOST_FLAGS += -isystem $(O)/proto

$(O)/bin/$(SHIM): $(call objects,$(SHIM_SOURCES) $(SHIM_GENERATED)) $(DAEMON_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS) -lprotobuf-c)

.PHONY: install-shim
install-shim: $(O)/bin/$(SHIM)
	install -D -t $(DESTDIR)$(BINDIR) $<

ifneq ($(wildcard $(PROTO_PATH)/$(SHIM_API)),)
TIDY_FILES += $(SHIM_SOURCES)
all: $(O)/bin/$(SHIM)
install: install-shim
endif
