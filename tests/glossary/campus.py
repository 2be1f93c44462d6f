"""Small university sites for the tests to build from."""

from html import escape

from graphsvc.glossary.draft import Candidate, Draft, concept_id
from graphsvc.language.normalise import label_key
from graphsvc.publish.scheme import Label, Quote


def college(name, *departments):
    items = "".join(f"<li><a href='/{n}'>Department of {escape(d)}</a></li>" for n, d in enumerate(departments))
    return _page(f"College of {name}", f"<h2>Departments</h2><ul>{items}</ul>")


def department(name, areas):
    """`areas` maps each research area to its topics."""
    items = "".join(
        f"<li>{escape(area)}<ul>{''.join(f'<li>{escape(topic)}</li>' for topic in topics)}</ul></li>"
        for area, topics in areas.items()
    )
    return _page(f"Department of {name}", f"<h2>Research areas</h2><ul>{items}</ul>")


def _page(title, body):
    title = escape(title)
    return f"<html lang='en'><title>{title}</title><body><main><h1>{title}</h1>{body}</main></body></html>"


NORTH = {
    "north/engineering.html": college("Engineering", "Computer Science", "Mechanical Engineering"),
    "north/science.html": college("Natural Sciences", "Physics", "Mathematics"),
    "north/computing.html": department(
        "Computer Science",
        {
            "Machine Learning": ["Graph neural networks", "Federated learning"],
            "Computer Vision": ["Image segmentation", "Object detection"],
            "Databases": [],
        },
    ),
}
SOUTH = {
    "south/science.html": college("Natural Sciences", "Physics", "Chemistry"),
    "south/physics.html": department("Physics", {"Quantum Optics": [], "Particle Physics": [], "Cosmology": []}),
}


def write_pages(folder, pages):
    for name, html in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(html if isinstance(html, bytes) else html.encode())
    return folder


def candidate(label, level, parent="", institution="north", confidence=0.9, evidence=1, **more):
    fields = {"named_unit": False, "presence": 1.0, "quotes": (Quote(institution, "page.html", label),)} | more
    return Candidate(
        id=f"{institution}/{parent}/{label}",
        key=label_key(label),
        labels=(Label(label),),
        institution=institution,
        parent=parent,
        level_votes=tuple(confidence * (other == level) for other in range(4)),
        confidence=confidence,
        evidence_count=evidence,
        **fields,
    )


def draft(label, level, *candidates, under=None, **fields):
    candidates = candidates or (candidate(label, level, under or ""),)
    parent = concept_id(under) if under else None
    return Draft(concept_id(label), Label(label), level, candidates=candidates, parent=parent, **fields)
