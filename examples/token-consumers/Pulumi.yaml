name: token-consumers
description: Hands a rotating token to a Grafana data source and a Kubernetes secret.
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: .venv
