"""What each block stands under: a heading, an outer list item, or the line that introduces its list."""

from collections.abc import Iterator, Sequence

from graphsvc.sources.blocks import Block

_LONGEST_TITLE = 120


def link_outline(blocks: Sequence[Block], lists: Sequence[range]) -> None:
    """Sets `above` on every block. `lists` are the spans of lists and tables, inner ones first."""
    _link_headings(blocks)
    for span in lists:
        owner = _owner(blocks, span)
        if owner is not None:
            for block in blocks[span.start : span.stop]:
                if block.above < span.start and not 0 < block.rank < owner.rank:
                    block.above = owner.position


def ancestors(blocks: Sequence[Block], block: Block) -> Iterator[Block]:
    """Nearest first."""
    while block.above >= 0:
        block = blocks[block.above]
        yield block


def _link_headings(blocks: Sequence[Block]) -> None:
    open_by_menu: dict[int, list[Block]] = {}
    for block in blocks:
        headings = open_by_menu.setdefault(block.menu, [])
        while headings and _closes(block, headings[-1]):
            headings.pop()
        if headings:
            block.above = headings[-1].position
        if block.rank:
            headings.append(block)


def _closes(block: Block, heading: Block) -> bool:
    left_its_item = heading.tag == "li" and block.position not in heading.row
    return 0 < block.rank <= heading.rank or left_its_item


def _owner(blocks: Sequence[Block], span: range) -> Block | None:
    if span.start == 0:
        return None
    before, first = blocks[span.start - 1], blocks[span.start]
    if before.row and before.tag != "td":
        item = blocks[before.row.start]
        return item if span.start in before.row and len(item.text) <= _LONGEST_TITLE else None
    introduces = before.text.endswith(":") or (len(before.text) <= _LONGEST_TITLE and not before.text.endswith("."))
    return before if introduces and before.menu == first.menu and before.tag != "td" else None
