"""What has become of a keyed table since each of its exports.

A row's stamp tells that it has changed, but not which key it had. So from the first export on, the host keeps each
row's key as of the latest, and lists those that left between one export and the next.
"""

import secrets
from collections import deque
from typing import NamedTuple

import torch
from torch import Tensor

from warpsmith._core.runtime.checks import expect
from warpsmith._families.tbe.key_map import KeyMap

_LEAST_COST = 256  # of remembering an export, in keys
_FEWEST_KEYS = 2**20  # that it remembers, or else twice the table's capacity


class _Export(NamedTuple):
    number: int
    settled: int  # the tick up to which all changes were in it
    overwrites: int
    departed: Tensor  # since the export before


class History:
    def __init__(self, table: int) -> None:
        self._table, self._name = table, secrets.randbits(63)
        self._exports: deque[_Export] = deque()
        self._keys = torch.empty(0, dtype=torch.int64, device="cpu")
        self._has_key = torch.empty(0, dtype=torch.bool, device="cpu")

    def export(self, key_map: KeyMap, since: Tensor | None, pending: int) -> tuple[Tensor, Tensor, Tensor]:
        """The rows to export, the removed keys and the token. The rows of `pending` lookups have yet to change."""
        earlier, last = None if since is None else self._find(since), self._exports[-1] if self._exports else None
        (keys, stamps, uses), tick = key_map.by_row(self._table), int(key_map.operands.tick)
        overwrites = key_map.overwrites[self._table]

        def span_since(export: _Export | None) -> int | None:
            """In ticks, or None if any row may have changed."""
            is_known = export is not None and export.overwrites == overwrites and tick - export.settled < 2**31
            return tick - export.settled if export and is_known else None

        def are_within(own: Tensor, span: int) -> Tensor:
            ages = key_map.operands.tick.int() - own  # it wraps around, as the stamps do
            return ages.bitwise_and_(2**31 - 1) < span

        span, last_span = span_since(earlier), span_since(last)
        if span is None or last_span is None:
            changed = torch.arange(len(keys), device=keys.device)
        else:
            span = max(span, last_span)  # a later export may have had more lookups pending
            changed = are_within(stamps, span).nonzero()[:, 0]
        if last_span is None:
            departed = self._start_anew(keys.cpu(), uses.cpu() > 0)
        else:
            recent = changed[are_within(stamps[changed], last_span)]
            departed = self._follow(recent.cpu(), keys[recent].cpu(), uses[recent].cpu() > 0)
        rows, number = changed[uses[changed] > 0], last.number + 1 if last else 0
        self._exports.append(_Export(number, tick - pending, overwrites, departed))
        later = [each.departed for each in self._exports if earlier and each.number > earlier.number]
        removed = torch.cat([departed[:0], *later]).to(keys.device).unique()
        self._forget_oldest()
        token = torch.tensor([self._name, number], device="cpu")
        return rows, removed[key_map.rows_of(self._table, removed) < 0], token

    def _find(self, token: Tensor) -> _Export:
        name, number = token.tolist() if expect("since", token, Tensor).shape == (2,) else (None, None)
        if name != self._name:
            raise ValueError(
                f"since is not from an export of this module's table {self._table}; expected such an export's token. "
                "After a restart or a copy, begin with a whole export"
            )
        if not (found := [each for each in self._exports if each.number == number]):
            raise ValueError("too many keys have left since that export to list them; expected a later one, or None")
        return found[0]

    def _start_anew(self, keys: Tensor, has_key: Tensor) -> Tensor:
        former = self._keys[self._has_key]
        self._keys, self._has_key = keys.clone(), has_key
        return former[~torch.isin(former, keys[has_key])] if len(former) else former

    def _follow(self, rows: Tensor, keys: Tensor, has_key: Tensor) -> Tensor:
        former = self._keys[rows]
        departed = former[self._has_key[rows] & ((former != keys) | ~has_key)]
        self._keys[rows], self._has_key[rows] = keys, has_key
        return departed

    def _forget_oldest(self) -> None:
        room = max(2 * len(self._keys), _FEWEST_KEYS) - sum(len(each.departed) + _LEAST_COST for each in self._exports)
        while room < 0:
            room += len(self._exports.popleft().departed) + _LEAST_COST
