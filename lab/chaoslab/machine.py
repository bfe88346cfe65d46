# SPDX-License-Identifier: BSD-2-Clause
"""The emulated machine, as a QEMU command line."""

from dataclasses import dataclass
from pathlib import Path

# "-cpu max" crashes Dom0. This one has nested paging, which PVH guests need.
CPU = "qemu64,+svm,+npt,+ssse3,+sse4.1,+sse4.2,+popcnt,+rdrand,+fsgsbase"
XEN_OPTIONS = [
    "console=com1 com1=115200,8n1 dom0_max_vcpus=1 spec-ctrl=no xpti=false",
    # QEMU's memory starts as zeros, and takes none of the machine's until it is written.
    "bootscrub=off",
]
LINUX_OPTIONS = [
    "console=hvc0 loglevel=5 mitigations=off",
    # Whatever the kernel complains of ends the run.
    "oops=panic panic_on_warn=1 panic=-1",
    # Self-tests that take seconds under emulation.
    "cryptomgr.notests",
]
DEBUG_XEN_OPTIONS = "dom0=pvh"
# Its drivers are built in. lab/dom0/init says why netback gets this.
DEBUG_LINUX_OPTIONS = "LAB_DEBUG=yes xen_netback.rx_stall_timeout_msecs=0"
# Each of Dom0's system calls makes QEMU look its code up again, in a table on the heap.
HUGE_PAGES = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"
# The first host runs the script. lab/dom0/init knows them by these names.
HOSTS = ("lab", "peer")
# Between two hosts: eth0 for the bridges, eth1 for `on`, and eth2 for migrations.
LINKS = ("segment", "control", "migration")


def _quote(path: Path) -> str:
    return str(path).replace(",", ",,")


def xen_options(memory_mib: int, debug: bool = False) -> str:
    dom0_mib = min(max(memory_mib // 4, 512), 4096)
    if debug:
        dom0_mib += memory_mib // 8  # KASAN shadows every address of the host's RAM.
    return " ".join([*XEN_OPTIONS, f"dom0_mem={dom0_mib}M,max:{dom0_mib}M"])


@dataclass(frozen=True)
class BootFiles:
    xen: Path
    kernel: Path
    initrd: Path


@dataclass(frozen=True)
class Machine:
    name: str
    has_neighbour: bool
    # Without these, the machine boots from its disk, and may reboot.
    boot_files: BootFiles | None
    disk: Path
    memory_mib: int
    counted: bool
    share: Path | None
    debug: bool

    def command(self, scratch: Path, interactive: bool) -> list[str | Path]:
        """Return the command. It wants the FIFOs that session.py makes in `scratch`.

        Each host has a `scratch` of its own, beside the initrd and the links' sockets.
        """
        console = "stdio,signal=off" if interactive else "null"
        line: list[str | Path] = ["env", "-C", scratch, f"TMPDIR={scratch}"]
        line += [HUGE_PAGES, "qemu-system-x86_64"]
        line += ["-accel", "tcg", "-machine", "q35,sata=off,smbus=off,i8042=off", "-cpu", CPU]
        line += ["-smp", "1", "-m", str(self.memory_mib)]
        line += ["-nodefaults", "-display", "none", "-nic", "none"]
        if self.debug:
            # A PVH Dom0 does not know its machine addresses, so its devices need an IOMMU.
            line += ["-device", "intel-iommu,intremap=on"]
            for kind in "blk", "serial", "9p", "net":
                line += ["-global", f"virtio-{kind}-pci.disable-legacy=on"]
            line += ["-global", "virtio-device.iommu_platform=on"]
        if self.boot_files:
            line += self._direct_boot(self.boot_files, scratch)
        line += ["-drive", f"file={_quote(self.disk)},format=raw,if=none,id=root,snapshot=on"]
        line += ["-device", "virtio-blk-pci,drive=root", "-device", "virtio-serial-pci,max_ports=3"]
        line += ["-chardev", f"{console},id=console,logfile=console", "-serial", "chardev:console"]
        for number, name in enumerate(("stdout", "stderr"), start=1):
            line += ["-chardev", f"file,id={name},path={name}"]
            line += ["-device", f"virtserialport,chardev={name},nr={number}"]
        line += ["-monitor", "pipe:monitor"]
        if self.share:
            share = f"local,id=share,path={_quote(self.share)},security_model=none,multidevs=remap"
            line += ["-fsdev", share, "-device", "virtio-9p-pci,fsdev=share,mount_tag=share"]
        if self.has_neighbour:
            line += self._links()
        if self.counted:
            line += ["-icount", "shift=0,sleep=off"]
        return line

    def _direct_boot(self, files: BootFiles, scratch: Path) -> list[str | Path]:
        # QEMU splits a module's path from its arguments at the first space.
        (scratch / "vmlinux").symlink_to(files.kernel)
        options = " ".join([*LINUX_OPTIONS, f"LAB_HOST={self.name}"])
        for_xen = xen_options(self.memory_mib, self.debug)
        if self.debug:
            options += f" {DEBUG_LINUX_OPTIONS}"
            for_xen += f" {DEBUG_XEN_OPTIONS}"
        line: list[str | Path] = ["-no-reboot", "-kernel", files.xen, "-append", for_xen]
        return [*line, "-initrd", f"vmlinux {options},../{files.initrd.name}"]

    def _links(self) -> list[str]:
        index = HOSTS.index(self.name)
        role = "server=off,reconnect-ms=100" if index else "server=on"
        line = []
        for number, link in enumerate(LINKS):
            mac = f"02:00:00:00:{number:02x}:{index + 1:02x}"
            line += ["-netdev", f"stream,id={link},addr.type=unix,addr.path=../{link},{role}"]
            line += ["-device", f"virtio-net-pci,netdev={link},mac={mac},romfile="]
        return line
