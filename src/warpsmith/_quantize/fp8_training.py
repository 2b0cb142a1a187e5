"""ws.convert_to_fp8_training."""

from collections import defaultdict
from collections.abc import Iterable

from torch import nn

from warpsmith._core.runtime.checks import expect
from warpsmith._families.training.fp8_linear import Fp8Linear
from warpsmith._quantize.convert import Model, entries_of, warn_of
from warpsmith._quantize.survey import adapter_modules, is_inside, skipped_by


def convert_to_fp8_training(model: Model, *, skip: Iterable[str] = ()) -> Model:
    """Make each torch.nn.Linear an nn.Fp8Linear. It stays the same object, so hooks, ties and optimizers hold.

    PEFT's adapters stay in floats. So does a subclass of Linear, which one warning names.

    Args:
        model: It is changed in place.
        skip: As for ws.quantize_. The output head is converted unless it is named here.
    """
    staying = skipped_by(expect("model", model, nn.Module), entries_of(skip)) | adapter_modules(model)
    named = list(model.named_modules(remove_duplicate=False))
    skipped = {module for name, module in named if is_inside(name, staying)}
    left: dict[str, list[str]] = defaultdict(list)
    for name, module in named:
        if not isinstance(module, nn.Linear) or isinstance(module, Fp8Linear) or module in skipped:
            continue
        if type(module) is not nn.Linear:
            left[f"it is a {type(module).__name__}, which may do more than torch.nn.Linear"].append(name)
        elif "forward" in vars(module):
            left["its forward method has been replaced, as under a device_map"].append(name)
        else:
            module.__class__ = Fp8Linear
    warn_of("convert_to_fp8_training", left, stacklevel=3)
    return model
