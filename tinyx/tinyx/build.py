# SPDX-License-Identifier: BSD-2-Clause
"""tinyx build: from a recipe to an image's folder."""

import re
from pathlib import Path

from . import (
    base,
    image,
    initramfs,
    kconfig,
    kernel,
    namespace,
    oci,
    overlay,
    sizes,
    user_files,
    vmconfig,
)
from .application import Application, command_words
from .cleaning import Filter
from .common import TinyxError, say
from .recipe import NAME, Recipe, check
from .tree import Tree, link


def _gather(recipe: Recipe) -> tuple[Tree, Application]:
    own = user_files.read(recipe.files)
    if recipe.oci:
        tree, application = oci.load(recipe.oci, recipe)
        Filter(recipe.exclude, recipe.keep).apply(tree)
    elif recipe.packages or recipe.whitelist or recipe.keep or user_files.has_programs(own):
        return namespace.call(overlay.install, base.get(), recipe, own)
    else:
        tree, application = Tree(), Application(command_words(recipe.run or []))
        application.override(recipe)
        for name in "bin", "sbin":
            tree.make_folder(f"/usr/{name}")
            tree.put(f"/{name}", link(f"usr/{name}", initramfs.ORIGIN))
    user_files.lay(own, tree)
    return tree, application


def _ready_made(path: Path) -> bytes:
    content = path.read_bytes() if path.is_file() else b""
    if not content.startswith(b"\x7fELF") and not content.startswith(b"HdrS", 0x202):
        raise TinyxError(f"{path} is neither a bzImage nor an ELF kernel")
    return content


def build(recipe: Recipe, folder: Path, booted_from: Path) -> None:
    check(recipe)
    image.check_target(folder)
    vmconfig.quote(recipe.platform, str(booted_from))
    name = recipe.name or (folder.name if re.fullmatch(NAME, folder.name, re.A) else "tinyx")
    options = kconfig.settings(recipe.kernel_options)
    linux = _ready_made(recipe.kernel) if recipe.kernel else None

    tree, application = _gather(recipe)
    initramfs.finish(tree, application, base.get(), name)
    initramfs.add_modules(tree, recipe.modules)
    packed = initramfs.pack(tree, recipe.compression)
    measured = sizes.measure(tree)
    advised = sizes.memory_mib(measured, len(packed), recipe.compression, recipe.vcpus)
    memory = recipe.memory or advised
    if memory < advised - sizes.APPLICATION_MIB:
        say(f"warning: {memory} MiB of memory may be too little: this image wants {advised}")

    # The slowest step is the last, so that a mistake in the recipe shows early.
    if linux is None:
        linux = (
            kernel.build(recipe.platform, options, recipe.kernel_without) / "kernel"
        ).read_bytes()
    manifest = image.Manifest(
        recipe.platform,
        memory,
        recipe.vcpus,
        None if recipe.kernel else options,
        recipe.kernel_without,
        measured,
    )
    config = vmconfig.render(recipe.platform, name, booted_from, memory, recipe.vcpus)
    files = {"kernel": linux, "initramfs": packed, "vm.cfg": config.encode()}
    image.write(folder, {image.MANIFEST: manifest.encode(), **files})
