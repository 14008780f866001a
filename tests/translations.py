"""Keeps the translations in step with the source.

python -m tests.translations [LANGUAGE...]            update the catalogues, and list what is left to do
python -m tests.translations --check [LANGUAGE...]    only list it; the exit status is 1 if there is any
"""

import argparse
import ast
import gettext
import hashlib
import re
import sys
from string import Formatter

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from engine.core.paths import MANUAL, RESOURCES
from engine.core.translation import LANGUAGES, catalogue_path

# What each marking function's first arguments are.
MARKS = {
    **dict.fromkeys(["tr", "later"], ("singular",)),
    **dict.fromkeys(["tr_n", "later_n"], ("singular", "plural")),
    **dict.fromkeys(["tr_in", "later_in"], ("context", "singular")),
}
SOURCES = ("main.py", "engine/**/*.py", "gui/**/*.py", "wizards/**/*.py", "resources/*.html")
# Babel's own header holds dates, which would change with every update.
HEADER = """# Model-made translations of SOM Wizard. See docs/development/translating.md.
msgid ""
msgstr ""
"Language: {catalogue.locale}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {catalogue.plural_forms}\\n"

"""


def calls(path):
    """Each call's line, name and arguments. Babel's own reader misses the calls inside f-strings."""
    source = path.read_text("utf-8")
    if path.suffix == ".py":
        for call in ast.walk(ast.parse(source)):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
                yield call.lineno, call.func.id, call.args
    else:
        for call in Environment().parse(source).find_all(nodes.Call):
            yield call.lineno, getattr(call.node, "name", ""), call.args


def marked_texts(root=RESOURCES.parent):
    """A catalogue, without translations, of every marked text under the folder."""
    texts = Catalog()
    files = sorted(path.relative_to(root).as_posix() for pattern in SOURCES for path in root.glob(pattern))
    for file in (file for file in files if file != "engine/core/translation.py"):
        for line, name, arguments in sorted(calls(root / file), key=lambda call: call[0]):
            if name not in MARKS:
                continue
            parts = dict(zip(MARKS[name], (getattr(part, "value", None) for part in arguments), strict=False))
            if not all(isinstance(part, str) for part in parts.values()):
                raise ValueError(f"{file}:{line}: {name} needs its text written out")
            text = (parts["singular"], parts["plural"]) if "plural" in parts else parts["singular"]
            texts.add(text, locations=[(file, None)], context=parts.get("context"))
    return texts


def read(path):
    with path.open(encoding="utf-8-sig") as lines:
        return read_po(lines, abort_invalid=True)


def update(path, texts):
    """Add the new texts and drop the unused. A reworded text keeps its translation, marked fuzzy."""
    catalogue = read(path) if path.exists() else Catalog(locale=path.stem)
    catalogue.update(texts)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" for a printf format
    with path.open("wb") as file:
        file.write(HEADER.format(catalogue=catalogue).encode())
        write_po(file, catalogue, width=0, omit_header=True, ignore_obsolete=True, include_lineno=False)


def places(text):
    """The places in braces, and "&" if a letter is marked as the Alt key."""
    try:
        found = {name for _, name, _, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return {"a stray brace"}
    return found | set(re.findall(r"(?<!&)&(?=\w)", text))


def fault_of(message, catalogue):
    """What is wrong with one translation, if anything."""
    forms = message.string if isinstance(message.string, tuple | list) else [message.string]
    english = message.id if message.pluralizable else [message.id]
    if not any(forms):
        return "missing"
    if message.fuzzy:
        return "fuzzy"
    if not all(forms) or len(forms) != (catalogue.num_plurals if message.pluralizable else 1):
        return "wrong number of plural forms"
    form_of = gettext.c2py(catalogue.plural_expr)
    for index, form in enumerate(forms):
        # Only a form that stands for 1 alone may follow the English singular, which can lack the number.
        only_one = all(form_of(count) != index for count in range(2, 200))
        if places(form) not in map(places, english if only_one else english[-1:]):
            return "placeholders differ"
    return None


def faults(path, texts):
    """A line for each translation that is missing, stale, fuzzy or unsound."""
    catalogue = read(path)
    wanted, held = (
        {(text.context, text.id): text for text in side if text.id} for side in (texts, catalogue)
    )
    for key in wanted | held:
        fault = "missing" if key not in held else "stale" if key not in wanted else None
        if fault := fault or fault_of(held[key], catalogue):
            yield f"{path.name}: {fault}: {key[1]!r}"


def page_faults(original, translated):
    """A translated page opens with a fingerprint of the English page that it follows."""
    digest = hashlib.sha256(original.read_text("utf-8").encode()).hexdigest()[:12]
    stamp, name = f"<!-- follows {original.name} {digest} -->", f"{translated.parent.name}/{translated.name}"
    if not translated.exists():
        yield f"{name}: missing: translate {original.name}, with this first line: {stamp}"
    elif not translated.read_text("utf-8").startswith(stamp):
        yield f"{name}: stale: follow the changes to {original.name}, then make this the first line: {stamp}"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("languages", nargs="*", default=[code for code in LANGUAGES if code != "en"])
    options, texts, found = parser.parse_args(), marked_texts(), []
    for language in options.languages:
        if not options.check:
            update(catalogue_path(language), texts)
        found += faults(catalogue_path(language), texts)
        found += page_faults(MANUAL / "tutorial.md", MANUAL / language / "tutorial.md")
    return "\n".join(found) or 0


if __name__ == "__main__":
    sys.exit(main())
