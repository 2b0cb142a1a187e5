"""LoRA on quantised layers, through PEFT. Only this file can be imported without it."""

import functools
from importlib import import_module

from wrapt import register_post_import_hook


@functools.cache
def teach_peft() -> None:
    """Now, or whenever the program imports PEFT, which takes seconds."""
    register_post_import_hook(lambda _: import_module("warpsmith._peft.model").wrap_lora_model(), "peft")
