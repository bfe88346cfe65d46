# SPDX-License-Identifier: BSD-2-Clause
"""vm.cfg: an xl.cfg file for Xen, or a -readconfig file for QEMU."""

from pathlib import Path

from .common import TinyxError

XEN = """\
# Start it with `chaos create --wait vm.cfg` or `xl create vm.cfg`. If you move this folder,
# add these words, from inside it: 'kernel="kernel"' 'ramdisk="initramfs"'
name = {name}
type = "pvh"
kernel = {kernel}
ramdisk = {initramfs}
memory = {memory}
vcpus = {vcpus}
vif = [ "bridge=xenbr0" ]
# The first three words shorten the boot, and the next keeps an idle guest asleep.
extra = "quiet noreplace-smp percpu_alloc=page tsc=nowatchdog ip=198.18.0.2/16"
"""
KVM = """\
# qemu-system-x86_64 -readconfig vm.cfg -nographic -no-reboot -nic user,model=virtio-net-pci
# Add -accel kvm if you have it. If you move this folder, add these words, from inside it:
# -kernel kernel -initrd initramfs
[name]
guest = {name}

[machine]
type = "q35"
kernel = {kernel}
initrd = {initramfs}
append = "quiet ip=dhcp"

[memory]
size = "{memory}M"

[smp-opts]
cpus = "{vcpus}"

[device]
driver = "virtio-rng-pci"
"""


def quote(platform: str, text: str) -> str:
    if not text.isprintable() or platform == "kvm" and '"' in text:
        raise TinyxError(f"a {platform} guest's config cannot name {text!r}")
    if platform == "xen":
        text = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{text}"'


def render(platform: str, name: str, folder: Path, memory: int, vcpus: int) -> str:
    return (XEN if platform == "xen" else KVM).format(
        name=quote(platform, name),
        kernel=quote(platform, str(folder / "kernel")),
        initramfs=quote(platform, str(folder / "initramfs")),
        memory=memory,
        vcpus=vcpus,
    )
