# SPDX-License-Identifier: BSD-2-Clause
# The paper's use cases at scale. Their scripts are in ../toolstack, and their load comes from here.

USES := tests/bench/uses
USE_TOOLS := echoes frames handshakes linux-mirror post-steadily
USE_SHARE := $(O)/bench/share
TIDY_FILES += $(wildcard $(USES)/*.c) $(USES)/mirror/mirror.c
CLIENTS ?= 1000

.PHONY: bench-uses bench-firewalls bench-proxies bench-newcomers bench-overload bench-bandwidth use-share

bench-uses: bench-firewalls bench-proxies bench-newcomers bench-overload bench-bandwidth ## Load the use cases (CLIENTS=1000, in 12 GiB)

bench-firewalls:
	$(call toolstack_bench,firewalls,firewalls.sh $(CLIENTS),8192 --dom0-memory 4096)

bench-proxies: use-share
	$(call toolstack_bench,proxies,proxies.sh $(CLIENTS) $$(($(CLIENTS) / 10)),12288 --dom0-memory 2048,--no-linux --share $(USE_SHARE))

bench-newcomers:
	$(call toolstack_bench,newcomers,newcomers.sh,4096)

bench-overload:
	$(call toolstack_bench,overload,overload.sh,4096)

bench-bandwidth: use-share
	$(call toolstack_bench,bandwidth,bandwidth.sh,4096,--share $(USE_SHARE))

use-share:
	$(ENTER) $(MAKE) $(O)/images/mirror EXTRA_GUESTS=$(USES)/mirror
	mkdir -p $(USE_SHARE)/images
	images=$$(lab/tool images services) && cp -R "$$images"/. $(USE_SHARE)/images
	cp tests/bench/toolstack/*.sh $(USE_SHARE)
	mv $(O)/images/mirror $(USE_SHARE)

tidy/$(USES)/mirror/mirror.c: $(UK_LWIP_PORT)
tidy/$(USES)/mirror/mirror.c: TIDY_FLAGS = $(UK_FLAGS) $(UK_SERVER_FLAGS)

$(O)/bench/bin/handshakes: USE_LIBS := -lssl
$(USE_TOOLS:%=$(O)/bench/bin/%): $(O)/bench/bin/%: $(call objects,$(USES)/%.c $(USES)/pace.c tests/bench/timing.c)
	$(call link,$(USE_LIBS))

install-bench-tools: $(USE_TOOLS:%=$(O)/bench/bin/%)
