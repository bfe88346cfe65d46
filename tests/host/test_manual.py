# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a man page lacked a verb, flag or key, or had one that is gone."""

import re
import subprocess

import pytest
from chaoslab.common import CHECKOUT

from tinyx import recipe

FLAG = r"(?<![\w-])--?[A-Za-z][\w-]*"


def output(program, *words):
    command = [CHECKOUT / "build/bin" / program, *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def flags_in_help(text):
    """Those that start a line. The columns are at least two spaces apart."""
    spellings = re.findall(r"^ {2,6}(-\S*(?: \S+)*)", text, re.MULTILINE)
    return set(re.findall(FLAG, " ".join(spellings)))


def chaos_verbs():
    return re.findall(r"^  (\S+(?: \S+)?)  ", output("chaos", "help"), re.MULTILINE)


def chaos_flags(verb):
    return flags_in_help(output("chaos", "help", *verb.split()))


def tags(page):
    """For each heading of a page, the code that starts its list items, and a verb's synopsis."""
    text = (CHECKOUT / f"docs/reference/{page}.md").read_text()
    found = {}
    for heading, body in re.findall(r"^##+ (.*)\n((?:(?!##+ ).*\n)*)", text, re.MULTILINE):
        items = re.findall(r"^- (`[^`]+`(?:, `[^`]+`)*)", body, re.MULTILINE)
        synopsis = re.findall(rf"^`\S+ {re.escape(heading)} ([^`]*)`$", body, re.MULTILINE)
        found[heading] = re.sub("[`,]", " ", " ".join(items + synopsis))
    return found


def flags(text):
    return set(re.findall(FLAG, text))


def table(source, name):
    """The text of a C array."""
    text = (CHECKOUT / source).read_text()
    return re.search(rf"\b{name}\[\w*\] = {{(.*?)}};", text, re.DOTALL)[1]


def first_column(source, name):
    return set(" ".join(re.findall(r'{ "([^"]+)"', table(source, name))).split())


def test_chaos_has_each_verb_with_exactly_its_flags():
    documented = {verb: flags(text) for verb, text in tags("chaos.1").items() if verb.islower()}
    assert documented == {verb: chaos_flags(verb) for verb in chaos_verbs()}


def test_tinyx_has_each_verb_with_exactly_its_flags():
    verbs = re.findall(r"^    (\w+)  ", output("tinyx", "--help"), re.MULTILINE)
    documented = {verb: flags(text) for verb, text in tags("tinyx.1").items() if verb.islower()}
    assert documented == {
        verb: flags_in_help(output("tinyx", verb, "--help")) - {"-h", "--help"} for verb in verbs
    }


def test_tinyx_has_exactly_the_keys_of_a_recipe():
    assert set(tags("tinyx.1")["Recipes"].split()) == set(recipe.KEYS)


@pytest.mark.parametrize(
    "daemon",
    [
        "chaosd",
        "chaos-9pd",
        "chaos-consoled",
        "chaos-netd",
        "xendevd",
        "chaos-guests",
        "chaos-wake",
        "chaos-compute",
        "chaos-kubelet",
    ],
)
def test_a_service_has_exactly_its_flags(daemon):
    wanted = flags_in_help(output(daemon, "--help")) | {"-h", "--help", "--version"}
    assert flags(tags(f"{daemon}.8")["Options"]) == wanted


def test_chaos_guests_has_exactly_its_verbs_and_settings():
    page = tags("chaos-guests.8")
    settings = (CHECKOUT / "services/chaos-guests/chaos-guests.default").read_text()
    assert set(page["Verbs"].split()) == first_column("services/chaos-guests/main.c", "verbs")
    assert page["Settings"].split() == re.findall(r"^#(\w+)=", settings, re.MULTILINE)


@pytest.mark.parametrize(
    ("page", "source", "name"),
    [
        ("chaos.cfg.5", "libchaos/config/keys.c", "config_keys"),
        ("chaosd.conf.5", "chaosd/conf.c", "keys"),
    ],
)
def test_a_config_file_has_exactly_its_keys(page, source, name):
    found = tags(page)
    assert set(f"{found['Keys']} {found.get('Containers', '')}".split()) == first_column(
        source, name
    )


@pytest.mark.parametrize(
    ("heading", "source", "name", "pattern"),
    [
        ("Vif options", "vif.c", "options", r'{ "(\w+)", (?![^}]*\.advice)'),
        ("Disk options", "disk.c", "part_names", r'"(\w+)"'),
        ("Actions", "keys.c", "actions", r'"(\S+)"'),
    ],
)
def test_a_guests_config_has_its_options_and_actions(heading, source, name, pattern):
    wanted = set(" ".join(re.findall(pattern, table(f"libchaos/config/{source}", name))).split())
    assert wanted
    assert wanted <= {tag.split("=")[0] for tag in tags("chaos.cfg.5")[heading].split()}


def test_install_gives_each_program_a_page_and_chaos_its_completion(tmp_path):
    command = ["make", "-s", "install", f"DESTDIR={tmp_path}", "PREFIX=/usr"]
    subprocess.run(command, cwd=CHECKOUT, check=True, capture_output=True)
    programs = {path.name for path in tmp_path.glob("usr/*bin/*")}
    assert "chaos" in programs
    assert programs <= {path.stem for path in tmp_path.glob("usr/share/man/man[18]/*")}
    assert "chaos_host_open" in (tmp_path / "usr/share/man/man3/libchaos.3").read_text()
    assert (tmp_path / "usr/share/bash-completion/completions/chaos").is_file()


def test_the_tour_names_files_functions_and_lines_that_exist():
    tour = (CHECKOUT / "docs/internals/tour.md").read_text()
    paths = set(re.findall(r"`([\w-]+/[\w/.-]+\.[ch])`", tour)) | {"libchaos/chaos.h"}
    sources = "".join((CHECKOUT / path).read_text() for path in paths)
    functions = re.findall(r"`(\w+\()\)`", tour)
    lines = re.findall(r"^```c\n(.*)\n```$", tour, re.MULTILINE)
    assert functions
    assert lines
    assert [text for text in functions + lines if text not in sources] == []


def test_the_link_check_names_a_missing_file_and_a_missing_heading(tmp_path):
    (tmp_path / "b.md").write_text("# Xen's `two` options\n```\n# A prompt\n```\n")
    (tmp_path / "a.md").write_text("[x](b.md#xens-two-options)\n[x](b.md#a-prompt)\n[x](c.md)\n")
    command = [CHECKOUT / "docs/check-links", "a.md", "b.md"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "a.md:2: b.md#a-prompt: no such heading\na.md:3: c.md: no such file\n"
