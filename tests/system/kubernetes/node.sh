# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Making a lab host into a node. What concerns chaos is as docs/guides/kubernetes.md has it.

SHIPPED=/usr/share/chaos/kubernetes
WEB_SERVER='echo hello >/tmp/index.html; trap exit TERM; httpd -f -h /tmp & wait'
export CONTAINER_RUNTIME_ENDPOINT=unix:///run/containerd/containerd.sock KUBECONFIG=/run/kubeconfig

# As `eventually`, for a kubelet's pace.
in_time() {
	local deadline=$((SECONDS + 240))

	until "$@" 2>/dev/null; do
		((SECONDS < deadline)) || break
		sleep 6
	done
	"$@"
}

# print_kubeconfig ADDRESS
print_kubeconfig() {
	cat <<-END
		{ "apiVersion": "v1", "kind": "Config", "current-context": "lab",
		  "clusters": [ { "name": "lab", "cluster": { "server": "https://$1:6443", "insecure-skip-tls-verify": true } } ],
		  "users": [ { "name": "lab", "user": { "token": "lab" } } ],
		  "contexts": [ { "name": "lab", "context": { "cluster": "lab", "user": "lab" } } ] }
	END
}

# print_kubelet_config CGROUP-DRIVER LINE
print_kubelet_config() {
	cat <<-END
		apiVersion: kubelet.config.k8s.io/v1beta1
		kind: KubeletConfiguration
		authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
		authorization: { mode: AlwaysAllow }
		cgroupDriver: $1
		makeIPTablesUtilChains: false
		resolvConf: ""
		$2
	END
}

# import_for_cri REPOSITORY:TAG COMMAND...: BusyBox, with the pgrep that Debian's lacks.
import_for_cri() {
	local layout=/tmp/cri-image words=("${@:2}")

	make_busybox_directory $layout --config.env PATH=/bin "${words[@]/#/--config.cmd=}"
	mkdir $layout/bin
	printf '%s\n' '#!/bin/sh' 'exec pidof "$@"' | install /dev/stdin $layout/bin/pgrep
	tar -C $layout --remove-files -cf $layout.tar bin
	umoci raw add-layer --image $layout:image $layout.tar
	tar -C $layout -c . | ctr -n k8s.io image import --base-name "${1%:*}" - >/dev/null
	[[ $1 == *:image ]] || ctr -n k8s.io image tag "${1%:*}:image" "$1" >/dev/null
	rm -r $layout
}

# start_runtime NUMBER: containerd, whose pods are in 10.244.NUMBER.0/24.
start_runtime() {
	[[ ! -e /run/containerd.pid ]] || return 0
	mkdir -p /etc/cni/net.d
	cat >/etc/cni/net.d/pods.conflist <<-END
		{ "cniVersion": "1.0.0", "name": "pods", "plugins": [
		  { "type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
		    "ipam": { "type": "host-local", "subnet": "10.244.$1.0/24", "routes": [ { "dst": "0.0.0.0/0" } ] } },
		  { "type": "portmap", "capabilities": { "portMappings": true } } ] }
	END
	cat - $SHIPPED/containerd.toml >/etc/containerd/config.toml <<-END
		version = 2
		[plugins."io.containerd.grpc.v1.cri"]
		sandbox_image = "docker.io/library/pause:image"
		cni.bin_dir = "/usr/lib/cni"
		[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
		runtime_type = "io.containerd.runc.v2"
		[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.crun]
		runtime_type = "io.containerd.runc.v2"
		options.BinaryName = "crun"
	END
	mount --make-rshared /
	daemon start containerd
	# shellcheck source=tests/system/linux/shared/container-images.sh
	. /share/container-images.sh
	import_for_cri docker.io/library/pause:image tail -f /dev/null
	import_for_cri docker.io/library/box:image sh
	import_for_cri docker.io/library/web:image sh -c "$WEB_SERVER"
}

# start_node NUMBER: its name is the address at which the control plane reaches it.
start_node() {
	start_runtime "$1"
	ip route add "10.244.$((3 - $1)).0/24" via "198.19.1.$((3 - $1))"
	sysctl -qw net.ipv4.ip_forward=1
	print_kubeconfig 198.19.2.2 >$KUBECONFIG
	printf '%032d\n' "$1" >/etc/machine-id
	print_kubelet_config cgroupfs 'syncFrequency: 20s' >/run/kubelet.yaml
	cp /share/kubelet /opt
	setsid chaos-kubelet /opt/kubelet --config /run/kubelet.yaml --kubeconfig $KUBECONFIG \
		--hostname-override "127.0.1.$1" --node-ip "198.19.1.$1" --housekeeping-interval 20s \
		</dev/null &>/var/log/kubelet.log &
	until curl -sf 127.0.0.1:10248/healthz >/dev/null; do
		kill -0 $! || fail "$(tail -n 1 /var/log/kubelet.log)" || return
		sleep 2
	done
}

# Nothing of any pod: no guest, vif, shim, file server, mount or file.
pods_are_gone() {
	local left=(/run/chaos/names/* /sys/class/net/v[ei]* /run/containerd/s/* /run/netns/* /sys/bus/noxs/devices/*
		/run/containerd/io.containerd.runtime.v2.task/k8s.io/* /var/lib/kubelet/pods/* /var/log/chaos/*.*.*)

	same "${left[*]}" "" && fails 1 pgrep -r R,S,D '^(containerd-shim|9p-)' &&
		fails 1 grep -E 'overlay|kubelet/pods|containerd' /proc/mounts
}
