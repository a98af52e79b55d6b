"""The report's figures as tables. The page, the CSV files and the JSON are all made from these."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

JSON_VERSION = 1
# A spreadsheet runs a cell that begins with one of these.
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Table:
    def __init__(self, row_type: Any, rows: Iterable[Any]) -> None:
        """`row_type` is a NamedTuple, whose fields name the columns."""
        self.columns: tuple[str, ...] = row_type._fields
        self.rows = list(rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, **wanted: object) -> list[Any]:
        return [
            row for row in self.rows if all(getattr(row, name) == wanted[name] for name in wanted)
        ]

    def as_csv(self) -> bytes:
        text = io.StringIO()
        # Quoted, since a spreadsheet that splits at semicolons would find a new cell in "a;=b".
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(self.columns)
        writer.writerows(map(_defused, map(_rounded, row)) for row in self.rows)
        # Without the byte order mark, Excel guesses another encoding.
        return text.getvalue().encode("utf-8-sig", errors="replace")


def as_json(tables: Mapping[str, Table]) -> bytes:
    records = {
        name: [dict(zip(table.columns, map(_rounded, row), strict=True)) for row in table]
        for name, table in tables.items()
    }
    whole = {"format": "nextword-report", "version": JSON_VERSION, "tables": records}
    return (json.dumps(whole, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


def _rounded(cell: object) -> object:
    return float(f"{cell:.6g}") if isinstance(cell, float) else cell


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
