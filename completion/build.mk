# SPDX-License-Identifier: BSD-2-Clause

COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

install: install-completion
.PHONY: install-completion
install-completion:
	install -D -m 644 completion/chaos.bash $(DESTDIR)$(COMPLETIONDIR)/chaos
