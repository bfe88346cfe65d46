# SPDX-License-Identifier: BSD-2-Clause

TIDY_FILES += tests/bench/longest-silence.c

.PHONY: bench-migrate

bench-migrate: ## Time migrations between two hosts, always on the real clock
	@mkdir -p $(O)/bench
	lab/run --hosts 2 --no-linux --xenstore on --memory 3072 --timeout 3600 \
		tests/bench/migrate.sh >$(O)/bench/migrate-real.txt
	@python3 tests/bench/migrate_report.py $(O)/bench/migrate-real.txt

$(O)/tools/longest-silence: $(call objects,tests/bench/longest-silence.c)
	$(call link,)

install-bench-tools: $(O)/tools/longest-silence
