# SPDX-License-Identifier: BSD-2-Clause
# containerd's shim. It is left out where containerd's .proto files are not installed.

SHIM := containerd-shim-chaos-v2
SHIM_COMMON := $(wildcard services/containerd/common/*.c)
SHIM_SOURCES := $(wildcard services/containerd/*.c)
POD_SOURCES := $(wildcard services/containerd/guest/*.c)
KUBELET_SOURCES := services/containerd/node/kubelet.c
SHIM_PROGRAMS := $(O)/bin/$(SHIM) $(O)/lib/chaos/chaos-pod $(O)/bin/chaos-kubelet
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

# containerd runs it twice for each task, and each pod keeps one, so it is static as the command is.
# Parts of libnl that it never calls would need glibc's shared libraries.
SHIM_STATIC_LINK = $(LIBCHAOS_STATIC_LINK) \
	$(foreach name,getaddrinfo getprotobyname getprotobynumber,-Wl,--wrap=$(name),--defsym=__wrap_$(name)=abort)
$(O)/bin/$(SHIM): $(call objects,$(SHIM_SOURCES) $(SHIM_COMMON) $(SHIM_GENERATED)) $(DAEMON_OBJECTS)
	$(call link,$(if $(STATIC),$(SHIM_STATIC_LINK),$(LIBCHAOS_LIBS)) -lprotobuf-c -lnl-3)

# The shim finds it from its own path, and copies it into its guests' image.
$(O)/lib/chaos/chaos-pod: $(call objects,$(POD_SOURCES) $(SHIM_COMMON)) $(DAEMON_OBJECTS)
	$(call link,-ljson-c)

$(O)/bin/chaos-kubelet: $(call objects,$(KUBELET_SOURCES) services/containerd/common/support.c) \
		$(DAEMON_OBJECTS)
	$(call link,$(LIBCHAOS_LIBS))

.PHONY: install-shim
install-shim: $(SHIM_PROGRAMS)
	install -D -t $(DESTDIR)$(BINDIR) $(O)/bin/$(SHIM)
	install -D -t $(DESTDIR)$(BINDIR)/../lib/chaos $(O)/lib/chaos/chaos-pod
	install -D -t $(DESTDIR)$(SBINDIR) $(O)/bin/chaos-kubelet
	install -D -m 644 -t $(DESTDIR)$(DATADIR)/chaos/kubernetes \
		$(filter-out %.c,$(wildcard services/containerd/node/*))

ifneq ($(wildcard $(PROTO_PATH)/$(SHIM_API)),)
TIDY_FILES += $(SHIM_SOURCES) $(SHIM_COMMON) $(POD_SOURCES) $(KUBELET_SOURCES)
all: $(SHIM_PROGRAMS)
install: install-shim
endif
