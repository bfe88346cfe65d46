# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # systemd and the pod expand their own.
# The guide's commands, on a server with the packages and with systemd's cgroups. It has no control
# plane, and so no RuntimeClass: chaos is its default handler, and its pod is a static one.

# shellcheck source=tests/system/kubernetes/node.sh
. /share/node.sh
# shellcheck source=tests/system/linux/shared/container-images.sh
. /share/container-images.sh

ctr() {
	command ctr -n k8s.io "$@"
}

# Debian's containerd, and a kubelet whose units are laid out as kubeadm's are.
install_node() {
	cp -R /share/node/. /
	cp /share/kubelet /usr/bin
	mkdir -p /etc/cni/net.d /etc/kubernetes/manifests /usr/lib/systemd/system/kubelet.service.d
	cat >>/etc/containerd/config.toml <<-'END'
		[plugins."io.containerd.grpc.v1.cri".containerd]
		default_runtime_name = "chaos"
	END
	echo '{ "cniVersion": "1.0.0", "name": "pods", "type": "bridge", "isGateway": true,
		"ipam": { "type": "host-local", "subnet": "10.244.1.0/24" } }' >/etc/cni/net.d/pods.conf
	printf '%s\n' '[Service]' 'ExecStart=/usr/bin/kubelet' >/usr/lib/systemd/system/kubelet.service
	printf '%s\n' '[Service]' 'Environment=KUBELET_CONFIG_ARGS=--config=/etc/kubernetes/kubelet.yaml' ExecStart= \
		'ExecStart=/usr/bin/kubelet $KUBELET_CONFIG_ARGS' >/usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf
	print_kubelet_config systemd 'staticPodPath: /etc/kubernetes/manifests' >/etc/kubernetes/kubelet.yaml
	systemctl daemon-reload
	systemctl start containerd
}

# It stands for the sandbox's image too.
import_shell() {
	print_shell_archive "\"shell:1\",$(containerd config dump | sed -n 's/.*sandbox_image = //p')" |
		ctr image import -
}

kubelet_says() {
	curl -sSfk "https://127.0.0.1:10250/$1"
}

# What the pod has read from its host's directory is its last line, and it has started once.
has_echoed() {
	same "$(kubelet_says "containerLogs/default/hello-$HOSTNAME/hello" | uniq | xargs)" "xen $*"
}

has_no_scope() {
	same "$(systemctl list-units --all --no-legend 'chaos-*.scope')" ""
}

has_no_guest() {
	same "$(chaos list --json | jq length)" 1
}

test_the_guide_sets_up_a_node_whose_pod_outlasts_an_upgrade() {
	local guest

	trap '[[ -e passed ]] || journalctl -n 10 -o cat -u kubelet -u containerd' EXIT
	install_node
	import_shell
	sed -n '/^## Setting up/,/^The first/ { /apt install/d; s/^# //p }' /share/kubernetes.md >commands
	contains "$(<commands)" "restart kubelet"
	bash -e commands

	mkdir /srv/pod
	echo before >/srv/pod/word
	cat >/etc/kubernetes/manifests/hello.yaml <<-'END'
		apiVersion: v1
		kind: Pod
		metadata: { name: hello }
		spec:
		  terminationGracePeriodSeconds: 1
		  volumes: [ { name: host, hostPath: { path: /srv/pod } } ]
		  containers:
		    - name: hello
		      image: shell:1
		      command: [/bin/sh, -c, "read x </sys/hypervisor/type; while echo $x; do read x </host/word; /bin/sleep 3; done"]
		      resources: { limits: { memory: 64Mi } }
		      volumeMounts: [ { name: host, mountPath: /host } ]
	END
	in_time has_echoed before
	guest=$(chaos list --json | jq '.[1].id')
	(($(kubelet_says stats/summary | jq '.node.memory | .availableBytes + .workingSetBytes') > 3 << 30))
	same "$(kubelet_says stats/summary | jq '.pods[0].containers[0].memory.workingSetBytes > 0')" true

	dpkg --install /root/chaos/build/deb/{chaos,libchaos1,chaos-containerd}_*.deb
	systemctl restart chaosd containerd kubelet
	echo after >/srv/pod/next
	mv /srv/pod/next /srv/pod/word
	in_time has_echoed before after
	same "$(chaos list --json | jq '.[1].id')" "$guest"
	# Without a unit that wants them, it is only a matter of time until systemd takes these away.
	contains "$(systemctl show --property=DelegateControllers 'chaos-*.scope')" cpuset
	ping -c 1 -w 60 10.244.1.2

	rm /etc/kubernetes/manifests/hello.yaml
	in_time has_no_guest
	in_time fails 1 pgrep containerd-shim
	in_time has_no_scope
	systemctl stop kubelet containerd
	ip link delete cni0
	: >passed
}
