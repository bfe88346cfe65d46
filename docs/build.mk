# SPDX-License-Identifier: BSD-2-Clause
# The manual's man pages and checks. docs/reference/NAME.SECTION.md is the source of a man page.

MANDIR ?= $(DATADIR)/man
MAN_PAGES := $(patsubst docs/reference/%.md,$(O)/man/%,$(wildcard docs/reference/*.[1-8].md))
DOCS_PYTHON := docs/check-links tests/tutorial/run

.PHONY: install-man lint-docs

all: $(MAN_PAGES)

$(O)/man/%: docs/reference/%.md docs/to-man | $(O)/dependencies-found
	$(call announce,MAN)
	$(Q)docs/to-man $< $(VERSION) >$@

install: install-man
install-man: $(MAN_PAGES)
	for page in $^; do \
		install -D -m 644 -t $(DESTDIR)$(MANDIR)/man$${page##*.} $$page || exit; \
	done

lint-all: lint-docs
lint-docs: $(MAN_PAGES) lint-python
	@mandoc -Tlint -Wwarning $(MAN_PAGES) </dev/null
	@docs/check-links $(filter %.md,$(TRACKED))
	@$(RUFF) check -q $(DOCS_PYTHON)
	@$(RUFF) format -q --diff $(DOCS_PYTHON)
	@mypy --no-error-summary $(DOCS_PYTHON)
