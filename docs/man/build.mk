# SPDX-License-Identifier: BSD-2-Clause
# The man pages. They are plain man(7), so installing them needs no tool.

MANDIR ?= $(DATADIR)/man
MAN_PAGES := $(wildcard docs/man/*.[1-8])

.PHONY: install-man lint-man

install: install-man
install-man:
	for page in $(MAN_PAGES); do \
		install -D -m 644 -t $(DESTDIR)$(MANDIR)/man$${page##*.} $$page || exit; \
	done

lint-all: lint-man
lint-man:
	@mandoc -Tlint -Wwarning $(MAN_PAGES) </dev/null
