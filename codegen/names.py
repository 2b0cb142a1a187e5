"""The names of one spec: where each is declared, which have a value at a call, and the expressions over them."""

import re
from collections.abc import Collection, Mapping, Sequence

from .document import Document, Key
from .errors import Location, SpecError, suggest
from .expressions import Expression, Vocabulary
from .model import MESSAGE_FIELD, Axis, Rule, Size, Symbol, Target
from .parsing import parse_expression
from .schema import RuleSection, SpecFile
from .shared import Included
from .spelling import DTYPES, as_dtype, parse_name

_MULTIPROCESSORS = "multiprocessors"


class Names:
    def __init__(
        self,
        document: Document,
        spec: SpecFile,
        axes: Mapping[str, Axis],
        includes: Sequence[Included],
        targets: Sequence[Target],
    ) -> None:
        self.spec, self.at, self.axes = spec, document.at, axes
        # A value that the kernel knows may stay in a rule, or as a default, after it has left its axis.
        self.words: dict[str, Collection[str]] = {
            name: DTYPES if axis.kind == "dtype" else {*map(str, axis.values), *axis.enumerators}
            for name, axis in self.axes.items()
            if axis.kind in ("dtype", "enum")
        }
        self.words["target.name"] = {target.name for target in targets}
        self.words["target.backend"] = {"cuda", "hip"}
        self.words["target.features"] = {feature for target in targets for feature in target.features}
        self.declared = {
            name: self.at("tiles") if spec.tiles and name in spec.tiles[0] else self.at("axes", name)
            for name in self.axes
        }
        self.constants: dict[str, int] = {}
        for each in includes:
            for name, value in each.shared.constants.items():
                self.constants[self._declare_at(name, each.document.at("constants", name))] = value
        self.scope: set[str] = set()  # the names that have a value once the arguments are known
        self.symbols: dict[str, Symbol] = {}
        self.item_symbols: dict[str, Symbol] = {}
        self.vocabulary = Vocabulary(self.words, self.constants, spec.sizes)
        self.counts_multiprocessors = False
        # What a reference cannot know, such as `multiprocessors`, and the sizes that depend on that.
        self.per_device: set[str] = set()

    def declare(self, name: str, *path: Key) -> str:
        return self._declare_at(name, self.at(*path))

    def _declare_at(self, name: str, location: Location) -> str:
        if earlier := self.declared.get(parse_name(name, location)):
            where = f"on line {earlier.line}" if earlier.file == location.file else f"at {earlier}"
            raise SpecError(location, f"{name!r} is already declared {where}", "rename one")
        self.declared[name] = location
        return name

    def is_word(self, name: str) -> bool:
        return any(name in words for words in self.words.values()) or bool(as_dtype(name))

    def sizes(self) -> list[Size]:
        """In the order written, except that each follows those that it uses."""
        spec, sizes = self.spec, []
        texts = [*spec.sizes.values(), *(each.rule for each in (*spec.checks, *spec.require))]
        texts += [f"{each.shape} {each.when}" for each in spec.workspaces.values()]
        texts += [f"{each.shape} {each.when}" for each in spec.outputs.values()]
        texts += [each.at_most for each in spec.lengths.values()]
        is_free = _MULTIPROCESSORS not in {*self.declared, *spec.sizes} and not self.is_word(_MULTIPROCESSORS)
        if is_free and any(re.search(rf"\b{_MULTIPROCESSORS}\b", str(text)) for text in texts):
            self.per_device.add(self.declare(_MULTIPROCESSORS, "sizes"))
            self.counts_multiprocessors = True
            self.scope |= self.per_device
        waiting = {name: set(re.findall(r"\w+", str(source))) for name, source in spec.sizes.items()}
        while waiting:
            blocking = {name for name in waiting if not self.is_word(name)}
            name = next((each for each, used in waiting.items() if used.isdisjoint(blocking)), next(iter(waiting)))
            del waiting[name]
            sizes.append(Size(name, expression := self.expression(spec.sizes[name], "sizes", name)))
            self.scope.add(self.declare(name, "sizes", name))
            self.per_device |= set() if self.per_device.isdisjoint(expression.names) else {name}
        return sizes

    def portable(self, source: object, *path: Key) -> Expression:
        """For what a caller and the reference see, which must be the same on every device."""
        expression = self.expression(source, *path)
        for name in sorted(self.per_device.intersection(expression.names)):
            hint = "it can size a workspace, or the kernel's grid"
            raise SpecError(
                expression.location, f"{name} differs between devices or layouts, and no input or output may", hint
            )
        return expression

    def expression(self, source: object, *path: Key, scope: Collection[str] | None = None) -> Expression:
        return parse_expression(source, self.at(*path), self.scope if scope is None else scope, self.vocabulary)

    def rules(
        self, group: str, sections: Sequence[RuleSection], scope: Collection[str], floats: Collection[str] = ()
    ) -> tuple[Rule, ...]:
        return tuple(
            Rule(
                parse_expression(each.rule, self.at(group, index, "rule"), scope, self.vocabulary, floats),
                each.why.strip(),
                self._message(getattr(each, "message", ""), group, index, "message"),
            )
            for index, each in enumerate(sections)
        )

    def _message(self, text: str, *path: Key) -> str:
        for name in set(MESSAGE_FIELD.findall(text)) - self.scope - {*self.spec.inputs, *self.spec.options}:
            raise SpecError(self.at(*path), f"unknown name {name!r}", suggest(name, self.scope))
        return " ".join(text.split())
