# SPDX-License-Identifier: BSD-2-Clause
"""The command line of lab/run."""

import argparse
import os
from pathlib import Path
from typing import NoReturn

from .common import LabError
from .hardware import CPU_MODELS

MEMORY_MIB = 4096
MIN_MEMORY_MIB = 768
MIN_DOM0_MIB = 256
MAX_CPUS = 16
MAX_PORT = 65535
SCRIPT_TIMEOUT = 900
# As --dom0-memory: Xen is given no dom0_mem=.
ALL = "all"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LabError(message)


def _parser(description: str | None) -> Parser:
    parser = Parser(prog="lab/run", description=description)
    add = parser.add_argument
    add(
        "--xen",
        choices=["noxs", "stock", "debug", "none"],
        default="noxs",
        help="stock implies --xenstore on, debug has assertions, and none is Linux alone",
    )
    add("--xenstore", choices=["off", "on"], help="whether xenstored runs")
    add("--clock", choices=["real", "counted"], default="real", help="counted: 1 ns an instruction")
    add("--init", choices=["minimal", "systemd"], default="minimal", help="systemd: from packages")
    add("--debug", action="store_true", help="Xen with assertions, and Dom0 with KASAN and more")
    add("--setup", type=Path, metavar="FILE", help="a script that installs those packages")
    add("--uefi", action="store_true", help="boot the server from UEFI, and not from a BIOS")
    add("--hosts", type=int, choices=[1, 2], default=1, help="2 adds the host peer")
    add("--uplink", type=int, metavar="PORT", help="join both hosts to the sandbox's loopback")
    add("--cpu", choices=list(CPU_MODELS), default="amd", help="intel runs only PV guests")
    add("--cpus", type=int, metavar="N", help="one for each NUMA node, or 2 under systemd")
    add("--numa", type=int, choices=[1, 2], default=1, help="the number of NUMA nodes")
    add("--memory", type=int, default=MEMORY_MIB, metavar="MIB", help="of each host (%(default)s)")
    add("--sparse", action="store_true", help="allow more memory than this machine has")
    add("--dom0-memory", metavar=f"MIB|{ALL}", help="a quarter of the host's by default")
    add("--share", type=Path, metavar="DIR", help="a folder to mount at /share")
    add("--no-linux", action="store_true", help="leave out the Linux images, and their build")
    add("--timeout", type=int, metavar="SECONDS", help=f"with SCRIPT, {SCRIPT_TIMEOUT} by default")
    add("script", nargs="?", type=Path, metavar="SCRIPT")
    return parser


def _check(options: argparse.Namespace) -> None:
    real_mib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
    pair, server = options.hosts > 1, options.init == "systemd"
    dom0 = options.dom0_memory
    dom0_fits = dom0 in (None, ALL) or (
        dom0.isdecimal() and MIN_DOM0_MIB <= int(dom0) < options.memory
    )
    faults = {
        f"--memory must be at least {MIN_MEMORY_MIB}": options.memory < MIN_MEMORY_MIB,
        f"--memory{' for two hosts' if pair else ''} is more than this machine's {real_mib} MiB": (
            options.memory > max(real_mib // options.hosts, MEMORY_MIB) and not options.sparse
        ),
        f"--dom0-memory must be {ALL}, or at least {MIN_DOM0_MIB} and less than --memory": (
            not dom0_fits
        ),
        "--dom0-memory needs --init minimal, as the packages size a server's": dom0 and server,
        f"--cpus must be from 1 to {MAX_CPUS}": not 1 <= options.cpus <= MAX_CPUS,
        "--cpus and --memory must be multiples of --numa": (
            options.cpus % options.numa or options.memory % options.numa
        ),
        "--hosts 2 needs --clock real, as two hosts cannot share a counted clock": (
            pair and options.clock == "counted"
        ),
        "--sparse needs --init minimal and one NUMA node": (
            options.sparse and (server or options.numa > 1)
        ),
        "--hosts 2 needs --init minimal": pair and server,
        "--uplink needs --hosts 2, and a port": (
            options.uplink is not None and not (pair and 0 < options.uplink <= MAX_PORT)
        ),
        "--debug needs --init minimal, --xen noxs and --cpu amd": (
            options.debug and (server or options.xen == "stock" or options.cpu != "amd")
        ),
        "--xen debug needs --init minimal": options.xen == "debug" and server,
        "--xen none needs one host, --init minimal, no XenStore and no --debug": (
            options.xen == "none" and (pair or server or options.xenstore == "on" or options.debug)
        ),
        "--setup needs --init systemd": options.setup and not server,
        "--uefi needs --init systemd": options.uefi and not server,
        "--timeout must be at least 1": options.timeout is not None and options.timeout < 1,
        f"--share: {options.share} is not a folder": options.share and not options.share.is_dir(),
        "--xen stock needs --xenstore on": options.xen == "stock" and options.xenstore == "off",
    }
    for message, applies in faults.items():
        if applies:
            raise LabError(message)


def parse(description: str | None) -> argparse.Namespace:
    """Return the checked options, with the defaults that depend on one another filled in."""
    options = _parser(description).parse_args()
    if options.cpus is None:
        options.cpus = 2 if options.init == "systemd" else options.numa
    _check(options)
    options.xenstore = options.xenstore or ("on" if options.xen == "stock" else "off")
    options.share = options.share.resolve() if options.share else None
    if options.script and not options.timeout:
        options.timeout = SCRIPT_TIMEOUT
    return options


def dom0_mib(options: argparse.Namespace) -> int | None:
    """Return the size of the minimal Dom0, or None if Xen is to give it all memory."""
    if options.dom0_memory:
        return None if options.dom0_memory == ALL else int(options.dom0_memory)
    # KASAN shadows every address of the host's RAM.
    shadow = options.memory // 8 if options.debug else 0
    return int(min(max(options.memory // 4, 512), 4096) + shadow)
