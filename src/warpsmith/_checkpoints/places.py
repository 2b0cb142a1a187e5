"""Which parameter of a model a file's key is for. Transformers renames some, and stacks experts."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from transformers.conversion_mapping import get_model_conversion_mapping
from transformers.core_model_loading import WeightConverter, WeightRenaming, rename_source_key

# The names of one expert's projections, in files that hold each apart.
PROJECTIONS = (("gate_proj", "up_proj", "down_proj"), ("w1", "w3", "w2"))
JOINT = "gate_up_proj"
_OF_AN_EXPERT = re.compile(r"(?P<module>.*)\.(?P<expert>\d+)\.(?P<projection>\w+)\.weight")


class Place(NamedTuple):
    module: str
    parameter: str
    expert: int | None = None
    half: int | None = None  # 0 for the gate and 1 for the up projection, if those are apart
    operations: Sequence[Any] = ()  # that Transformers would apply

    @property
    def name(self) -> str:
        return f"{self.module}.{self.parameter}"

    @property
    def is_plain(self) -> bool:
        """Transformers does no more than stack it with other experts', or turn all experts' round."""
        steps = [(type(each).__name__, getattr(each, "dim", None)) for each in self.operations]
        if self.expert is None:
            return not steps or (
                steps == [("Transpose", None)] and {self.operations[0].dim0 % 3, self.operations[0].dim1 % 3} == {1, 2}
            )
        return steps in ([], [("MergeModulelist", 0)], [("MergeModulelist", 0), ("Concatenate", 1)])


class Places:
    def __init__(self, model: Any, conversions: Sequence[Any] | None = None) -> None:
        """`model` has its float layers."""
        self.conversions = get_model_conversion_mapping(model) if conversions is None else conversions
        self.shapes = {name: tuple(each.shape) for name, each in model.named_parameters(remove_duplicate=False)}
        self._prefix = model.base_model_prefix
        self._renamings = [each for each in self.conversions if isinstance(each, WeightRenaming)]
        self._converters = [each for each in self.conversions if isinstance(each, WeightConverter)]
        self._by_pattern = {pattern: each for each in self._converters for pattern in each.source_patterns}

    def of(self, key: str) -> Place | None:
        name, pattern = rename_source_key(key, self._renamings, self._converters, self._prefix, self.shapes)
        if name not in self.shapes and key in self.shapes:
            name, pattern = key, None
        if name not in self.shapes:
            return None if pattern else self._of_an_expert(name)
        module, _, parameter = name.rpartition(".")
        if not pattern:
            return Place(module, parameter)
        converter, found = self._by_pattern[pattern], _OF_AN_EXPERT.fullmatch(key)
        if not (found and "*" in pattern):
            return Place(module, parameter, operations=converter.operations)
        half = converter.source_patterns.index(pattern) if len(converter.source_patterns) == 2 else None
        return Place(module, parameter, int(found["expert"]), half, converter.operations)

    def _of_an_expert(self, name: str) -> Place | None:
        """Quantisers hold experts apart even where the float model's file stacks them."""
        if not (found := _OF_AN_EXPERT.fullmatch(name)):
            return None
        roles = {own: role for names in PROJECTIONS for role, own in enumerate(names)}
        role = roles.get(found["projection"])
        candidates = [("down_proj", None)] if role == 2 else [(JOINT, role), *[("up_proj", None)] * (role == 1)]
        for parameter, half in candidates if role is not None or found["projection"] == JOINT else ():
            whole, _ = rename_source_key(f"{found['module']}.{parameter}", [], [], self._prefix, self.shapes)
            if whole in self.shapes:
                return Place(whole.rpartition(".")[0], parameter, int(found["expert"]), half)
        return None

    def stacks(self, key: str) -> bool:
        """Transformers expects a key like this one for each expert."""
        return any(each.rename_source_key(key)[1] for each in self._converters)

    def would_rearrange(self, name: str) -> bool:
        """Transformers converts a parameter of this name when it saves."""
        return any(re.search(target, name) for each in self._converters for target in each.target_patterns)
