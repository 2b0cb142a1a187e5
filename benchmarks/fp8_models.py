"""FP8 as models ship it, with block scales and ragged experts, beside DeepGEMM, PyTorch and serving engines."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import torch
from torch import Tensor

import warpsmith as ws
from benchmarks import engines
from benchmarks.fp8 import TOLERANCE
from benchmarks.timing import OURS, Call, Floor, Row, Verdicts, check, compare, measure

DEVICE = "cuda"
DENSE = [(m, n, k) for n, k in ((4096, 7168), (7168, 2048)) for m in (16, 128, 4096)]
EXPERTS = {  # how many, how many a token takes, N and K of the up projection, and the batches' tokens
    "qwen3-30b": (128, 8, 1536, 2048, (64, 4096)),
    "mixtral": (8, 2, 28672, 4096, (64, 4096)),
    "deepseek-ep8": (32, 8, 4096, 7168, (64, 2048)),
}
PADDING = 128  # DeepGEMM's, of each expert's rows


@dataclass
class Product:
    xq: Tensor
    x_scale: Tensor
    wq: Tensor
    w_scale: Tensor
    counts: Tensor  # of each expert's rows

    @property
    def floor(self) -> Floor:
        (m, k), n = self.xq.shape, self.wq.shape[1]
        weights = int(self.counts.count_nonzero()) * (self.wq[0].nbytes + self.w_scale[0].nbytes)
        return Floor(weights + self.xq.nbytes + self.x_scale.nbytes + 2 * m * n, fp8_flops=2 * m * n * k)

    def padded(self, sizes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """xq and x_scale with that many rows for each expert, and where the true rows went."""
        gaps = (sizes - self.counts).cumsum(0) - (sizes - self.counts)
        places = torch.arange(len(self.xq), device=DEVICE) + gaps.repeat_interleave(self.counts)
        codes = self.xq.new_zeros(int(sizes.sum()), self.xq.shape[1], dtype=torch.uint8)
        scales = self.x_scale.new_ones(len(codes), *self.x_scale.shape[1:])
        codes[places], scales[places] = self.xq.view(torch.uint8), self.x_scale
        return codes.view(self.xq.dtype), scales, places


def _product(counts: Tensor, n: int, k: int, blocks: bool) -> Product:
    def draw(*shape: int, block: tuple[int, int]) -> tuple[Tensor, Tensor]:
        values = torch.randn(shape, device=DEVICE, dtype=torch.bfloat16)
        return ws.quantize_fp8_blocks(values, block) if blocks else ws.quantize_fp8_per_row(values)

    return Product(*draw(int(counts.sum()), k, block=(1, 128)), *draw(len(counts), n, k, block=(128, 128)), counts)


def routes(experts: int, top_k: int, tokens: int) -> Tensor:
    """Each token's experts. Their popularity is log-normal, and the same in every run."""
    generator = torch.Generator().manual_seed(0)
    weights = torch.randn(experts, generator=generator).mul(0.5).exp().expand(tokens, experts)
    return weights.multinomial(top_k, generator=generator).to(DEVICE)


def _by_columns(scales: Tensor, multiple: int = 1) -> Tensor:
    rows = scales.shape[-2]
    return torch.nn.functional.pad(scales.mT, (0, -rows % multiple)).contiguous().mT[..., :rows, :]


def _deep_gemm(name: str, x: tuple[Tensor, Tensor], w: tuple[Tensor, Tensor], *layout: Tensor | int) -> Call:
    function, left = getattr(import_module("deep_gemm"), name), (x[0], _by_columns(x[1], 4))  # or it pads them itself
    out = torch.empty(*x[0].shape[:-1], w[0].shape[-2], dtype=torch.bfloat16, device=DEVICE)

    def call() -> Tensor:
        function(left, w, out, *layout)
        return out

    return call


def dense_row(series: str, m: int, n: int, k: int) -> Row:
    p = _product(torch.tensor([m], device=DEVICE), n, k, blocks=True)
    wq, w_scale = p.wq[0], p.w_scale[0]
    peers: dict[str, Call] = {}
    if m % 4 == 0 and k % 512 == 0:  # or else cuBLAS expects the scales to be padded
        scales = _by_columns(p.x_scale), w_scale.T
        peers["_scaled_mm"] = partial(torch._scaled_mm, p.xq, wq.T, *scales, out_dtype=torch.bfloat16)
    if find_spec("deep_gemm"):
        peers["DeepGEMM"] = _deep_gemm("fp8_gemm_nt", (p.xq, p.x_scale), (wq, w_scale))
    ours = partial(ws.fp8_mm, p.xq, wq, p.x_scale, w_scale)
    return compare(series, f"{m}x{n}x{k}", p.floor, ours, peers, TOLERANCE)


def _block_peers(p: Product) -> dict[str, tuple[Call, Tensor]]:
    if not find_spec("deep_gemm"):
        return {}
    experts, w = len(p.counts), (p.wq, p.w_scale)
    sizes = (p.counts + PADDING - 1) // PADDING * PADDING
    xq, x_scale, places = p.padded(sizes)
    owners = torch.full((len(xq),), -1, dtype=torch.int32, device=DEVICE)
    owners[places] = torch.repeat_interleave(p.counts).int()
    peers = {"DeepGEMM contiguous": (_deep_gemm("m_grouped_fp8_gemm_nt_contiguous", (xq, x_scale), w, owners), places)}
    xq, x_scale, places = p.padded(sizes.max().expand(experts))
    batches, usual = (xq.unflatten(0, (experts, -1)), x_scale.unflatten(0, (experts, -1))), -(-len(p.xq) // experts)
    masked = _deep_gemm("m_grouped_fp8_gemm_nt_masked", batches, w, p.counts.int(), usual)
    return peers | {"DeepGEMM masked": (masked, places)}


def _row_peers(p: Product) -> dict[str, tuple[Call, Tensor]]:
    peers: dict[str, tuple[Call, Tensor]] = {}
    for name, sizes in {
        "_scaled_grouped_mm": p.counts,
        "_scaled_grouped_mm, padded": (p.counts + 15) // 16 * 16,
    }.items():
        xq, x_scale, places = p.padded(sizes)
        operands = xq, p.wq.mT, x_scale, p.w_scale, sizes.cumsum(0).int()
        peers[name] = (
            partial(torch._scaled_grouped_mm, *operands, out_dtype=torch.bfloat16, use_fast_accum=True),
            places,
        )
    return peers


def _grouped_row(workload: str, p: Product, blocks: bool, top_k: int) -> Row:
    offsets = p.counts.cumsum(0).int()
    ours = partial(ws.fp8_mm, p.xq, p.wq, p.x_scale, p.w_scale, offsets=offsets, use_fast_accum=not blocks)
    peers = _block_peers(p) if blocks else _row_peers(p)
    x_scale, w_scale = (p.x_scale, p.w_scale) if blocks else (p.x_scale[:, None], p.w_scale[..., None])
    weight, unpadded = engines.Weight("fp8_block" if blocks else "fp8_row", p.wq, w_scale), torch.arange(len(p.xq))
    peers |= {name: (call, unpadded) for name, call in engines.gemms(p.xq, x_scale, weight, p.counts, top_k).items()}

    def true_rows(name: str) -> Tensor:
        call, places = peers[name]
        result: Tensor = call().flatten(0, -2)[places]
        return result

    verdicts = check(ours(), {name: partial(true_rows, name) for name in peers}, TOLERANCE)
    timings = measure({OURS: ours} | {name: peers[name][0] for name in verdicts.differences})
    return Row(f"FP8 experts in {'blocks' if blocks else 'rows'}", workload, p.floor, timings, verdicts)


def rows() -> Iterator[Row]:
    x = torch.randn(16384, 7168, device=DEVICE, dtype=torch.bfloat16)
    for height in (1, 128):
        floor = Floor(x.nbytes * 3 // 2 + 4 * x.numel() // (height * 128))
        timings = measure({OURS: partial(ws.quantize_fp8_blocks, x, (height, 128))})
        yield Row("FP8 block quantisation", f"16384x7168 in {height}x128", floor, timings, Verdicts())
    for shape in DENSE:
        yield dense_row("FP8 blocks", *shape)
    for model, (experts, top_k, n, k, batches) in EXPERTS.items():
        for tokens, blocks in itertools.product(batches, (True, False)):
            product = _product(routes(experts, top_k, tokens).flatten().bincount(minlength=experts), n, k, blocks)
            yield _grouped_row(f"{model} {tokens * top_k}/{experts}x{n}x{k}", product, blocks, top_k)
