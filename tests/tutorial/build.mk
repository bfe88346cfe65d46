# SPDX-License-Identifier: BSD-2-Clause
# It builds everything afresh, which takes too long for `make test`.

.PHONY: test-tutorial

test-tutorial: ## Follow the tutorial in a copy of the checkout
	tests/tutorial/run
