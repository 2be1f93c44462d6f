"""One page's terms, found without a language model."""

from dataclasses import dataclass

from graphsvc.glossary.extraction.cues import title_parts
from graphsvc.glossary.extraction.descriptions import describing_sentences
from graphsvc.glossary.extraction.features import Features, features_of
from graphsvc.glossary.extraction.hierarchy import place_sightings
from graphsvc.glossary.extraction.phrase import TEACHING_UNITS
from graphsvc.glossary.extraction.sightings import Form, Sighting, find_sightings
from graphsvc.glossary.extraction.weights import Weights, probability, shipped
from graphsvc.glossary.mention import Mention, PageTerms
from graphsvc.sources.page import Page
from graphsvc.sources.segment import Document

CONFIDENT = 0.5  # `graphsvc extract` prints mentions from here up.
DOUBTFUL = 0.25  # Less likely ones are not returned at all.


@dataclass(frozen=True, slots=True)
class Reading:
    """A page's sightings with their features, which any weights can then judge."""

    page: Page
    document: Document
    sightings: list[Sighting]
    features: list[Features]


def read_page(page: Page, document: Document) -> Reading:
    sightings = find_sightings(document, page.url)
    return Reading(page, document, sightings, features_of(sightings, document, page.url) if sightings else [])


def page_terms(reading: Reading, weights: Weights | None = None) -> PageTerms:
    page, document = reading.page, reading.document
    for sighting, features in zip(reading.sightings, reading.features, strict=True):
        sighting.confidence = round(probability(features, weights or shipped("weights")), 3)
    kept = [sighting for sighting in reading.sightings if sighting.confidence >= DOUBTFUL]
    place_sightings(kept, document, page.url)
    site_names = " | ".join([*title_parts(document.title)[1:], document.site_name])
    # A main heading is sighted both as a line and as the page's subject.
    mentions = {
        (one.block.position, one.block.tag, one.phrase.key): _mention(one, document, site_names)
        for one in sorted(kept, key=lambda one: (one.block.position, one.confidence))
    }
    descriptions = describing_sentences(document, {mention.label for mention in mentions.values()})
    return PageTerms(
        page.institution,
        page.file,
        page.url,
        document.title,
        tuple(sorted(mentions.values(), key=lambda one: (one.position, one.text.find(one.surface)))),
        tuple(dict.fromkeys(descriptions)),
    )


def label_of(sighting: Sighting, document: Document) -> str:
    return sighting.phrase.label(sighting.phrase.language(document.language))


def _mention(sighting: Sighting, document: Document, site_names: str) -> Mention:
    phrase, block = sighting.phrase, sighting.block
    names_the_site = (sighting.form == Form.TITLE or block.rank == 1) and phrase.surface in site_names
    return Mention(
        label=label_of(sighting, document),
        surface=phrase.surface,
        level=sighting.level,
        parent=label_of(sighting.parent, document) if sighting.parent else None,
        confidence=sighting.confidence,
        language=phrase.language(document.language),
        text=sighting.text,
        headings=document.headings(block),
        position=block.position,
        in_menu=bool(block.menu) or names_the_site,
        named_unit=phrase.unit in TEACHING_UNITS,
    )
