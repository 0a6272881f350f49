name: quickstart
description: An organization, a bucket and a token that may write to it, in Python
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: .venv
