# SPDX-License-Identifier: BSD-2-Clause
# The linters and type checkers. A fragment adds its C files to TIDY_FILES, and
# sets TIDY_FLAGS on tidy/FILE where they are not built as user space.

RUFF_VERSION := 0.14.0
RUFF = $(CHAOS_CACHE)/ruff-$(RUFF_VERSION)/bin/ruff
TRACKED = $(wildcard $(shell find . -name build -prune -o -name .git -prune -o -type f -printf '%P\n'))
C_FILES = $(filter %.c %.h,$(TRACKED))
SHELL_FILES = $(sort $(filter %.sh %.bash,$(TRACKED)) $(shell grep -lsE '^.!.*/(ba)?sh$$' $(TRACKED)))
TIDY_FLAGS = $(HOST_FLAGS)

.PHONY: lint format lint-all lint-format lint-python lint-shell lint-licence lint-sparse

lint: ## Run every linter and type checker
	$(ENTER) $(MAKE) $(JOBS) --output-sync lint-all

format: ## Reformat the C, Python and Go code
	$(ENTER) $(MAKE) format-all

format-all: $(RUFF)
	@clang-format -i $(C_FILES)
	@$(RUFF) format -q

lint-all: all lint-format lint-python lint-shell lint-licence lint-sparse \
	$(addprefix tidy/,$(TIDY_FILES))

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

tidy/%.c:
	@mk/tidy $*.c $(TIDY_FLAGS)

# Debian 13 has no ruff package.
$(RUFF):
	pip install -q --root-user-action=ignore --target $(dir $(@D)) ruff==$(RUFF_VERSION)

lint-python: $(RUFF)
	@$(RUFF) check -q
	@$(RUFF) format -q --diff
	@MYPYPATH=libchaos/python mypy --no-error-summary lab/chaoslab $(wildcard lab/enter lab/run lab/tool tests/bench/*.py)
	@mypy --no-error-summary tests/bench/toolstack/*.py
	@MYPYPATH=tinyx mypy --no-error-summary tinyx/tinyx tinyx/launcher tests/tinyx

lint-shell:
	@shellcheck -x $(SHELL_FILES)

lint-licence:
	@! grep -L SPDX-License-Identifier \
		$(filter-out %.md %.patch docs/%.svg .git% LICENSES/% debian/changelog debian/source/format debian/%.symbols \
			tests/configs/% tests/fuzz/inputs/% tests/system/saved/%,$(TRACKED)) | \
		sed 's/$$/: no SPDX line/' | grep .
