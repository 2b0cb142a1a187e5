"""Opens the modules that earlier releases pickled."""

import importlib
import sys
from types import ModuleType
from typing import Any, NoReturn

import torch

# A pickle names each class and function by the module that held it then.
_MOVED = {
    **{f"_{name}": f"_core.{name}" for name in ("errors", "folders", "runtime.explain", "runtime.overrides")},
    **{
        f"_{family}.{name}": f"_families.{family}.{name}"
        for family, names in {
            "fp8": "matmul quantize",
            "linear": "interface module weight",
            "moe": "interface module",
            "mx4": "interface",
            "packed": "module",
            "tbe": "cache host_memory layout memory module passes storage table_optimizer",
            "tf32": "interface precision",
        }.items()
        for name in names.split()
    },
    "_linear.convert": "_quantize.convert",
}
_RENAMED = {"_Tables": "stepped_tables_of"}

# Layout 1 of a table's pickle held the module's own objects, under these attributes and of these classes.
_FIRST_ATTRIBUTES = ("_layout", "_optimizer", "_on_bad_index", "_settings", "_storage", "_addresses", "_keys")
_FIRST_CLASSES = ("HostTensor", "Layout", "Settings", "Storage")


class _Attributes:
    """Takes an object's stored attributes, and runs none of today's code on them."""


class _Fields(tuple[int, ...]):
    def __new__(cls, *fields: int) -> "_Fields":
        return super().__new__(cls, fields)


def _refuse_save_pretrained(*args: object, **kwargs: object) -> NoReturn:
    """Pickled models hold this as an attribute, which hides their method."""
    raise RuntimeError("this model was pickled with save_pretrained() barred; first run `del model.save_pretrained`")


class _FormerModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # such as __path__ and __file__, which belong to the new module
            raise AttributeError(name)
        if name in (*_FIRST_CLASSES, "Placed"):
            return _Fields if name == "Placed" else _Attributes
        if name == _refuse_save_pretrained.__name__:
            return _refuse_save_pretrained
        home = importlib.import_module(f"warpsmith.{_MOVED[self.__name__.partition('.')[2]]}")
        return getattr(home, _RENAMED.get(name, name))


def admit_former_names() -> None:
    """pickle imports warpsmith first, and then finds the rest of a name in sys.modules."""
    for name in _MOVED:
        sys.modules[f"warpsmith.{name}"] = _FormerModule(f"warpsmith.{name}")
        if "." in name:
            package = f"warpsmith.{name.partition('.')[0]}"
            sys.modules[package] = ModuleType(package)


def take_first_layout(attributes: dict[str, Any]) -> tuple[dict[str, Any], dict[str, int], dict[str, torch.Tensor]]:
    """A table module's constructor arguments, counters and checkpoint. It removes the attributes that held them."""
    state = {name: attributes.pop(name) for name in _FIRST_ATTRIBUTES}
    layout, settings, storage = (vars(state[name]) for name in ("_layout", "_settings", "_storage"))
    optimizer, per_line = state["_optimizer"], 16 // layout["dtype"].itemsize
    host, host_states = (vars(storage[name])["cpu"] for name in ("host", "host_states"))
    tables, weights = [], {}
    states: dict[str, torch.Tensor] = {}
    for index, (_, first_key, rows, dim, location, stored_line, *_) in enumerate(layout["tables"]):
        tables.append((rows, dim, ("device", "host", "cached")[location]))
        flats = [host, *host_states] if location else [storage["weights"], *storage["element_states"]]
        start, width = stored_line * per_line, -(-dim // per_line) * per_line
        weights[f"weight_{index}"], *own = (
            flat[start : start + rows * width].view(rows, width)[:, :dim] for flat in flats
        )
        if optimizer:
            own += [storage["row_states"][first_key : first_key + rows]] * len(optimizer._row_states)
            names = (*optimizer._element_states, *optimizer._row_states)
            states |= {f"{optimizer._variant}_{name}_{index}": view for name, view in zip(names, own, strict=True)}
    entries = {"format_version": torch.tensor(1, device="cpu"), **weights, **states}
    if optimizer:
        entries |= dict(
            zip(("step", "seed", "learning_rate"), (*storage["progress"], *storage["learning_rate"]), strict=True)
        )
    arguments = {
        **settings,
        "tables": tables,
        "feature_table_map": layout["table_of_feature"],
        "dtype": layout["dtype"],
        "optimizer": optimizer,
        "cache_rows": layout["slots"],
        "on_bad_index": state["_on_bad_index"],
        "update": "backward",
    }
    counts = {}
    if not storage["bad"].is_meta:
        names = ("bad", "hits", "misses", "no_slot", "evictions", "write_backs")
        counts = dict(zip(names, [int(storage["bad"][0]), *storage["ledger"][:5].tolist()], strict=True))
    return arguments, counts, entries
