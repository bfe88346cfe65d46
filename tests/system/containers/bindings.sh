# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# The Python and Go packages. Their tests are in bindings.py and go/.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

python_tests() {
	need_box
	python3 -X dev -W error /share/bindings.py "$@"
}

go_tests() {
	need_box
	cp /share/go-tests .
	./go-tests -test.timeout 10m "$@"
}

test_python_runs_forks_and_cancels() {
	python_tests MainPath
}

test_go_runs_forks_and_cancels() {
	go_tests -test.run '^TestMainPath'
}

# Only in test-all.

test_python_in_depth() {
	make_busybox_directory layout
	publish remote oci:layout:image
	REGISTRY=$REGISTRY python_tests InDepth
}

test_go_in_depth() {
	make_busybox_directory layout
	publish remote oci:layout:image
	REGISTRY=$REGISTRY go_tests -test.skip '^TestMainPath'
}
