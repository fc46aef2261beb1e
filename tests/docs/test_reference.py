"""The reference names all that the product has, and its examples use nothing else."""

import copy
import functools
import re
import subprocess

import pytest
import yaml

import echolux
from pages import PAGES, ROOT, blocks, commands, missing_from, name_of, undocumented_python

# Each kind of YAML file: its pages, the folders of its readers, and its presets.
KINDS = {
    "scene": (["scenes"], ["scenes/*.cpp", "core/lens.cpp"], "scenes/bundled"),
    "camera": (["cameras", "lenslet", "disparity"], ["camera_models/**/*.cpp"], "configs/cameras"),
    "augmentation": (["augmentation"], ["datasets/augment/*.cpp"], "configs/augmentations"),
    "recipe": (["generate"], ["datasets/recipes/recipe*.cpp"], "configs/recipes"),
}
UNKNOWN = "zzzzzzzz"
FLAG_WORDS = {"true", "false", "yes", "no", "on", "off"}


def text_of(*pages):
    return "\n".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages)


def examples(pages):
    return [text for page in pages for language, text in blocks(ROOT / f"docs/{page}.md") if language == "yaml"]


@pytest.fixture(scope="module")
def options(cli):
    """Each command's options, from its help."""
    names = re.findall(r"^  ([a-z]+) ", cli("--help").stdout, re.MULTILINE)
    assert {"render", "evaluate"} < set(names)
    return {
        name: set(re.findall(r"^ +(?:-\w, ?)?(--[\w-]+)", cli(name, "--help").stdout, re.MULTILINE)) for name in names
    }


def test_each_command_has_its_options_and_no_others(options):
    sections = dict(re.findall(r"^## ([^\n]+)\n(.*?)(?=^## |\Z)", text_of("commands"), re.MULTILINE | re.DOTALL))
    named = {title: set(re.findall(r"`(--[\w-]+)", text)) for title, text in sections.items()}
    shared = named.pop("What they share")
    assert {name: own - shared for name, own in named.items()} == {name: own - shared for name, own in options.items()}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples_use_options_that_exist(options, page):
    lines = re.findall(r"^ *(?:build/)?echolux ([a-z](?:.*\\\n)*.*)", page.read_text(), re.MULTILINE)
    for name, *arguments in commands("\n".join(lines)):
        assert {word for word in arguments if word.startswith("--")} <= options[name]


def test_every_field_is_listed(cli):
    assert cli("info", "fields").stdout in text_of("datasets")


@pytest.mark.parametrize("kind", KINDS)
def test_every_preset_is_named(kind):
    pages, _, folder = KINDS[kind]
    presets = {file.stem for file in (ROOT / folder).glob("*.yaml")}
    assert presets and not missing_from(text_of(*pages), presets)


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_that_the_source_reads_is_named(kind):
    """This finds the keys that only some other setting allows."""
    pages, patterns, _ = KINDS[kind]
    source = "".join(file.read_text() for pattern in patterns for file in ROOT.glob(pattern))
    readers = r'\[|\.section\(|(?<!table)(?:\.|->)find\(|\w+_or\((?:[^,"()]+, )?|find_unless_none\([^,]+, '
    keys = set(re.findall(rf'(?:{readers})"([a-z]\w*)"', source))
    assert len(keys) > 10
    assert not missing_from(text_of(*pages), keys)


def places(value, path=()):
    """The path of each map and each word in a YAML value."""
    if isinstance(value, dict | str):
        yield path, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(inner, (*path, key))


def with_value(settings, path, value):
    changed = copy.deepcopy(settings)
    functools.reduce(lambda parent, key: parent[key], path[:-1], changed)[path[-1]] = value
    return changed


@pytest.mark.parametrize("kind", KINDS)
def test_examples_load_and_every_choice_that_their_errors_offer_is_named(cli, kind, tmp_path):
    """This finds the keys and words that stand in tables."""
    pages, file = KINDS[kind][0], tmp_path / "example.yaml"
    load = ["scenes", file, "--only", "room-000000", "-o", tmp_path / "out"] if kind == "recipe" else ["info", file]

    def choices(settings, path, value):
        file.write_text(yaml.safe_dump(with_value(settings, path, value)))
        message = subprocess.run([cli.path, *load], capture_output=True, text=True).stderr
        return set(re.findall(r"[\w-]+", message.partition("choose from:")[2]))

    offered = set()
    for example in examples(pages):
        file.write_text(example)
        cli(*load)
        settings = yaml.safe_load(example)
        for path, value in places(settings):
            if isinstance(value, str):
                offered |= choices(settings, path, UNKNOWN)
                continue
            keys = choices(settings, (*path, UNKNOWN), 1)
            for key in keys - offered - value.keys():
                offered |= choices(settings, (*path, key), {UNKNOWN: 1}) | choices(settings, (*path, key), UNKNOWN)
            offered |= keys
    assert len(offered) > 20
    on_other_pages = {*echolux.fields(), *(preset.stem for preset in ROOT.glob("configs/*/*.yaml"))}
    assert not missing_from(text_of(*pages), offered - FLAG_WORDS - (on_other_pages if kind == "recipe" else set()))


def test_every_python_name_and_parameter_is_named():
    assert not undocumented_python({name: getattr(echolux, name) for name in echolux.__all__}, text_of("python"))
    functions = {
        name: value
        for name, value in vars(echolux.light_field).items()
        if getattr(value, "__module__", "") == "echolux.light_field"
    }
    assert "refocus" in functions and not undocumented_python(functions, text_of("disparity"))
