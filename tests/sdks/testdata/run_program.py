"""Runs the Pulumi program in the current folder, as Pulumi's Python host would."""

import asyncio
import os
import runpy
import sys

from pulumi import runtime


def program() -> None:
    sys.path.insert(0, os.getcwd())
    runpy.run_path("__main__.py")


async def main() -> None:
    settings = runtime.Settings(
        project=os.environ["PULUMI_PROJECT"],
        stack=os.environ["PULUMI_STACK"],
        monitor=os.environ["PULUMI_MONITOR"],
        engine=os.environ["PULUMI_ENGINE"],
        dry_run=os.environ["PULUMI_DRY_RUN"] == "true",
    )
    runtime.configure(settings)
    await runtime.run_in_stack(program)


asyncio.run(main())
