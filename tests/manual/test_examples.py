import os
import re

import pytest

import warpsmith as ws
from support import ROOT, run_python


def test_the_fused_operators_are_tuned_and_trained(tmp_path):
    output = run_python(ROOT / "examples/fused_operators.py", WARPSMITH_CACHE_DIR=tmp_path)
    assert output.count("threads=") == 2 and "stored winner" in output and "gradient sums to" in output


def test_the_dlrm_learns_plots_and_is_served_in_a_sixth_of_the_memory(tmp_path):
    pytest.importorskip("matplotlib")
    arguments = ["--steps", 120, "--rows", 3000, "--batch", 256, "--plot", tmp_path / "plot.png"]
    report = run_python(ROOT / "examples/dlrm.py", *arguments, OMP_NUM_THREADS=1)
    first, last = map(float, re.search(r"loss fell from (\d\.\d+) to (\d\.\d+)", report).groups())
    assert last < first - 0.05
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    (trained, before), (served, after) = (
        map(float, each) for each in re.findall(r"AUC (\S+), tables of (\S+)", report)
    )
    assert trained > 0.7 and served == pytest.approx(trained, abs=0.01) and after < before / 6


def save_byte_tokenizer(folder):
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())  # its order differs in each process
    by_bytes = Tokenizer(models.BPE({byte: i for i, byte in enumerate(alphabet)}, []))
    by_bytes.pre_tokenizer = pre_tokenizers.ByteLevel()
    PreTrainedTokenizerFast(tokenizer_object=by_bytes).save_pretrained(folder)


def test_a_served_copy_keeps_up_with_an_endless_stream():
    *_, evictions, own, stale, updated = run_python(ROOT / "examples/stream.py", "--steps", 75).split()
    assert int(evictions) and float(updated) == pytest.approx(float(own), abs=0.01) and float(own) < float(stale) - 0.1


def test_a_small_random_model_is_fine_tuned_in_three_ways(tmp_path):
    from transformers import LlamaConfig, LlamaForCausalLM

    save_byte_tokenizer(tmp_path)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 1}
    LlamaForCausalLM(LlamaConfig(vocab_size=256, **sizes)).save_pretrained(tmp_path)
    options = "--steps", 100, "--window", 32, "--batch", 4
    report = run_python(ROOT / "examples/finetune.py", tmp_path, *options, OMP_NUM_THREADS=1)
    curves = [list(map(float, line.split()[2:12])) for line in re.findall(r"(?m)^(?:lora|moe|fp8) .*", report)]
    assert len(curves) == 6 and all(curve[-1] < curve[0] - 0.03 for curve in curves)
    assert all(ours == pytest.approx(plain, rel=0.01) for plain, ours in zip(curves[::2], curves[1::2], strict=True))


def test_a_small_random_model_is_quantised_and_compared(tmp_path):
    from transformers import MixtralConfig, MixtralForCausalLM

    save_byte_tokenizer(tmp_path)
    sizes = {"hidden_size": 128, "intermediate_size": 128, "num_attention_heads": 2, "num_key_value_heads": 2}
    MixtralForCausalLM(MixtralConfig(vocab_size=256, num_hidden_layers=1, **sizes)).save_pretrained(tmp_path)
    report = run_python(ROOT / "examples/moe.py", tmp_path, "--new-tokens", 3, "--scored-tokens", 1025)
    (before, exact), (after, quantised) = (
        map(float, each) for each in re.findall(r"(\S+) GiB, perplexity (\S+),", report)
    )
    assert after < 0.6 * before and quantised == pytest.approx(exact, rel=0.02) and quantised != exact
    ws.quantize_(MixtralForCausalLM.from_pretrained(tmp_path, dtype="bfloat16"), "fp8_block").save_pretrained(tmp_path)
    report = run_python(ROOT / "examples/moe.py", tmp_path, "--new-tokens", 3, "--scored-tokens", 1025)
    assert re.findall(r"perplexity (\S+),", report) == [f"{quantised:.3f}"]


def test_the_sharded_model_learns_under_torchrun():
    if not os.environ.get("CI"):
        pytest.importorskip("torchrec")
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    arguments = ["-m", "torch.distributed.run", *loopback, ROOT / "examples/sharded.py", "--steps", 60]
    report = run_python(*arguments, GLOO_SOCKET_IFNAME="lo", CUDA_VISIBLE_DEVICES="")
    first, last = map(float, re.search(r"loss fell from (\d\.\d+) to (\d\.\d+)", report).groups())
    assert last < first - 0.05
