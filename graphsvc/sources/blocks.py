"""An HTML tree as a flat run of text blocks, each marked with what its markup says about it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

MAX_DEPTH = 400  # Real pages stay under 100.
LABEL_RANK = 7  # A bold line or a defined term heads what follows, below every real heading.

_RANKS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6} | dict.fromkeys(
    ("dt", "summary", "caption", "legend"), LABEL_RANK
)
_INLINE = frozenset("span em i u font small big sup sub abbr acronym cite code mark nobr q s time tt wbr ins".split())
_LISTS = frozenset(("ul", "ol", "table"))
_MENU_TAGS = frozenset(("nav", "header", "footer", "aside"))
_MENU_NAME = re.compile(r"nav(?!y)|menu|footer|masthead|header|sidebar|banner|contentinfo|cookie|quick-?links")
_CRUMB_NAME = re.compile(r"crumb|migas|brotkr|ariane")
_HIDDEN_NAME = re.compile(r"sr-only|screen-?reader|visually-?hidden|show-for-sr|element-invisible")


class TooDeep(Exception):
    """Elements are nested past `MAX_DEPTH`."""


@dataclass(slots=True)
class Block:
    text: str
    position: int
    tag: str  # Of the nearest enclosing block element.
    shape: int  # Blocks share a shape when the same tags lead to them: a list's items, a table's column, cards.
    rank: int  # 1 to `LABEL_RANK` for a heading, otherwise 0.
    links: tuple[tuple[str, str], ...]  # (text, address)
    lead: str  # Bold text that opens the block.
    row: range = range(0)  # The positions of the blocks in its table row or list item.
    above: int = -1  # The position of the heading, list item or introduction that it stands under.
    menu: int = 0  # Which menu, header or footer holds it; 0 in the page's own content.
    in_breadcrumb: bool = False


class BlockReader:
    """Walks a tree once. This is the hot loop of a crawl, so it asks each node as little as it can."""

    def __init__(self, root: LexborNode) -> None:
        self.blocks: list[Block] = []
        self.lists: list[range] = []
        self._parts: list[str] = []
        self._links: list[tuple[str, str]] = []
        self._lead = ""
        self._address: str | None = None
        self._shapes: dict[tuple[int, str, int], int] = {}
        self._content_marks = 0
        self._read_block(root, "body", 0, 0, 0)

    def _read_children(self, node: LexborNode | None, within: str, shape: int, rank: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise TooDeep
        parts, column = self._parts, 0
        while node is not None:
            tag = node.tag or ""
            if tag == "-text":
                text = node.text_content or ""
                if parts or not text.isspace():
                    parts.append(text)
            elif tag in _INLINE:
                if tag != "span" or _role(node.attrs.get("class") or "") != "hidden":
                    self._read_children(node.first_child, within, shape, rank, depth + 1)
            elif tag in ("a", "strong", "b"):
                self._read_marked(node, tag, within, shape, rank, depth + 1)
            elif tag[:1] != "-":
                if parts:
                    self._end_block(within, shape, rank)
                if tag != "br":
                    column += tag in ("td", "th")
                    inner = self._shapes.setdefault((shape, tag, column), len(self._shapes) + 1)
                    self._read_block(node, tag, inner, _RANKS.get(tag, rank), depth + 1)
            node = node.next

    def _read_marked(self, node: LexborNode, tag: str, within: str, shape: int, rank: int, depth: int) -> None:
        first, blocks = len(self._parts), len(self.blocks)
        outer = self._address
        if tag == "a":
            self._address = node.attrs.get("href") or outer
        self._read_children(node.first_child, within, shape, rank, depth)
        text = " ".join("".join(self._parts[first if blocks == len(self.blocks) else 0 :]).split())
        if text and tag == "a" and self._address:
            self._links.append((text, self._address))
        elif tag != "a" and not first:
            self._lead = text
        self._address = outer

    def _read_block(self, node: LexborNode, tag: str, shape: int, rank: int, depth: int) -> None:
        first, marks = len(self.blocks), self._content_marks
        self._read_children(node.first_child, tag, shape, rank, depth)
        if self._parts:
            self._end_block(tag, shape, rank)
        if len(self.blocks) == first:
            return
        if tag in ("li", "tr"):
            row = range(first, len(self.blocks))
            for block in self.blocks[first:]:
                block.row = block.row or row
        elif tag in ("div", "ul", "ol", "table", "section", "main") or tag in _MENU_TAGS:
            self._mark_region(node, tag, first, holds_content=marks != self._content_marks)
        elif tag == "h1" or (tag == "p" and len(self.blocks[-1].text) > 300):
            self._content_marks += 1

    def _mark_region(self, node: LexborNode, tag: str, first: int, holds_content: bool) -> None:
        if tag in _LISTS:
            self.lists.append(range(first, len(self.blocks)))
        get = node.attributes.get
        role = _role(f"{get('class')} {get('id')} {get('role')} {get('aria-label')}")
        if role == "breadcrumb" and not holds_content and len(self.blocks) - first < 12:
            for block in self.blocks[first:]:
                block.in_breadcrumb, block.menu = True, first + 1
        elif role == "menu" or tag in _MENU_TAGS:
            region = self.blocks[first:]
            # Class names such as "has-sidebar" also wrap whole pages, so a menu must look like one.
            if tag in ("nav", "footer") or (not holds_content and _mostly_links(region)):
                for block in region:
                    block.menu = block.menu or first + 1

    def _end_block(self, tag: str, shape: int, rank: int) -> None:
        text = " ".join("".join(self._parts).split())
        if text:
            links = tuple(self._links) or (((text, self._address),) if self._address else ())
            if not rank and len(text) < 120 and self._lead.rstrip(": ") == text.rstrip(": "):
                rank = LABEL_RANK
            self.blocks.append(Block(text, len(self.blocks), tag, shape, rank, links, self._lead))
        self._parts.clear()
        self._links.clear()
        self._lead = ""


@lru_cache(maxsize=20_000)
def _role(names: str) -> str | None:
    names = names.lower()
    if _CRUMB_NAME.search(names):
        return "breadcrumb"
    if _HIDDEN_NAME.search(names):
        return "hidden"
    return "menu" if _MENU_NAME.search(names) else None


def _mostly_links(region: list[Block]) -> bool:
    return 2 * sum(1 for block in region if block.links) >= len(region)
