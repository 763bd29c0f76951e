"""Reads a CSV as spreadsheets save it."""

import codecs
import csv
import io
import re
from collections.abc import Container, Iterator, Sequence
from pathlib import Path


def read_text(path: Path) -> str:
    data = path.read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise ValueError(f"{path} is not UTF-8 text; save it as UTF-8, which Excel calls `CSV UTF-8`")
    return text


def read_rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and its values, in the order of `columns`. The header tells the delimiter."""
    text = read_text(path)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        rows = ([value.strip() for value in row] for row in reader)
        lowered = ([value.lower() for value in row] for row in rows)
        header = next((names for names in lowered if set(columns) <= set(names)), None)
        if header is None:
            continue
        if twice := [name for name in columns if header.count(name) > 1]:
            raise ValueError(f"{path}:{reader.line_num}: the header has `{twice[0]}` twice")
        for row in rows:
            if any(row[len(header) :]):
                raise ValueError(f"{path}:{reader.line_num}: this row has more columns than the header")
            if any(row):
                values = dict(zip(header, row))
                yield reader.line_num, [values.get(name, "") for name in columns]
        return
    *most, last = (f"`{name}`" for name in columns)
    raise ValueError(f"{path} needs a header with the columns {', '.join(most)} and {last}")


def place(name: str, places: Container[str]) -> str:
    """A spreadsheet or pandas may write the node 3 as 3.0. `places` are the names of the site's nodes and stations."""
    whole = re.fullmatch(r"(-?\d+)[.,]0+", name)
    return whole[1] if whole and name not in places else name
