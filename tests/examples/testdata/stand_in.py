"""Runs a scheduled plugin once, in place of an InfluxDB 3 that the tests lack: stand_in.py DATABASE < JOB

DATABASE is a file of SQLite, which really runs the plugin's SQL. JOB is JSON with the plugin's "file" and "arguments",
the "lines" that clients have written since the last run, whether the server has "restarted", and how many "days" its
clock is ahead. The plugin's errors are printed.
"""

import json
import re
import runpy
import sqlite3
import sys
import time
from typing import Any, Protocol
from unittest import mock

DAY = 86400 * 10**9
RETENTION = 3 * DAY

NAME = r"(?:\\.|[^\\ ,=])+"
VALUE = rf'"(?:\\.|[^\\"])*"|{NAME}'
LINE = re.compile(rf"({NAME})((?:,{NAME}={NAME})*) (.+) ([0-9]+)")


class Builder(Protocol):
    def build(self) -> str: ...


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)


class Server:
    """What a plugin is handed, as far as the examples use it. It is its own cache."""

    def __init__(self, file: str) -> None:
        self.cache = self
        self.database = sqlite3.connect(file)
        self.database.row_factory = sqlite3.Row
        self.database.create_function("arrow_cast", 2, lambda value, _type: value)
        self.database.create_function("to_timestamp_nanos", 1, int)
        self.database.execute("ATTACH ? AS system", [file + ".system"])
        self.database.execute("CREATE TABLE IF NOT EXISTS system.influxdb_schema (measurement, key, data_type)")
        self.database.execute("CREATE TABLE IF NOT EXISTS system.cache (key PRIMARY KEY, value)")

    def query(self, sql: str, parameters: dict[str, str] | None = None) -> list[dict[str, Any]]:
        return [dict(row) for row in self.database.execute(sql, parameters or {})]

    def error(self, text: str) -> None:
        print(text)

    def get(self, key: str, default: int) -> int:
        row = self.database.execute("SELECT value FROM system.cache WHERE key = ?", [key]).fetchone()
        return default if row is None else int(row["value"])

    def put(self, key: str, value: int) -> None:
        self.database.execute("REPLACE INTO system.cache VALUES (?, ?)", [key, value])

    def write_sync(self, builder: Builder, _no_sync: bool) -> None:
        for line in builder.build().split("\n"):
            self.write_line(line)

    def write_line(self, line: str) -> None:
        parts = LINE.fullmatch(line)
        if parts is None:
            raise ValueError(f"not line protocol: {line}")
        table = unescape(parts[1])
        columns: dict[str, tuple[str, str | float]] = {"time": ("time", int(parts[4]))}
        for name, value in re.findall(f"({NAME})=({NAME})", parts[2]):
            columns[unescape(name)] = ("tag", unescape(value))
        for name, value in re.findall(f"({NAME})=({VALUE})", parts[3]):
            columns[unescape(name)] = ("string", unescape(value[1:-1])) if value[0] == '"' else ("float", float(value))

        self.database.execute(f"CREATE TABLE IF NOT EXISTS {quote(table)} (time)")
        known = self.query("SELECT key FROM system.influxdb_schema WHERE measurement = $table", {"table": table})
        for name in columns.keys() - {row["key"] for row in known}:
            self.database.execute(
                "INSERT INTO system.influxdb_schema VALUES (?, ?, ?)", [table, name, columns[name][0]]
            )
            if name != "time":
                self.database.execute(f"ALTER TABLE {quote(table)} ADD {quote(name)}")
        self.database.execute(
            f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES ({', '.join('?' * len(columns))})",
            [value for _, value in columns.values()],
        )

    def expire(self, before: int) -> None:
        for row in self.query("SELECT DISTINCT measurement FROM system.influxdb_schema"):
            self.database.execute(f"DELETE FROM {quote(row['measurement'])} WHERE time < ?", [before])


def main() -> None:
    job, server = json.load(sys.stdin), Server(sys.argv[1])
    now = time.time_ns() + job["days"] * DAY
    if job["restarted"]:
        server.query("DELETE FROM system.cache")
    for line in job["lines"] or ():
        server.write_line(line)
    server.expire(now - RETENTION)
    plugin = runpy.run_path(job["file"])
    with mock.patch("time.time_ns", return_value=now):
        plugin["process_scheduled_call"](server, None, job["arguments"])
    server.database.commit()


main()
