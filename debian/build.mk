# SPDX-License-Identifier: BSD-2-Clause

.PHONY: deb

deb: ## Build the Debian packages in build/deb; NO_LINUX=1 leaves out the Linux images
	@lab/tool packages $(if $(NO_LINUX),no-linux,all)
	@ls $(O)/deb/*.deb
