"""`export`, `check`, `verify` and `diff`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphsvc.cli.options import INPUT_FILE, INPUT_FOLDER, INPUT_PATH, OUTPUT_FILE, json_option, workspace_option
from graphsvc.cli.printing import print_json_lines, print_lines, print_table
from graphsvc.errors import GraphsvcError
from graphsvc.publish.export import FORMATS, export_text, write_export

if TYPE_CHECKING:
    from graphsvc.publish.verification import Verification
    from graphsvc.system.workspace import Workspace


@click.command()
@click.argument("kind", type=click.Choice(list(FORMATS)))
@click.option("--output", "-o", type=OUTPUT_FILE, help="The file to write. [default: standard output]")
@click.option(
    "--format",
    "rdf_format",
    metavar="[turtle|rdfxml|jsonld|ntriples]",
    help="The RDF format of SKOS. [default: by the file's suffix, else turtle]",
)
@click.option("--base-iri", metavar="IRI", help="What stands before each concept's id. [default: the build's]")
@click.option("--protege", is_flag=True, help="Also make each concept an OWL class, so that Protégé shows a tree.")
@workspace_option()
def export(
    kind: str, output: Path | None, rdf_format: str | None, base_iri: str | None, protege: bool, workspace: "Workspace"
) -> None:
    """Write the glossary as SKOS or in another format.

    \b
    Example:
      graphsvc export skos -o glossary.jsonld --base-iri https://example.org/fields/
    """
    from graphsvc.glossary.published import load_scheme

    scheme = load_scheme(workspace, base_iri=base_iri)
    if kind == "sssom" and not any(concept.matches for concept in scheme.concepts):
        click.echo("No concept has a match. Build with --reference VOCABULARY to find some.", err=True)
    if output:
        if kind == "csv":
            from graphsvc.glossary.curation.sheets import require_imported

            require_imported(output, workspace)
        write_export(output, scheme, kind, rdf_format=rdf_format, protege=protege)
        click.echo(f"Wrote {output}", err=True)
    else:
        sys.stdout.writelines(export_text(scheme, kind, rdf_format=rdf_format, protege=protege))


@click.command()
@click.argument("file", type=INPUT_PATH, required=False)
@json_option
@workspace_option()
def check(file: Path | None, as_json: bool, workspace: "Workspace") -> None:
    """Prove the invariants, in the graph or in an exported file.

    FILE is SKOS, CSV, JSON or a release folder, and needs no server. Exits with 1 on a violation.

    \b
    Example:
      graphsvc check out/glossary.ttl
    """
    if file:
        from graphsvc.publish.invariants import check_export

        violations = check_export(file)
    else:
        from graphsvc.glossary.published import check_graph

        violations = check_graph(workspace)
    if as_json:
        print_json_lines(violations)
    elif violations:
        print_table(("rule", "id", "label", "detail"), ((v.rule, v.concept_id, v.label, v.detail) for v in violations))
    else:
        print_lines([f"Every invariant holds in {file or 'the graph'}."])
    if violations:
        raise GraphsvcError(f"Violations in {file or 'the graph'}: {len(violations):,}.")


@click.command()
@click.argument("folder", metavar="DIR", type=INPUT_FOLDER)
@click.option("--public-key", type=INPUT_FILE, help="The publisher's public-key.pem, got from a source that you trust.")
@json_option
def verify(folder: Path, public_key: Path | None, as_json: bool) -> None:
    """Check a release against its signed manifest.

    Exits with 1 if any byte has changed, or if another key than the given one signed it.

    \b
    Example:
      graphsvc verify out --public-key .graphsvc/keys/public-key.pem
    """
    from graphsvc.publish.verification import verify_release

    verification = verify_release(folder, public_key)
    if as_json:
        print_json_lines([verification])
    else:
        print_lines(verification.faults or _proved(verification))
    if verification.faults:
        raise GraphsvcError(f"{folder} does not verify. Get the release again from its publisher, or build it again.")


def _proved(verification: "Verification") -> list[str]:
    lines = [f"Unchanged since they were signed: {', '.join(verification.files)} and the manifest."]
    if verification.trusted:
        lines.append(f"Signed by the key that you gave, {verification.signer}.")
    else:
        lines += [
            f"Signed by the key that the manifest itself names, {verification.signer}.",
            "This rules out damage, but not forgery: anyone can alter a release and sign it with a new key.",
            "To prove who published it, pass their key with --public-key.",
        ]
    if verification.unlisted:
        lines.append(f"Not part of the release, so not checked: {', '.join(verification.unlisted)}.")
    return lines


@click.command()
@click.argument("old", type=INPUT_PATH)
@click.argument("new", type=INPUT_PATH, required=False)
@json_option
@workspace_option()
def diff(old: Path, new: Path | None, as_json: bool, workspace: "Workspace") -> None:
    """List what changed between two releases.

    OLD and NEW are release folders or exported files. NEW is the workspace's glossary unless given.

    \b
    Example:
      graphsvc diff spring/ autumn/
    """
    from graphsvc.publish.changes import diff_releases

    if new:
        changes = diff_releases(old, new)
    else:
        from graphsvc.glossary.published import load_scheme

        changes = diff_releases(old, load_scheme(workspace))
    if as_json:
        print_json_lines(changes)
    elif changes:
        columns = ("change", "id", "label", "before", "after")
        print_table(columns, ([getattr(change, column) for column in columns] for change in changes))
    tally = Counter(change.change for change in changes)
    click.echo(f"{', '.join(f'{count:,} {kind}' for kind, count in tally.items()) or 'No changes'}.", err=True)
