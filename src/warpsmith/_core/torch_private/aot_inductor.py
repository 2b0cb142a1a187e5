"""Makes an AOTInductor package stop at an error from one of our operators.

Before torch 2.13, its code drops the status of a custom operator's call, and goes on with a null result.
"""

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import torch

_CALL = "aoti_torch_proxy_executor_call_function("


def with_checked_calls(fake: Callable[..., Any]) -> Callable[..., Any]:
    """Inductor runs an operator's fake kernel after it has imported its code generator, and before it uses that."""

    def mending(*arguments: Any) -> Any:
        if generator := sys.modules.get("torch._inductor.codegen.cpp_wrapper_cpu"):
            _mend(generator.CppWrapperCpu)
        return fake(*arguments)

    return mending if torch.__version__ < "2.13" else fake


@cache
def _mend(generator: Any) -> None:
    generate = generator.generate_fallback_kernel_with_runtime_lookup_aot

    def generate_checked(self: Any, overload: Any, *arguments: Any) -> None:
        write = self.writeline

        def write_checked(line: Any) -> None:
            is_ours = overload.namespace.startswith("warpsmith") and str(line).startswith(_CALL)
            write(f"AOTI_TORCH_ERROR_CODE_CHECK({line.removesuffix(';')});" if is_ours else line)

        with self.set_writeline(write_checked):
            generate(self, overload, *arguments)

    generator.generate_fallback_kernel_with_runtime_lookup_aot = generate_checked
