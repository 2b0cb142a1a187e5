# The hooks run .venv's tools, so that they are CI's versions. CONTRIBUTING.md says how to install them.
exclude: ^tests/promises/released/
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: clang-format
        name: clang-format
        entry: .venv/bin/clang-format -i
        language: system
        files: \.(h|cuh|cpp)$
        exclude: (^|/)generated/
      - id: generated
        name: generated/ is up to date
        entry: .venv/bin/python build.py --check
        language: system
        files: ^(specs|templates|codegen|generated)/
        pass_filenames: false
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy -p warpsmith -p benchmarks
        language: system
        files: ^(src|codegen|generated|benchmarks)/.*\.py$
        pass_filenames: false
