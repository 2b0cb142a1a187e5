#!/usr/bin/env python3
"""Regenerate generated/ and docs/operators.md from the specs. With --check, write nothing and fail if stale."""

import sys

if __spec__ is not None and __spec__.name == "build":
    sys.exit(
        "`python -m build` finds this build.py, the kernel generator. For a wheel: pyproject-build, or pip wheel ."
    )

if __name__ == "__main__":
    try:
        from codegen.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"build.py needs {error.name}: run ./bootstrap, or pip install jinja2 pyyaml pydantic")
    sys.exit(main())
