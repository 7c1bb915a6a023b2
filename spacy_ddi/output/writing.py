"""One pass over the results, into any number of outputs."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, get_type_hints

from spacy_ddi.documents import Failure
from spacy_ddi.drugs.names import DrugNames
from spacy_ddi.errors import InputError

from .bioc import bioc_json, bioc_xml
from .files import check_writable, replacing
from .filters import RowFilter
from .pairs import Pair, PairSummary
from .pubtator import pubtator
from .report import write_report
from .rows import Result, Row
from .tables import TABLE_FORMATS, TableFormat
from .terminal import RowPrinter, print_pairs

StrPath = str | os.PathLike[str]
WriteResult = Callable[[Result], object]

TERMINAL = "-"
ROW_COLUMNS = {name: kind for name, kind in get_type_hints(Row).items() if name != "mentions"}
PAIR_COLUMNS = get_type_hints(Pair)

_REPORT_SUFFIXES = (".html", ".htm")
_DOCUMENT_FORMATS: Mapping[str, Callable[[BinaryIO], AbstractContextManager[WriteResult]]] = {
    ".bioc.xml": bioc_xml,
    ".bioc.json": bioc_json,
    ".bioc": bioc_xml,
    ".xml": bioc_xml,
    ".pubtator": pubtator,
}
_OUTPUT_SUFFIXES = (*TABLE_FORMATS, *_REPORT_SUFFIXES, *_DOCUMENT_FORMATS)


@dataclass
class Totals:
    """What a run did. `pairs` is None unless a summary or a report was written, and
    `non_interactions` unless they were."""

    documents: int = 0
    interactions: int = 0
    inferred: int = 0  # of the interactions
    non_interactions: int | None = None
    filtered_out: int = 0
    pairs: int | None = None
    same_drug: int = 0
    failures: list[Failure] = field(default_factory=list)


def check_outputs(outputs: Iterable[str], tables: Iterable[str] = ()) -> list[Path]:
    """The files among these names. Raises unless each can be written, in a known format."""
    files: dict[Path, Path] = {}
    for names, suffixes in ((outputs, _OUTPUT_SUFFIXES), (tables, tuple(TABLE_FORMATS))):
        for name in names:
            if name != TERMINAL:
                _suffix(name, suffixes)
                check_writable(path := Path(name))
                if files.setdefault(path.resolve(), path) is not path:
                    raise InputError(f"{name}: named as an output twice.")
    return list(files.values())


def needs_text(outputs: Iterable[str]) -> bool:
    """Whether any of these holds whole documents, and not just rows."""
    return any(name.lower().endswith(tuple(_DOCUMENT_FORMATS)) for name in outputs)


def write_results(
    results: Iterable[Result | Failure],
    outputs: StrPath | Iterable[StrPath] = (),
    *,
    pairs: StrPath | Iterable[StrPath] = (),
    non_interactions: StrPath | Iterable[StrPath] = (),
    only: RowFilter | None = None,
    names: DrugNames | None = None,
) -> Totals:
    """Write rows, documents or a report to `outputs`, and the per-pair summary to `pairs`.

    Stated non-interactions go as rows to `non_interactions` alone, and then to a report too.
    Extensions pick the formats, and "-" prints a table. Given `names`, rows also get merged names
    and ids. No file changes unless all are complete and at least one document was processed.
    """
    outputs, pairs = _as_list(outputs), _as_list(pairs)
    denials = _as_list(non_interactions)
    check_outputs(outputs, [*pairs, *denials])
    reports = [name for name in outputs if name.lower().endswith(_REPORT_SUFFIXES)]
    summary = PairSummary(names=names) if pairs or reports else None
    totals = Totals(non_interactions=0 if denials else None)
    reported: list[Row] = []
    with (
        replacing([name for name in (*outputs, *pairs, *denials) if name != TERMINAL]) as files,
        ExitStack() as stack,
    ):
        writers = [
            stack.enter_context(_writer(name, files, names))
            for name in outputs
            if name not in reports
        ]
        denial_writers = [stack.enter_context(_writer(name, files, names)) for name in denials]
        for result in _counted(results, only, totals):
            for write in writers:
                write(result)
            for write in denial_writers:
                write(_denials_as_rows(result))
            if denials and reports:
                reported += result.non_interactions
            if summary:
                for row in (*result.rows, *result.non_interactions):
                    summary.add(row)
        if summary:
            ranked = summary.ranked()
            totals.pairs, totals.same_drug = len(ranked), summary.same_drug
            for name in pairs:
                _write_pairs(name, files, (pair for pair, _ in ranked))
            for name in reports:
                write_report(files[name], ranked, totals.documents, totals.failures, reported)
    return totals


def _denials_as_rows(result: Result) -> Result:
    findings = (replace(part, rows=part.non_interactions) for part in result.findings)
    return Result(result.document, tuple(findings))


def _counted(
    results: Iterable[Result | Failure], only: RowFilter | None, totals: Totals
) -> Iterator[Result]:
    for result in results:
        if isinstance(result, Failure):
            totals.failures.append(result)
            continue
        kept = only.apply(result) if only else result
        found, written = (sum(len(f.rows) for f in r.findings) for r in (result, kept))
        totals.documents += 1
        totals.interactions += written
        totals.inferred += sum(row.inferred for row in kept.rows)
        if totals.non_interactions is not None:
            totals.non_interactions += sum(len(f.non_interactions) for f in kept.findings)
        totals.filtered_out += found - written
        yield kept
    if not totals.documents:
        cause = f" The first failure: {totals.failures[0]}" if totals.failures else ""
        raise InputError(f"No document was processed, so nothing was written.{cause}")


def _writer(
    name: str, files: Mapping[str, BinaryIO], names: DrugNames | None
) -> AbstractContextManager[WriteResult]:
    if name == TERMINAL:
        return nullcontext(RowPrinter(sys.stdout))
    suffix = _suffix(name, _OUTPUT_SUFFIXES)
    if suffix in _DOCUMENT_FORMATS:
        return _DOCUMENT_FORMATS[suffix](files[name])
    return _row_writer(TABLE_FORMATS[suffix], files[name], names)


@contextmanager
def _row_writer(
    table: TableFormat, file: BinaryIO, names: DrugNames | None
) -> Iterator[WriteResult]:
    with table(file, ROW_COLUMNS) as write_line:

        def write(result: Result) -> None:
            for row in result.rows:
                write_line((_with_names(row, names) if names else row)[: len(ROW_COLUMNS)])

        yield write


def _with_names(row: Row, names: DrugNames) -> Row:
    first, second = names.resolve(row.drug1_name), names.resolve(row.drug2_name)
    return row._replace(
        drug1_name=first.name, drug2_name=second.name, drug1_id=first.id, drug2_id=second.id
    )


def _write_pairs(name: str, files: Mapping[str, BinaryIO], pairs: Iterable[Pair]) -> None:
    if name == TERMINAL:
        print_pairs(pairs, sys.stdout)
        return
    with TABLE_FORMATS[_suffix(name, tuple(TABLE_FORMATS))](files[name], PAIR_COLUMNS) as write:
        for pair in pairs:
            write(pair)


def _suffix(name: str, known: tuple[str, ...]) -> str:
    for suffix in known:
        if name.lower().endswith(suffix):
            return suffix
    raise InputError(f"{name}: the extension picks the format. Use one of {', '.join(known)}.")


def _as_list(paths: StrPath | Iterable[StrPath]) -> list[str]:
    return [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
