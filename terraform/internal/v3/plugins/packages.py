"""Tells which Python packages the server's plugins can import. This file is managed as code."""

from typing import Any


# Before 3.8.2 all plugins share their top-level names, so the imports are inside.
def process_scheduled_call(local: Any, call_time: Any, args: dict[str, str]) -> None:
    import importlib
    import json
    from importlib import metadata

    importlib.invalidate_caches()
    found = {}
    for name in json.loads(args["names"]):
        try:
            package = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        found[name] = {"version": package.version, "url": origin.get("url", "")}
    local.info(f"Packages: {json.dumps(found)}")
