"""How an error tells its reader to get a variant that is not there."""

from pathlib import Path

# Only a checkout has build.py. In an installed package, the shipped specs are not the user's to edit.
IS_CHECKOUT = (Path(__file__).parents[4] / "build.py").is_file() and (Path(__file__).parents[2] / "specs").is_symlink()


def how_to_add(shipped_op: str | None, edit: str, lines: str | None) -> str:
    """`edit` is a change to the operator's own spec. `lines` do the same in a spec that extends it, if any can."""
    if shipped_op is None:
        return f"{edit} and load the folder again"
    if lines is None:
        copy = f"copy {shipped_op}.yaml from warpsmith/specs/ into a folder of your own, and change it there"
        return f"{edit} and run python build.py" if IS_CHECKOUT else copy
    spec = f"schema: 2\nextends: {shipped_op}\n{lines}"
    extend = f"save these lines as FOLDER/specs/{shipped_op}.yaml, and call ws.load_ops(FOLDER):\n\n{spec}"
    return f"{edit} and run python build.py. Or {extend}" if IS_CHECKOUT else extend
