# SPDX-License-Identifier: BSD-2-Clause
"""The emulated machine, as a QEMU command line."""

from dataclasses import dataclass
from pathlib import Path

from .hardware import Hardware

# All that a server is given. Its sizes come from the packages, and no mitigation is turned off.
# QEMU's XSAVE and XRSTOR ignore CR0.TS, so with lazy switching domains get each other's registers.
XEN_OPTIONS = "console=com1 com1=115200,8n1 spec-ctrl=eager-fpu"
# QEMU's memory starts as zeros, and takes none of the machine's until it is written.
DIRECT_XEN_OPTIONS = "bootscrub=off"
LINUX_OPTIONS = [
    "console=hvc0 loglevel=5",
    # Whatever the kernel complains of ends the run.
    "oops=panic panic_on_warn=1 panic=-1",
    # Self-tests that take seconds under emulation.
    "cryptomgr.notests",
]
DEBUG_XEN_OPTIONS = "dom0=pvh"
# Its drivers are built in. So netback gets what debian/modprobe/chaos.conf says from here.
DEBUG_LINUX_OPTIONS = "LAB_DEBUG=yes xen_netback.rx_stall_timeout_msecs=0"
# Each of Dom0's system calls makes QEMU look its code up again, in a table on the heap.
HUGE_PAGES = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1"
# The first host runs the script. lab/dom0/init knows them by these names.
HOSTS = ("lab", "peer")
# Between two hosts: eth0 for the bridges, eth1 for `on`, and eth2 for migrations.
LINKS = ("segment", "control", "migration")
# On eth3, each host is at .15 and the loopback of its sandbox at .2.
UPLINK = "198.19.2.0/24"


def _quote(path: Path) -> str:
    return str(path).replace(",", ",,")


@dataclass(frozen=True)
class DirectBoot:
    """QEMU loads Xen and Dom0 itself, and a reboot ends it."""

    disks: list[Path]
    xen: Path
    kernel: Path
    initrd: Path
    dom0_mib: int | None
    debug: bool

    def options(self, host: str, scratch: Path) -> list[str | Path]:
        line: list[str | Path] = ["-no-reboot"]
        for_xen = [XEN_OPTIONS, DIRECT_XEN_OPTIONS]
        for_linux = [*LINUX_OPTIONS, f"LAB_HOST={host}"]
        if self.dom0_mib:
            for_xen += [f"dom0_mem={self.dom0_mib}M,max:{self.dom0_mib}M"]
        if self.debug:
            for_xen += [DEBUG_XEN_OPTIONS]
            for_linux += [DEBUG_LINUX_OPTIONS]
            # A PVH Dom0 does not know its machine addresses, so its devices need an IOMMU.
            line += ["-device", "intel-iommu,intremap=on"]
            for kind in "blk", "serial", "9p", "net":
                line += ["-global", f"virtio-{kind}-pci.disable-legacy=on"]
            line += ["-global", "virtio-device.iommu_platform=on"]
        # QEMU splits a module's path from its arguments at the first space.
        (scratch / "vmlinux").symlink_to(self.kernel)
        line += ["-kernel", self.xen, "-append", " ".join(for_xen)]
        return [*line, "-initrd", f"vmlinux {' '.join(for_linux)},../{self.initrd.name}"]


@dataclass(frozen=True)
class BareBoot:
    """Dom0's system with no Xen below it, for a baseline."""

    disks: list[Path]
    kernel: Path
    initrd: Path

    def options(self, host: str, _scratch: Path) -> list[str | Path]:
        words = " ".join([*LINUX_OPTIONS, f"LAB_HOST={host}"]).replace("hvc0", "ttyS0")
        return ["-no-reboot", "-kernel", self.kernel, "-initrd", self.initrd, "-append", words]


@dataclass(frozen=True)
class FirmwareBoot:
    """The machine boots GRUB, and may reboot."""

    disks: list[Path]
    # Holds the firmware as OVMF.fd, and its system partition as esp/. Without it, a BIOS boots.
    uefi: Path | None

    def options(self, _host: str, _scratch: Path) -> list[str | Path]:
        if not self.uefi:
            return []
        line: list[str | Path] = ["-bios", self.uefi / "OVMF.fd"]
        line += [
            "-drive",
            f"file=fat:{_quote(self.uefi)}/esp,format=raw,if=none,id=esp,readonly=on",
        ]
        # Its late slot leaves the other disks their names.
        return [*line, "-device", "virtio-blk-pci,drive=esp,addr=0x10,bootindex=0"]


Boot = DirectBoot | BareBoot | FirmwareBoot


@dataclass(frozen=True)
class Machine:
    name: str
    has_neighbour: bool
    hardware: Hardware
    boot: Boot
    share: Path | None
    uplink: int | None

    def command(self, scratch: Path, interactive: bool) -> list[str | Path]:
        """Return the command. It wants the FIFOs that session.py makes in `scratch`.

        Each host has a `scratch` of its own, beside the initrd and the links' sockets.
        """
        console = "stdio,signal=off" if interactive else "null"
        line: list[str | Path] = ["env", "-C", scratch, f"TMPDIR={scratch}"]
        line += [HUGE_PAGES, "qemu-system-x86_64"]
        line += ["-machine", "q35,sata=off,smbus=off,i8042=off", *self.hardware.options()]
        line += ["-nodefaults", "-display", "none", "-nic", "none"]
        line += self.boot.options(self.name, scratch)
        for number, disk in enumerate(self.boot.disks):
            line += ["-drive", f"file={_quote(disk)},format=raw,if=none,id=d{number},snapshot=on"]
            line += ["-device", f"virtio-blk-pci,drive=d{number}"]
        line += ["-device", "virtio-serial-pci,max_ports=3"]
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
        return line

    def _links(self) -> list[str]:
        index = HOSTS.index(self.name)
        role = "server=off,reconnect-ms=100" if index else "server=on"
        line = []
        for number, link in enumerate(LINKS):
            mac = f"02:00:00:00:{number:02x}:{index + 1:02x}"
            line += ["-netdev", f"stream,id={link},addr.type=unix,addr.path=../{link},{role}"]
            line += ["-device", f"virtio-net-pci,netdev={link},mac={mac},romfile="]
        if self.uplink:
            forward = f"tcp:127.0.1.{index + 1}:{self.uplink}-:{self.uplink}"
            line += ["-netdev", f"user,id=uplink,net={UPLINK},ipv6=off,hostfwd={forward}"]
            line += ["-device", "virtio-net-pci,netdev=uplink,romfile="]
        return line
