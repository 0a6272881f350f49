name: teams
description: Gives each team its buckets, an hourly downsampling and two tokens, from one component.
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: .venv
