"""Specs that mean the same in YAML load the same, however they were saved."""

import json
import re
import shutil

import pytest
import torch
import yaml
from markdown_it import MarkdownIt

import warpsmith as ws
from support import FIXTURES, edit
from warpsmith.codegen.errors import SpecError
from warpsmith.codegen.render import render_project
from warpsmith.codegen.syntax import prose

TEXT = (
    (FIXTURES / "probe/specs/probe.yaml")
    .read_text()
    .replace("Scale x", "Scale 🙂 x")
    .replace("default: 1}", "default: 1.0e+30}", 1)
)
DATA = yaml.safe_load(TEXT)


@pytest.fixture
def rendered(tmp_path):
    shutil.copytree(FIXTURES / "probe/templates", tmp_path / "templates")

    def render(content, name="probe.yaml"):
        shutil.rmtree(tmp_path / "specs", ignore_errors=True)
        (tmp_path / "specs").mkdir()
        (tmp_path / "specs" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        places = rf', "locations": \[.*?\]|{name}(:\d+)?'
        return {path: re.sub(places, "", text) for path, text in render_project(tmp_path).items()}

    return render


def dumped(**style):
    return yaml.safe_dump(DATA, sort_keys=False, **style)


FORMS = {
    "crlf": TEXT.replace("\n", "\r\n"),
    "utf-8 with a mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "tabs at the ends of lines": TEXT.replace("\n", "\t\n"),
    "tabs between tokens": re.sub(r"(?<=[:,]) +(?=[{\[])", "\t", TEXT).replace(
        "\naxes:", "\n\t# a remark\naxes:\t# another"
    ),
    "document markers": f"%YAML 1.2\n---\n{TEXT}...\n",
    "json": json.dumps(DATA),
    "json with tabs": json.dumps(DATA, indent="\t"),
    "block style": dumped(width=30),
    "flow style": dumped(default_flow_style=True),
    "all in quotes": dumped(default_style='"'),
    "canonical": dumped(canonical=True),
    "quoted numbers": TEXT.replace("[4, 1]", "['4', \"1\"]")
    .replace("default: 64", "default: '64'")
    .replace("default: false", "default: 'false'"),
    "other bases": TEXT.replace("[64, 2048]", "[0o100, 0x800]"),
    "merge keys": TEXT.replace("unroll:         {", "unroll: &call {").replace(
        "threads:        {bind: call,", "threads: {<<: *call,"
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_files(rendered, form):
    assert FORMS[form] != TEXT and rendered(FORMS[form]) == rendered(TEXT)


@pytest.mark.parametrize("name", ["probe.YAML", "probe.yml", "Probe.Yml"])
def test_any_spelling_of_the_suffix(rendered, name):
    assert rendered(TEXT, name) == rendered(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("doc: Each element grows by step.", "doc: The values, one row each.", "quote text that holds one"),
        ("schema: 2", "schema: 3\nlayers: 3", "schema 3 needs a newer release"),
        ("y: {dtype: dtype, shape: [rows..., K]}", "y: {dtype: dtype, shape: [2K]}", r"write 2 \* K, or 2KiB for 2048"),
        ("\n  count:", "\n\tcount:", "indent with spaces"),
        ("unroll:         {", "unroll: {<<: 4, ", "`<<` is given no mapping"),
        ("unroll:         {", "unroll: &self {<<: *self, ", "expands to more than"),
        (
            "calls only grows}",
            "&long " + "x" * 40_000 + "}" + "\n  - {rule: K > 0, why: *long}" * 200,
            "expands to more than",
        ),
    ],
    ids=range(7),
)
def test_what_is_refused_names_its_cause(rendered, old, new, message):
    assert old in TEXT
    with pytest.raises(SpecError, match=message):
        rendered(TEXT.replace(old, new))


@pytest.mark.parametrize(("rule", "is_refused"), [("a + {} != b", False), ("a + b + c + d + {} >= 0", True)])
def test_many_rules_over_many_variants_are_judged_once_each_or_refused(project, rule, is_refused):
    axes = {name: {"bind": "call", "values": list(range(8))} for name in "abcd"} | {
        "warp_size": {"bind": "module", "values": [32]}
    }
    edit(project / "templates/fill.h", "call.value", "Call::a + Call::b + Call::c + Call::d")
    rules = [{"rule": rule.format(100 + index), "why": "so"} for index in range(100)]
    edit(project / "specs/fill.yaml", "\ninputs:", f"\naxes: {json.dumps(axes)}\nrequire: {json.dumps(rules)}\ninputs:")
    if is_refused:
        with pytest.raises(SpecError, match="take too long to judge"):
            render_project(project)
    else:
        assert render_project(project)["cuda/fill.cu"].count("WS_VARIANT") == 4096


def test_an_emoji_stays_itself_in_a_message(project):
    edit(
        project / "specs/fill.yaml",
        "\ninputs:",
        '\nchecks: [{rule: n > 1, why: "too few \\U0001F642 \\ud83d\\ude42"}]\ninputs:',
    )
    with pytest.raises(ValueError, match="too few 🙂 🙂:"):
        ws.load_ops(project).fill(torch.ones(1), 1.0)


@pytest.mark.parametrize(
    "text", ["a <!-- b", "<b>x</b> &amp; *y* _z_", "[a](b) ![c](d)", "# a\n- b\n> c", "a \\* ` ~~b~~ 🙂"]
)
def test_text_stays_text_in_markdown(text):
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(prose(text))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert "".join(child.content if child.type == "text" else "\n" for child in tokens[1].children) == text
