# SPDX-License-Identifier: BSD-2-Clause
"""The command line."""

import argparse
import ipaddress
import os
import signal
import sys
from pathlib import Path

from . import image, recipe
from .build import build
from .common import TinyxError, describe, say
from .minimize import minimize
from .trial import Trial

BUILD_ROWS = 6


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError(f'"{text}" is not a number from 1 to 65535')
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f'"{text}" has no "="')
    return name, value


def _address(text: str) -> str:
    try:
        if "/" in text:
            return str(ipaddress.IPv4Interface(text))
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'"{text}" is not ADDRESS/PREFIX')


def _describe_build(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_build)
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help="a Debian 13 package, or a RECIPE.toml")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the image's folder")
    add("--recipe", type=Path, metavar="FILE", help="a TOML file, which the options add to")
    add("--oci", metavar="ARCHIVE", help="an OCI or `docker save` archive, in place of packages")
    add("--run", metavar="COMMAND", help="what the guest runs (default: the package's service)")
    add("--platform", choices=recipe.PLATFORMS, help="(default: xen)")
    add("--name", help="the guest's name (default: DIR's)")
    add("--user", metavar="USER[:GROUP]", help="who runs the command")
    add("--workdir", metavar="PATH", help="where the command runs")
    add("--env", type=_pair, action="append", metavar="NAME=VALUE", help="set a variable")
    add("--ready", metavar="WHEN", help="auto (the default), listen, start, or a port's number")
    for flag, key, kind, metavar, text in (
        ("--file", "files", _pair, "PATH=SOURCE", "put your file or folder SOURCE at PATH"),
        ("--whitelist", "whitelist", str, "PACKAGE", "add a package that nothing depends on"),
        ("--blacklist", "blacklist", str, "PACKAGE", "leave a dependency out"),
        ("--exclude", "exclude", str, "PATTERN", "leave files out"),
        ("--keep", "keep", str, "PATTERN", "keep files that would be left out"),
        ("--module", "modules", str, "FILE", "load a module of --kernel's at boot"),
        ("--kernel-option", "kernel_options", str, "NAME[=VALUE]", "set a kernel option"),
    ):
        add(flag, dest=key, type=kind, action="append", metavar=metavar, help=text)
    add("--kernel", metavar="FILE", help="use this kernel, and build none")
    add("--memory", type=int, metavar="MIB", help="(default: from the image's size)")
    add("--vcpus", type=int, metavar="N", help="(default: 1)")
    add("--compression", choices=recipe.COMPRESSIONS, help="of the initramfs (default: lz4)")
    add("--at", type=Path, metavar="DIR", help="where vm.cfg will find the image, if not in -o")


def _build(arguments: argparse.Namespace) -> None:
    files = [Path(word) for word in arguments.packages if word.endswith(".toml")]
    files += filter(None, [arguments.recipe])
    if len(files) > 1:
        raise TinyxError("give one recipe at most")
    wanted = recipe.load(files[0]) if files else recipe.Recipe()
    settings = {k: v for k, v in vars(arguments).items() if k in recipe.KEYS and v is not None}
    settings["packages"] = [word for word in arguments.packages if not word.endswith(".toml")]
    for key in settings.keys() & {"env", "files"}:
        settings[key] = dict(settings[key])
    recipe.apply(wanted, settings, Path())
    folder = Path(os.path.realpath(arguments.output))
    build(wanted, folder, arguments.at or folder)
    print(image.report(folder, BUILD_ROWS))
    memory = image.read_manifest(folder).memory
    print(f"\nWrote {arguments.output / 'vm.cfg'}, for a guest of {memory} MiB.")


def _describe_size(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=lambda given: print(image.report(given.image, given.top)))
    parser.add_argument("image", type=Path, metavar="DIR")
    parser.add_argument("--top", type=_positive, default=20, metavar="N", help="rows (default: 20)")


def _describe_minimize(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_minimize)
    add = parser.add_argument
    add("image", type=Path, metavar="DIR", help="an image, whose kernel is replaced at the end")
    add("options", nargs="+", metavar="OPTION", help="a kernel option to try without")
    add("--test", required=True, metavar="COMMAND", help="checks $TINYX_ADDRESS:$TINYX_PORT")
    add("--boot", metavar="COMMAND", help="boots $TINYX_KERNEL, and prints its console")
    add("--port", type=_positive, default=80, help="the guest's TCP port (default: 80)")
    add("--address", type=_address, default="198.18.0.2/16", help="a Xen guest's (%(default)s)")
    add("--timeout", type=_positive, default=120, metavar="SECONDS", help="to boot or test (120)")


def _minimize(given: argparse.Namespace) -> None:
    manifest = image.read_manifest(given.image)
    trial = Trial(
        folder=given.image.resolve(),
        platform=manifest.platform,
        memory=manifest.memory,
        vcpus=manifest.vcpus,
        test=given.test,
        boot=given.boot,
        port=given.port,
        address=given.address,
        timeout=given.timeout,
    )
    minimize(trial, given.options)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tinyx", description="Build small Linux VMs.")
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    for verb, describe_verb, text in (
        ("build", _describe_build, "make a kernel, an initramfs and a vm.cfg"),
        ("size", _describe_size, "say what takes the space in an image"),
        ("minimize", _describe_minimize, "drop the kernel options that a test does not need"),
    ):
        describe_verb(verbs.add_parser(verb, help=text, description=text))
    arguments = parser.parse_args()
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        arguments.action(arguments)
        sys.stdout.flush()
    except TinyxError as error:
        say(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        say(describe(error))
    except MemoryError:
        say("this machine has too little memory to hold the image")
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    return 1
