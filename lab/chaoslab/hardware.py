# SPDX-License-Identifier: BSD-2-Clause
"""The emulated machine's processors and memory."""

from dataclasses import dataclass

# QEMU's MWAIT makes Xen panic, and its RDTSCP crashes PVH Linux. It has no VMX, so the Intel model
# runs PV guests alone. Without check=off it lists each feature of the model that it lacks.
CPU_MODELS = {
    "amd": "EPYC,+svm,+npt,-monitor,-rdtscp,check=off",
    "intel": "Skylake-Client,-monitor,check=off",
}


@dataclass(frozen=True)
class Hardware:
    cpu: str
    cpus: int
    nodes: int
    memory_mib: int
    counted: bool
    sparse: bool

    def options(self) -> list[str]:
        """Return QEMU's options. On the counted clock the CPUs take turns in one thread."""
        parallel = self.cpus > 1 and not self.counted
        line = ["-accel", f"tcg,thread={'multi' if parallel else 'single'}"]
        line += ["-cpu", CPU_MODELS[self.cpu], "-m", str(self.memory_mib)]
        line += ["-smp", f"{self.cpus},sockets={self.nodes}"]
        if self.counted:
            line += ["-icount", "shift=0,sleep=off"]
        # Unlike other memory, a memfd is not counted against the machine's, and has no huge pages.
        if self.sparse:
            line += ["-object", f"memory-backend-memfd,id=all,size={self.memory_mib}M"]
            line += ["-machine", "memory-backend=all"]
        for node in range(self.nodes if self.nodes > 1 else 0):
            size = f"size={self.memory_mib // self.nodes}M"
            line += ["-object", f"memory-backend-ram,id=node{node},{size}"]
            line += ["-numa", f"node,nodeid={node},memdev=node{node}"]
            line += ["-numa", f"cpu,node-id={node},socket-id={node}"]
        return line
