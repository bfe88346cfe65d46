# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Pods through the CRI, without a kubelet.

# shellcheck source=tests/system/kubernetes/node.sh
. /share/node.sh

need_runtime() {
	[[ -e /opt/tools/crictl ]] || cp /share/crictl /share/critest.test /opt/tools
	start_runtime 1
}

# run_critest HANDLER: prints the specs that pass. Those of images need registries, and no handler.
run_critest() {
	printf '%s\n' 'defaultTestContainerImage: docker.io/library/box:image' \
		'webServerTestImage: docker.io/library/web:image' >images.yaml
	critest.test -runtime-endpoint $CONTAINER_RUNTIME_ENDPOINT -runtime-handler "$1" -test-images-file images.yaml \
		-ginkgo.focus Conformance -ginkgo.skip 'Image Manager' -ginkgo.no-color -ginkgo.json-report "$1.json" &>"$1.log" || :
	jq -r '.[0].SpecReports[] | select(.State == "passed" and .LeafNodeType == "It").LeafNodeText' "$1.json" | sort
}

test_critest_passes_where_it_does_with_crun() {
	need_runtime
	import_for_cri registry.k8s.io/e2e-test-images/httpd:2.4.39-4 sh -c "echo httpd -D FOREGROUND >&2; $WEB_SERVER"
	run_critest chaos >with-chaos
	eventually pods_are_gone
	run_critest crun >with-crun
	jq -r '.[0].SpecReports[] | select(.State == "failed") | .LeafNodeText + ": " + .Failure.Message[:400]' chaos.json crun.json
	same "$(comm -13 with-chaos with-crun)" ""
	same "$(wc -l <with-crun)" "$(jq '.[0].PreRunStats.SpecsThatWillRun' crun.json)"
	echo "$(wc -l <with-chaos) specs pass" >notes
}
