"""Checks what Team declares. Pulumi's mocks stand in for the provider, so no server is needed."""

import unittest
from typing import Any

import pulumi
from pulumi.runtime import MockCallArgs, MockResourceArgs

from team import Team


class Recorder(pulumi.runtime.Mocks):
    """Keeps the inputs of each resource by its name, and gives it the ID "id-of-NAME"."""

    def __init__(self) -> None:
        self.inputs: dict[str, dict[str, Any]] = {}

    def new_resource(self, args: MockResourceArgs) -> tuple[str, dict[str, Any]]:
        self.inputs[args.name] = args.inputs
        return f"id-of-{args.name}", args.inputs

    def call(self, args: MockCallArgs) -> tuple[dict[str, Any], None]:
        raise NotImplementedError(args.token)


class TeamTest(unittest.TestCase):
    inputs: dict[str, dict[str, Any]]

    @classmethod
    def setUpClass(cls) -> None:
        def declare() -> None:
            Team("ovens")
            Team("paint", raw_retention="30d", history_retention="730d")

        recorder = Recorder()
        pulumi.runtime.set_mocks(recorder)
        # This returns once every resource has reached the mocks.
        pulumi.runtime.test(declare)()
        cls.inputs = recorder.inputs

    def grants(self, token: str) -> dict[str, Any]:
        """Every input through which a token can be given a right."""
        ways = ("readBucketIds", "writeBucketIds", "permissions")
        return {way: value for way, value in self.inputs[token].items() if way in ways}

    def test_the_write_token_reaches_only_its_own_raw_bucket(self) -> None:
        for team in ("ovens", "paint"):
            self.assertEqual(self.grants(f"{team}-writer"), {"writeBucketIds": [f"id-of-{team}-raw"]})

    def test_the_read_token_only_reads_its_own_buckets(self) -> None:
        for team in ("ovens", "paint"):
            buckets = [f"id-of-{team}-raw", f"id-of-{team}-history"]
            self.assertEqual(self.grants(f"{team}-reader"), {"readBucketIds": buckets})

    def test_each_bucket_has_its_retention(self) -> None:
        retentions = {name: inputs["retention"] for name, inputs in self.inputs.items() if "retention" in inputs}
        expected = {"ovens-raw": "7d", "ovens-history": "forever", "paint-raw": "30d", "paint-history": "730d"}
        self.assertEqual(retentions, expected)

    def test_raw_points_are_rolled_up_into_the_history(self) -> None:
        hourly = self.inputs["paint-hourly"]
        self.assertEqual(hourly["sourceBucketId"], "id-of-paint-raw")
        self.assertEqual(hourly["targetBucketId"], "id-of-paint-history")
        self.assertEqual(hourly["every"], "1h")
