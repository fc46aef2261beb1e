"""The manual's pages, and a reader who follows one."""

import inspect
import os
import re
import shlex
from pathlib import Path

from servers import Server

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
USUAL_URL = "http://127.0.0.1:8470"


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    """The language and the text of each fenced block."""
    return FENCE.findall(page.read_text())


def commands(text):
    """The words of each line of shell."""
    return [words for line in text.replace("\\\n", " ").splitlines() if (words := shlex.split(line, comments=True))]


def missing_from(text, names):
    """Those that no code span or block of this Markdown has as a whole word."""
    code = [block for _, block in FENCE.findall(text)] + re.findall(r"`([^`]+)`", FENCE.sub("", text))
    return set(names) - set(re.findall(r"[\w-]+", " ".join(code)))


def undocumented_python(objects, text):
    """The public names, members and parameters of these objects that this Markdown lacks."""
    names = set()
    for name, value in objects.items():
        if name.startswith("_"):
            continue
        members = vars(value) if inspect.isclass(value) and value.__module__.startswith("echolux") else {}
        public = {key: member for key, member in members.items() if not key.startswith("_")}
        names |= {name, *public}
        for function in filter(inspect.isfunction, [value, members.get("__init__"), *public.values()]):
            names |= set(inspect.signature(function).parameters)
    return missing_from(text, names - {"self", "forward"})


def follow(page, cli):
    """Does what every fenced block says, in the working folder: YAML and CSV are saved under the name in their first
    line, commands are run, and Python runs in one namespace. A server gets a free port in place of the usual one."""
    names, servers = {}, []
    try:
        for language, text in blocks(page):
            if language in ("yaml", "csv"):
                Path(re.match(r"# (\S+)\n", text)[1]).write_text(text)
            elif language == "python":
                source = text.replace(USUAL_URL, servers[-1].url) if USUAL_URL in text else text
                exec(compile(source, f"a block of {page.name}", "exec"), names)
            else:
                assert language == "sh"
                for program, *arguments in commands(text):
                    assert program == "echolux", "the reader has only the installed product"
                    if arguments[0] == "serve":
                        servers.append(
                            Server(cli.start(*arguments, "--port", 0, env=os.environ | {"ECHOLUX_TOKEN": ""}))
                        )
                    else:
                        cli(*arguments)
    finally:
        for server in servers:
            server.process.kill()
            server.process.communicate()
