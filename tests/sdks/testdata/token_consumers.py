"""Runs the program in the current folder on Pulumi's mocks, and prints the inputs of each type of resource as JSON."""

import json
import runpy
from typing import Any

import pulumi
from pulumi.runtime import MockCallArgs, MockResourceArgs

inputs: dict[str, Any] = {}
OUTPUTS: dict[str, dict[str, Any]] = {
    "influxdb:index/bucket:Bucket": {"orgId": "the-org"},
    "influxdb:index/rotatingAuthorization:RotatingAuthorization": {"token": "the-token"},
    "kubernetes:core/v1:Secret": {"metadata": {"name": "influxdb-1a2b3c4d"}},
}


class Recorder(pulumi.runtime.Mocks):
    def new_resource(self, args: MockResourceArgs) -> tuple[str, dict[str, Any]]:
        inputs[args.typ.rpartition(":")[2]] = args.inputs
        return f"id-of-{args.name}", args.inputs | OUTPUTS.get(args.typ, {})

    def call(self, args: MockCallArgs) -> tuple[dict[str, Any], None]:
        raise NotImplementedError(args.token)


def program() -> None:
    runpy.run_path("__main__.py")


pulumi.runtime.set_mocks(Recorder())
pulumi.runtime.set_config("influxdb:url", "http://influxdb.invalid:8086")
pulumi.runtime.test(program)()
print(json.dumps(inputs))
