"""Imports every module of the installed SDK, which loads most of them lazily."""

import importlib
import pkgutil

import pulumi_influxdb

for module in pkgutil.walk_packages(pulumi_influxdb.__path__, "pulumi_influxdb."):
    vars(importlib.import_module(module.name))
