# SPDX-License-Identifier: BSD-2-Clause
# The Python and Go packages. Neither is compiled here but for the linters and the tests.

PYTHONDIR ?= $(PREFIX)/lib/python3/dist-packages
GO_MODULE := $(DATADIR)/gocode/src/chaos.invalid/chaos
PYTHON_PACKAGE := $(wildcard libchaos/python/chaos/*.py) libchaos/python/chaos/py.typed
GO_PACKAGE := $(wildcard libchaos/go/*.go) libchaos/go/go.mod
SANDBOX := $(wildcard $(addprefix libchaos/examples/sandbox/,*.py *.go go.mod))
SANDBOX_INSTALLED := $(DESTDIR)$(DATADIR)/doc/libchaos-dev/examples/sandbox

.PHONY: install-python install-go install-sandbox lint-bindings lint-go format-go

# For the Debian package and the lab. `make install` leaves Python's folders to pip.
install-lab: install-python
install-python:
	install -D -m 644 -t $(DESTDIR)$(PYTHONDIR)/chaos $(PYTHON_PACKAGE)

install: install-go install-sandbox
install-go:
	install -D -m 644 -t $(DESTDIR)$(GO_MODULE) $(GO_PACKAGE)

install-sandbox:
	install -D -m 644 -t $(SANDBOX_INSTALLED) $(SANDBOX)
	chmod 755 $(SANDBOX_INSTALLED)/sandbox.py
	sed -i 's|=> .*|=> $(GO_MODULE)|' $(SANDBOX_INSTALLED)/go.mod

GO_MODULES := libchaos/go libchaos/examples/sandbox tests/system/containers/go
GO_LIBRARY := $(O)/go/lib/libchaos.so.1
# $(call go_env,PREFIX): Go builds as a user's program does, against an installed library and by
# pkg-config. Its cache sees neither the header nor what pkg-config says, so it is told of both.
go_env = export GOROOT=$$(lab/tool source go) GOCACHE=$(CHAOS_CACHE)/go-build GOPATH=$(abspath $(O))/go/path \
	GOTOOLCHAIN=local GOPROXY=off GOFLAGS='-trimpath -buildvcs=false' PKG_CONFIG_PATH=$(1)/lib/pkgconfig \
	CGO_CPPFLAGS=-DCHAOS_SUM=$$(echo $(1) | cat - libchaos/chaos.h | cksum | cut -d ' ' -f 1) && \
	PATH=$$GOROOT/bin:$$PATH
GO_ENV = $(call go_env,$(abspath $(O))/go)

$(GO_LIBRARY): $(O)/lib/libchaos.so.1 libchaos/chaos.pc.in | $(O)/lib/libchaos.so
	$(Q)$(MAKE) -s install-libchaos DESTDIR= PREFIX=$(abspath $(O))/go

lint-all: lint-bindings lint-go
lint-bindings:
	@PYTHONPATH=libchaos/python python3 libchaos/bindings/check.py libchaos/chaos.h
	@MYPYPATH=libchaos/python mypy --no-error-summary --cache-dir $(O)/mypy-bindings \
		libchaos/python/chaos libchaos/bindings/check.py $(filter %.py,$(SANDBOX))
	@grep -qx 'version = "$(VERSION)"' libchaos/python/pyproject.toml || \
		{ echo 'libchaos/python/pyproject.toml lacks the version $(VERSION)'; exit 1; }

lint-go: $(GO_LIBRARY)
	@$(GO_ENV) && changes=$$(gofmt -d $(GO_MODULES)) && { [ -z "$$changes" ] || ! echo "$$changes"; } && \
		for module in $(GO_MODULES); do go -C $$module vet || exit; done

format-all: format-go
format-go:
	@$(GO_ENV) && gofmt -w $(GO_MODULES)
