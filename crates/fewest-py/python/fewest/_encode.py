"""Python's values as the JSON that the library reads, so that one reader judges files and arguments alike."""

import math
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from json.encoder import encode_basestring_ascii as _string

from ._foreign import is_view, listed

_DEEPEST = 32


def encode(value: object, depth: int = 0) -> str:
    """Unlike `json.dumps`, this takes NumPy's values and integers of any length, and keeps keys such as 1 and "1"."""
    if isinstance(value, str):
        return _string(value)
    if value is None or isinstance(value, bool):
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, int):
        return digits(value)
    if depth > _DEEPEST:
        raise ValueError(f"lists and tables may nest at most {_DEEPEST} deep")
    if isinstance(value, (list, tuple, range)):
        return _list(value, depth)
    if not isinstance(value, dict) and is_view(value):
        return _list(listed(value), depth)
    if isinstance(value, (dict, Mapping)):
        return "{" + ",".join([f"{_key(key)}:{encode(item, depth + 1)}" for key, item in value.items()]) + "}"
    if isinstance(value, float) and math.isfinite(value):
        return float.__repr__(value)
    if isinstance(value, Decimal) and value.is_finite():
        return str(value)
    if isinstance(value, os.PathLike):
        return _string(os.fsdecode(value))
    if isinstance(value, (set, frozenset)):
        # A set's order changes from run to run, and the plan would change with it.
        return _list(sorted(value, key=lambda item: encode(item, depth + 1)), depth)
    if hasattr(value, "tolist"):
        return encode(value.tolist(), depth + 1)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return _list(value, depth)
    found = repr(value) if isinstance(value, (float, Decimal)) else f"a value of type {type(value).__name__}"
    raise ValueError(f"expected a text, a finite number, a list or a table, and found {found}")


def digits(number: int) -> str:
    """`str` refuses an integer of more than 4,300 digits, and `Decimal` does not."""
    if number.bit_length() < 2000:
        return int.__repr__(number)
    return str(Decimal(number))


def _list(items: Iterable[object], depth: int) -> str:
    return "[" + ",".join([encode(item, depth + 1) for item in items]) + "]"


def _key(key: object) -> str:
    text = encode(key)
    if text.lstrip("-").isdigit():
        return f'"{text}"'
    if not text.startswith('"'):
        raise ValueError(f"a label or a key is a text or an integer, and {key!r} is neither")
    return text
