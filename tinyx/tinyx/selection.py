# SPDX-License-Identifier: BSD-2-Clause
"""Choosing, from a root with the packages installed, the files that the application needs."""

import contextlib
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from . import elf, interpreters, keys, packages, units, user_files
from .application import PATH, Application, account, command_words
from .cleaning import Filter
from .common import TinyxError, default_list, say
from .disk import Disk
from .packages import Package
from .recipe import Recipe
from .tree import Tree, encode, folder, resolve

LIBRARY_FOLDERS = ["/usr/lib/x86_64-linux-gnu", "/usr/lib", "/usr/local/lib"]
SHARED_LIBRARY = re.compile(rf"({'|'.join(LIBRARY_FOLDERS)})/[^/]+\.so(\.[^/]*)?")
# The folders and links that every package takes for granted.
SKELETON = "base-files"
# No package owns these, and they are already there before the first one is installed.
BASE_FILES = ["/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/ld.so.cache"]
GENERATED = "(made by package scripts)"


class Selection:
    def __init__(self, root: Disk, recipe: Recipe, applets: Collection[str]) -> None:
        self.root = root
        self.recipe = recipe
        self.applets = applets
        self.tree = Tree()
        self.filter = Filter([*default_list("exclude"), *recipe.exclude], recipe.keep)
        self.blacklist = {*default_list("blacklist"), *recipe.blacklist}
        self.packages = packages.installed(root)
        self.owners = {path: p.name for p in self.packages.values() for path in p.files}
        self.unscanned: list[str] = []
        self.left_out: set[str] = set()  # The files and folders of unused interpreters.
        self.missing: dict[str, str] = {}
        self.search = LIBRARY_FOLDERS + [
            line
            for conf in sorted(root.locate("/etc/ld.so.conf.d").glob("*.conf"))
            for line in root.text(f"/etc/ld.so.conf.d/{conf.name}").splitlines()
            if line.startswith("/")
        ]

    def _copy(self, path: str) -> None:
        """Copy one real path, with the folders above it."""
        if self.tree.get(path, follow=False) or not self.root.exists(path):
            return
        self._copy(os.path.dirname(path))
        if node := self.root.node(path, self.owners.get(path, GENERATED), self.tree):
            self.tree.put(path, node)
            self.unscanned.append(path)

    def _copy_clean(self, paths: Iterable[str]) -> None:
        for path in paths:
            if not self.filter.drops(path):
                self._copy(path)

    def _require(self, path: str) -> bool:
        """Make `path` lead to a file, through any links, whatever the lists say."""
        if not self.tree.get(path):
            via: list[str] = []
            real = resolve(self.root, path, via=via)
            if not self.root.locate(real).is_file():
                return False
            for step in *via, real:
                self._copy(step)
        return True

    def _scan(self) -> None:
        """Add what the ELF files need, and what that needs."""
        while self.unscanned:
            path = self.unscanned.pop()
            node = self.tree.get(path, follow=False)
            if not node:
                continue
            if node.is_link and SHARED_LIBRARY.fullmatch(path):
                self._require(path)
            needs = elf.needs(node.data, os.path.dirname(path))
            if needs.interpreter and not self._require(needs.interpreter):
                self.missing[path] = needs.interpreter
            for name in needs.libraries:
                places = [""] if "/" in name else [*needs.search, *self.search]
                if not any(self._require(f"{place}/{name}") for place in places):
                    self.missing[path] = name

    def _add_packages(self, kept: list[Package], whole: Collection[str]) -> None:
        # Of a library package's libraries, only those that some file links to are wanted.
        held: dict[str, list[str]] = {}
        for package in kept:
            if package.is_library and package.name not in whole:
                held[package.name] = list(filter(SHARED_LIBRARY.fullmatch, package.files))
            self._copy_clean(p for p in package.files if p not in held.get(package.name, ()))
        self._scan()
        # A dependency that nothing links to is there for dlopen().
        for libraries in held.values():
            if not any(self.tree.get(path, follow=False) for path in libraries):
                self._copy_clean(libraries)
                self._scan()

    def _add_generated(self, changed: Iterable[str], kept: list[Package]) -> None:
        """Add what the packages' scripts made, but not links to files that stay out."""
        made = [
            path
            for path in changed
            if path not in self.owners and self.left_out.isdisjoint(map(str, Path(path).parents))
        ]
        links = [path for path in made if self.root.link_target(path)]
        self._copy_clean(path for path in [*BASE_FILES, *made] if not self.root.link_target(path))
        targets = {path: resolve(self.root, path) for path in links}
        self._copy_clean(
            p for p, to in targets.items() if to not in self.owners or self.tree.get(to)
        )
        for path, permissions, spec in units.boot_folders(self.root, kept):
            if self.filter.drops(path) or self.tree.get(path):
                continue
            # The owner may be an account that only systemd makes.
            with contextlib.suppress(TinyxError):
                owner, node = account(self.tree, spec), folder(permissions)
                node.uid, node.gid = owner.uid, owner.gid
                self.tree.put(path, node)

    def _add_program(self, candidates: list[str]) -> None:
        """Add the command and its interpreter, which may be from a package that nobody names."""
        if not candidates:
            return
        found = next(filter(self.tree.get, candidates), None)
        if not found and os.path.basename(candidates[0]) not in self.applets:
            found = next((path for path in candidates if self._require(path)), None)
        if found and (node := self.tree.get(found)):
            for program in elf.script_interpreters(node.data):
                paths = [program] if "/" in program else [f"{p}/{program}" for p in PATH.split(":")]
                if os.path.basename(program) not in self.applets:
                    any(map(self._require, paths))

    def _reach(
        self, kept: list[Package], command: Application, own: user_files.Files
    ) -> list[bytes]:
        """Return the command, the user's files, the settings, and every program that they name."""
        paths = [path for p in kept for path in p.files if not self.filter.drops(path)]
        read = [*command.candidates(), *(path for path in paths if path.startswith("/etc/"))]
        start = [*map(encode, command.argv), *(node.data for _, node in own)]
        return interpreters.reached(self.root, paths, [*start, *map(self.root.data, read)])

    def _keep_packages(
        self, whole: list[Package], command: Application, own: user_files.Files
    ) -> list[Package]:
        """Return what `whole` depends on, without interpreters that the command does not use."""
        cut = set(self.blacklist)
        wanted = packages.closure(self.packages, whole, cut)
        optional = {i: {p.name for p in wanted if p.section == i.section} for i in interpreters.ALL}
        rest = packages.closure(self.packages, whole, cut.union(*optional.values()))
        reached = self._reach(rest, command, own)
        for interpreter, names in optional.items():
            if interpreters.is_built_in(interpreter, whole, rest):
                continue
            files = interpreters.files_used(self.root, interpreter, reached)
            if files is None:
                continue
            self._copy_clean(files)
            cut |= names
            if names:
                say(interpreter.note(files))
        kept = packages.closure(self.packages, whole, cut)
        self.left_out = {path for p in wanted for path in p.files}.difference(
            *(p.files for p in [self.packages[SKELETON], *kept])
        )
        return kept

    def choose(self, changed: Iterable[str], own: user_files.Files) -> Application:
        """Fill the tree. `changed` is what the installation wrote, and `own` the user's files."""
        recipe = self.recipe
        named = [packages.find(self.packages, name) for name in recipe.packages]
        whole = named + [packages.find(self.packages, name) for name in recipe.whitelist]
        wanted = packages.closure(self.packages, whole, self.blacklist)
        if recipe.run is None:
            application = units.obvious(self.root, named, wanted)
        else:
            application = Application(command_words(recipe.run))
        application.override(recipe)
        kept = self._keep_packages(whole, application, own)

        self._add_packages([self.packages[SKELETON], *kept], {package.name for package in whole})
        self._add_generated(changed, kept)
        self._copy_clean(filter(self.filter.keeps, self.owners))
        own_paths = user_files.lay(own, self.tree)
        self.unscanned += own_paths
        self._add_program(application.candidates())
        self._scan()
        self._report_missing(own_paths)
        application.key_commands = keys.take_out(
            self.tree, lambda path, node: node.origin == GENERATED and not self.filter.keeps(path)
        )
        return application

    def _report_missing(self, own_paths: Collection[str]) -> None:
        names = {os.path.basename(path) for path, _ in self.tree.walk()}
        for path, library in self.missing.items():
            # A program may find a private library by a search path of its own.
            if library in names:
                continue
            if path in own_paths:
                raise TinyxError(f"{path} needs {library}: name the package that has it")
            say(f"warning: {path} needs {library}, which no installed package has")
