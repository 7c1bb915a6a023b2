"""The package's own JSON Lines form, described in docs/training.md."""

import json
from collections.abc import Iterator
from operator import index
from pathlib import Path
from typing import Any

from .records import Record, naming, relation_label


def read_jsonl(path: Path) -> Iterator[Record]:
    with naming(path, "text"):
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip():
            with naming(path, f"line {number}"):
                data = json.loads(line)
                if not isinstance(data, dict):
                    raise ValueError("a record is a JSON object.")
            id_ = str(data.get("id", f"line {number}"))
            with naming(path, id_):
                record = _record(path, id_, data)
            yield record


def _record(path: Path, id_: str, data: dict[str, Any]) -> Record:
    complete = data.get("complete", True)
    if not isinstance(data["text"], str) or not isinstance(complete, bool):
        raise ValueError('"text" must be a string, and "complete" true or false.')
    record = Record(str(path), id_, data["text"], str(data.get("subset", "")), complete)
    for drug in map(dict, data["drugs"]):
        parts = drug.get("fragments") or [(drug["start"], drug["end"])]
        extents = [(index(start), index(end)) for start, end in parts]
        record.drugs.append((str(drug["id"]), str(drug.get("label", "drug")), extents))
    for pair in data["pairs"]:
        record.pairs.append((str(pair["drug1"]), str(pair["drug2"]), relation_label(pair["label"])))
    record.inferred = len(data.get("inferred", ()))
    return record
