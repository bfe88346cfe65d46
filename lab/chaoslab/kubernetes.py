# SPDX-License-Identifier: BSD-2-Clause
"""Kubernetes from conda-forge, etcd from Debian, and crictl and critest from their Go module."""

import shutil
from pathlib import Path

from . import cache, roots, sandbox
from .common import LabError, run

RELEASE = "1.34"
PROGRAMS = {
    "kubernetes-client": ["kubectl"],
    "kubernetes-node": ["kubelet"],
    "kubernetes-server": ["kube-apiserver", "kube-controller-manager", "kube-scheduler"],
}
CRI_TOOLS = f"sigs.k8s.io/cri-tools@v{RELEASE}.0"


def programs() -> Path:
    """Return a folder with PROGRAMS and etcd."""
    packages = [f"{name}={RELEASE}" for name in PROGRAMS]

    def build(out: Path) -> None:
        if not shutil.which("micromamba"):
            raise LabError("micromamba is needed to get Kubernetes, and is not installed")
        work = out / "unpacked"
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix"]
        run([*create, work / "conda", "--override-channels", "-c", "conda-forge", *packages])
        for names in PROGRAMS.values():
            for name in names:
                shutil.copy(work / "conda/bin" / name, out)
        roots.bootstrap(work / "debian", ["etcd-server"], ["--variant=extract"])
        shutil.copy(work / "debian/usr/bin/etcd", out)
        shutil.rmtree(work)

    return cache.entry("kubernetes", packages, build)


def node_files() -> Path:
    """Return a tree with Debian's containerd and the CNI plugins for a bridge, for a server."""
    packages = ["containerd", "containernetworking-plugins"]
    paths = [
        "etc/containerd/config.toml",
        "usr/lib/systemd/system/containerd.service",
        *(f"usr/bin/{name}" for name in ("containerd", "ctr")),
        *(f"usr/lib/cni/{name}" for name in ("bridge", "host-local", "loopback")),
    ]

    def build(out: Path) -> None:
        roots.bootstrap(out / "debian", packages, ["--variant=extract"])
        for path in paths:
            (out / "node" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(out / "debian" / path, out / "node" / path)
        shutil.rmtree(out / "debian")

    return cache.entry("node-files", [*packages, *paths], build) / "node"


def cri_tools() -> Path:
    """Return a folder with crictl and critest.test."""
    script = """export PATH=$2/bin:$PATH GOPATH=$1/go GOCACHE=$1/go/cache CGO_ENABLED=0
        export GOFLAGS='-mod=mod -modcacherw -ldflags=-s' GOTOOLCHAIN=local
        cd "$1"; go mod download "$3"; cd "go/pkg/mod/$3"; chmod -R u+w .
        go build -o "$1" ./cmd/crictl; go test -vet=off -c -o "$1" ./cmd/critest
        rm -r "$1/go" """

    def build(out: Path) -> None:
        command: list[str | Path] = ["bash", "-euc", script, "bash", out, roots.go(), CRI_TOOLS]
        run(sandbox.wrap(command, network=True))

    return cache.entry("cri-tools", [script, CRI_TOOLS], build)
