"""Meaning packs: files of predicates and types that a claim's words may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from graphsvc.claims.reading import content_hash
from graphsvc.claims.request import Packs
from graphsvc.language.personal_data import PersonalData
from graphsvc.system.files import read_bytes, read_json
from graphsvc.system.validation import Strict, validated

Role = Literal["predicate", "qualifier", "entity_type", "personal_data"]
Json = dict[str, Any]
_LABEL, _ALIAS = 0.9, 0.7


class PackEntry(Strict):
    uid: str
    label: str
    aliases: tuple[str, ...] = ()
    role: Role = "predicate"


class Pack(Strict):
    name: str = ""
    entries: tuple[PackEntry, ...]


class Meanings:
    """The entries of the packs that a request allows. A pack's hash is that of its file."""

    def __init__(self, files: Sequence[Path], allowed: Packs) -> None:
        self.refused: list[str] = []
        self._entries: dict[tuple[Role, str], list[tuple[str, str, float]]] = defaultdict(list)
        taxonomies = {allowed.predicate_taxonomy_pack, allowed.pii_taxonomy_pack} - {None}
        given = {content_hash(read_bytes(file)): file for file in files}
        for digest, file in sorted(given.items()):
            if allowed.meaning_pack_allowlist is None or digest in (*allowed.meaning_pack_allowlist, *taxonomies):
                self._add(digest, validated(Pack, read_json(file), str(file)))
            else:
                self.refused.append(digest)
        self.used = sorted(given.keys() - self.refused)
        self.missing = sorted(str(name) for name in {*taxonomies, *(allowed.meaning_pack_allowlist or ())} - {*given})

    def _add(self, digest: str, pack: Pack) -> None:
        for entry in pack.entries:
            for name, confidence in [(entry.label, _LABEL), *((alias, _ALIAS) for alias in entry.aliases)]:
                self._entries[entry.role, _key(name)].append((digest, entry.uid, confidence))

    def find(self, role: Role, *wordings: str) -> list[Json]:
        """Every meaning that fits, best first. Rivals share their confidence."""
        best: dict[tuple[str, str], float] = {}
        for wording in wordings if self._entries else ():
            for digest, uid, confidence in self._entries.get((role, _key(wording)), ()):
                best[digest, uid] = max(confidence, best.get((digest, uid), 0))
        return [
            {"meaning_ref": {"pack_hash": digest, "entry_uid": uid}, "confidence": round(confidence / len(best), 2)}
            for (digest, uid), confidence in sorted(best.items(), key=lambda item: (-item[1], item[0]))
        ]

    def personal_data(self, text: str) -> Iterator[PersonalData]:
        names = [r"\s+".join(map(re.escape, name.split())) for role, name in self._entries if role == "personal_data"]
        for match in re.finditer(rf"(?i)(?<!\w)(?:{'|'.join(filter(None, names))})(?!\w)", text) if any(names) else ():
            yield PersonalData(*match.span(), "term of a pack")


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").lower().split())
