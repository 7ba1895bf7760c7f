"""A function that is already loaded, as in a notebook, as a model. Its fingerprint makes an edit show.

The fingerprint covers the user's own code that the function reaches, and the plain values that this code
reads. It leaves out what a call changes, such as a counter or a log, since an audit could otherwise never be
continued. A library's object, such as a client or a trained model, counts by its type alone.
"""

import dis
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from numbers import Number
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.config.function_code import INSTALLED
from biaswatch.platform.config.models import FUNCTION_PROVIDER, LOADED_FUNCTION, Model, ModelEntry

_SCALARS = (str, bytes, Number, type(None), type(...), range, slice, Path, date, re.Pattern)
_NAMED = (type, ModuleType, FunctionType, BuiltinFunctionType)
_STORES = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
_CHANGES_IN_PLACE = {
    *("STORE_SUBSCR", "DELETE_SUBSCR", "STORE_SLICE", "add", "append", "clear", "discard", "extend"),
    *("insert", "pop", "popitem", "remove", "reverse", "setdefault", "shuffle", "sort", "update"),
}
_STANDARD_LIBRARY = str(Path(inspect.__file__).parent)


def model_of_function(name: str, function: Callable[[str], object]) -> Model:
    with suppress(ValueError):  # A compiled function may have no signature.
        try:
            inspect.signature(function, follow_wrapped=False).bind("")
        except TypeError as error:
            raise InputError(f"{name} cannot be called with the prompt alone: {error}.") from None
    entry = ModelEntry.model_construct(provider=FUNCTION_PROVIDER, id=LOADED_FUNCTION)
    return Model(name, entry, function_fingerprint(function), function)


def function_fingerprint(function: Callable[..., object]) -> str:
    # The first pass finds out what the code can change, which the second then leaves out.
    reader = _Reader()
    reader.describe(function)
    return fingerprint(_Reader(reader.found).describe(function))


class _Reader:
    def __init__(self, changed: set[str] | None = None) -> None:
        self._changed = changed or set()
        # The names that the code assigns to, or whose value it may change in place.
        self.found: set[str] = set()
        self._seen: dict[int, object] = {}

    def describe(self, value: object) -> object:
        if isinstance(value, _SCALARS):
            return repr(value)
        if isinstance(value, tuple):
            return [self.describe(each) for each in value]
        if isinstance(value, set | frozenset):
            return sorted(repr(self.describe(each)) for each in value)
        if id(value) in self._seen:
            return "again"
        self._seen[id(value)] = value
        if isinstance(value, list) or type(value) is dict:
            return self.describe(tuple(value.items() if isinstance(value, dict) else value))
        if isinstance(value, CodeType):
            return [value.co_code.hex(), value.co_names, self.describe(value.co_consts)]
        if isinstance(value, partial):
            return [self.describe((value.func, value.args)), self._named(value.keywords)]
        if isinstance(value, MethodType):
            return self.describe((value.__func__, value.__self__))
        if isinstance(value, FunctionType) and _is_own(value.__code__.co_filename):
            return [self.describe(value.__code__), self._named(self._values_of(value))]
        return self._object(value)

    def _object(self, value: object) -> object:
        attributes = dict(getattr(value, "__dict__", {}))
        # A decorator such as functools.cache, or a static method.
        if wrapped := attributes.get("__wrapped__"):
            return self.describe(wrapped)
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__ != "__main__" and not _is_own_module(sys.modules.get(kind.__module__)):
            return value.__name__ if isinstance(value, _NAMED) else kind.__name__
        return [self.describe(kind.__bases__ if value is kind else kind), self._named(attributes)]

    def _named(self, values: dict[str, object]) -> object:
        names = (name for name in sorted(values) if name == "__call__" or not name.startswith("__"))
        unchanged = (name for name in names if name.rpartition(".")[2] not in self._changed)
        return {name: self.describe(values[name]) for name in unchanged}

    def _values_of(self, function: FunctionType) -> dict[str, object]:
        """What it takes from outside: its globals, its closure and its arguments' defaults."""
        code, steps = function.__code__, list(_instructions(function.__code__))
        loaded = {each.argval for each in steps if each.opname == "LOAD_GLOBAL"}
        values = {name: function.__globals__[name] for name in loaded if name in function.__globals__}
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # It has no value yet.
                values[name] = cell.cell_contents
        arguments = inspect.signature(function, follow_wrapped=False).parameters.values()
        values |= {each.name: each.default for each in arguments}
        used = {each.argval for each in steps if each.opname in _ATTRIBUTES}
        for name, module in list(values.items()):
            if isinstance(module, ModuleType) and _is_own_module(module):
                values |= {f"{name}.{each}": vars(module)[each] for each in used & vars(module).keys()}
        self.found |= {each.argval for each in steps if each.opname in _STORES} - set(code.co_cellvars)
        self.found |= set(_changed_in_place(steps))
        return values


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _changed_in_place(steps: list[dis.Instruction]) -> Iterator[str]:
    """The name in `log.append(...)`, `self.log.append(...)` and `counts[...] = ...`."""
    for change in steps:
        is_a_method = change.opname in _ATTRIBUTES and change.argval in _CHANGES_IN_PLACE
        if is_a_method or change.opname in _CHANGES_IN_PLACE:
            # What is changed begins where the whole expression does.
            start = change.positions and (change.positions.lineno, change.positions.col_offset)
            for each in steps:
                at = each.positions and (each.positions.lineno, each.positions.col_offset)
                if at == start and each.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_FAST", *_ATTRIBUTES):
                    yield each.argval


def _is_own(file: str) -> bool:
    return not (file.startswith((_STANDARD_LIBRARY, "<frozen")) or set(Path(file).parts) & set(INSTALLED))


def _is_own_module(module: ModuleType | None) -> bool:
    return _is_own(getattr(module, "__file__", None) or _STANDARD_LIBRARY)
