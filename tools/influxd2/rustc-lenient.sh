#!/bin/sh
# The Flux engine denies warnings, and newer compilers have new ones. RUSTFLAGS would not reach its build dependencies.
exec "$@" --cap-lints allow
