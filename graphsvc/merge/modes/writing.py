"""Merged modes as YAML that Roo reads."""

import re
from typing import Any

import yaml

from graphsvc.merge.modes.permissions import as_groups
from graphsvc.merge.modes.records import Mode, ModeMerge

HEADER = "# Written by graphsvc merge modes.\n"
# Roo turns these into ASCII, or drops them, before it parses a file. A bare curly quote would end a quoted string.
_ROO_CLEANS = re.compile("[\u00a0\u200b-\u200d\u2010-\u2015\u2212\u2018\u2019\u201c\u201d]")
_NOT_IN_A_BLOCK = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|^[\\s\u200b-\u200d]")


class _Dumper(yaml.SafeDumper):
    def analyze_scalar(self, scalar: str) -> Any:
        analysis = super().analyze_scalar(scalar)
        # PyYAML gives up on a readable block for one tab or trailing space, which a block holds exactly.
        analysis.allow_block = bool(scalar) and not _NOT_IN_A_BLOCK.search(scalar)
        return analysis

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        self.allow_unicode = not _ROO_CLEANS.search(text)
        super().write_double_quoted(text, split=False)
        self.allow_unicode = True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # YAML 1.2 has numbers, such as 1e3, that PyYAML takes for text and would leave unquoted.
        plain = text[:1].isalpha() and not _ROO_CLEANS.search(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def modes_yaml(merge: ModeMerge) -> str:
    document = {"customModes": [_entry(merged.mode) for merged in merge.modes]}
    attribution = f"# {merge.attribution}\n" if merge.attribution else ""
    return HEADER + attribution + yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def _entry(mode: Mode) -> dict[str, object]:
    entry = {
        "slug": mode.slug,
        "name": mode.name,
        "description": mode.description,
        "groups": as_groups(mode.permissions),
        "roleDefinition": mode.role_definition,
        "whenToUse": mode.when_to_use,
        "customInstructions": mode.instructions,
    }
    return {key: value for key, value in entry.items() if value != ""}
