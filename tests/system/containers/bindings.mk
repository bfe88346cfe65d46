# SPDX-License-Identifier: BSD-2-Clause
# The Python and Go packages.

BINDING_TESTS := --with tests/system/containers/bindings.py --with $(O)/bindings/go-tests

.PHONY: binding-test-files installed-bindings build-installed-bindings test-sandbox

# Another group's lab may be building the library.
LOCKED_MAKE = mkdir -p $(O) && $(ENTER) flock $(O)/lab.lock make $(JOBS)

binding-test-files: system-test-files
	$(LOCKED_MAKE) $(O)/bindings/go-tests

$(O)/bindings/go-tests: $(wildcard tests/system/containers/go/*) $(GO_PACKAGE) $(GO_LIBRARY)
	$(call announce,GO)
	$(Q)$(GO_ENV) && go -C tests/system/containers/go test -c -vet=off -ldflags=-s -o $(abspath $@)

installed-bindings:
	$(LOCKED_MAKE) build-installed-bindings

# With the manual's commands. Go's example is built from what `make install` leaves, outside the checkout.
build-installed-bindings: $(O)/lib/libchaos.so
	rm -rf $(O)/bindings/installed
	pip install -q --root-user-action=ignore --no-cache-dir --no-compile --target $(O)/bindings/installed/python \
		./libchaos/python
	prefix=$$(mktemp -d) && trap 'rm -rf "$$prefix"' EXIT && \
	$(MAKE) -s install-libchaos install-go install-sandbox DESTDIR= PREFIX="$$prefix" && \
	$(call go_env,$$prefix) && go -C "$$prefix/share/doc/libchaos-dev/examples/sandbox" \
		build -ldflags=-s -o $(abspath $(O))/bindings/installed/sandbox

test-sandbox: system-test-files installed-bindings ## Have the Python and Go sandboxes serve 200 requests each
	images=$$(lab/tool images containers) && $(CONTAINERS_RUN) --memory 6144 --with "$$images/python.tar" \
		--with $(O)/bindings/installed --with tests/system/containers/sandbox_client.py \
		-- tests/system/containers/sandbox.sh
