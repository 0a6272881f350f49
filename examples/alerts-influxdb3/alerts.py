"""A threshold alert and a deadman for each series of a table, sent to a webhook. For InfluxDB 3.8.2 or later.

Each series is "ok", "high" or "silent". A change is stored together with its message in one write, and the message is
removed only when the webhook has taken it. Times are in nanoseconds. README.md describes the arguments.
"""

import hashlib
import html
import json
import re
import time
import urllib.error
import urllib.request
from datetime import datetime, timezone
from types import SimpleNamespace
from typing import Any

SECOND = 10**9
HOUR = 3600 * SECOND
DAY = 24 * HOUR
UNITS = {"s": SECOND, "m": 60 * SECOND, "h": HOUR, "d": DAY}

REQUEST_SECONDS = 10
# The server can neither disable nor delete a trigger while it runs, so a long queue is sent over several runs.
SENDING_SECONDS = 20
# With these the webhook refuses one message, and may still take others.
BAD_MESSAGE = {400, 413, 422}

Entry = dict[str, Any]


def parse_duration(args: dict[str, str], name: str) -> int:
    match = re.fullmatch(r"([0-9]+)([smhd])", args[name])
    if match is None:
        raise ValueError(f"the argument {name} must be a whole number with s, m, h or d, such as 5m")
    return int(match[1]) * UNITS[match[2]]


def quote(name: str) -> str:
    """An identifier of SQL."""
    return '"' + name.replace('"', '""') + '"'


def escape(text: str, special: str) -> str:
    """A name or a string of line protocol."""
    return "".join("\\" + character if character in special + "\\" else character for character in text)


def columns_of(local: Any, table: str) -> dict[str, str]:
    """The type of each column, or nothing if there is no such table. A plugin can read these only after a cast."""
    rows = local.query(
        "SELECT arrow_cast(key, 'Utf8') AS name, arrow_cast(data_type, 'Utf8') AS kind "
        "FROM system.influxdb_schema WHERE measurement = $table",
        {"table": table},
    )
    return {row["name"]: row["kind"] for row in rows}


class Store:
    """Entries by key, kept in a table so that they outlive the server's process. A key's newest row counts.

    Every entry is written again each hour. So the database's retention never removes one, and all of them are near
    the newest row, which matters because Core refuses a query over more than about three days.
    """

    def __init__(self, local: Any, table: str, now: int) -> None:
        self.local = local
        self.table = table
        self.newest = self.find_newest(now)
        rows = {row["key"]: row for row in self.recent_rows()}
        live = {key: row for key, row in rows.items() if row["entry"] != "null"}
        self.entries: dict[str, Entry] = {key: json.loads(row["entry"]) for key, row in live.items()}
        self.save({key: self.entries[key] for key, row in live.items() if row["time"] < now - HOUR})

    def find_newest(self, now: int) -> int:
        """The time of the newest row, or 0. After an outage it may be days ago."""
        if not columns_of(self.local, self.table):
            return 0
        for start in range(now - DAY, now - 366 * DAY, -DAY):
            sql = f"SELECT max(time) AS newest FROM {quote(self.table)} WHERE time >= to_timestamp_nanos({start})"
            newest: int | None = self.local.query(sql)[0]["newest"]
            if newest is not None:
                return newest
        return 0

    def recent_rows(self) -> list[dict[str, Any]]:
        if not self.newest:
            return []
        since = f"time >= to_timestamp_nanos({self.newest - 2 * HOUR})"
        return list(self.local.query(f"SELECT key, entry, time FROM {quote(self.table)} WHERE {since} ORDER BY time"))

    def save(self, changes: dict[str, Entry | None]) -> None:
        """Stores all of the changes or none of them. None removes an entry."""
        if not changes:
            return
        # Of two rows with one time either may win, so each write gets a later one, even if the clock goes back.
        self.newest = max(time.time_ns(), self.newest + 1)
        lines = []
        for key, entry in changes.items():
            value = escape(json.dumps(entry), '"')
            lines.append(f'{escape(self.table, ", ")},key={key} entry="{value}" {self.newest}')
        # The server calls only build(). Its own LineBuilder makes one line, and these must be one write.
        self.local.write_sync(SimpleNamespace(build=lambda: "\n".join(lines)), False)
        merged = self.entries | changes
        self.entries = {key: entry for key, entry in merged.items() if entry is not None}

    def of_type(self, prefix: str) -> dict[str, Entry]:
        return {key: entry for key, entry in self.entries.items() if key.startswith(prefix)}


def newest_readings(local: Any, args: dict[str, str], columns: dict[str, str], now: int) -> dict[str, Entry]:
    """The tags and the newest value of each series that is not silent, by its key in the store."""
    tags = sorted(name for name, kind in columns.items() if kind == "tag")
    field = quote(args["field"])
    selected = [f"{quote(tag)} AS tag{i}" for i, tag in enumerate(tags)] + [f"{field} AS reading"]
    partition = f"PARTITION BY {', '.join(map(quote, tags))}" if tags else ""
    start = now - parse_duration(args, "silent_after")
    # A point from the future must not hide the readings that follow it.
    during = f"time > to_timestamp_nanos({start}) AND time <= to_timestamp_nanos({now})"
    rows = local.query(
        f"SELECT * FROM (SELECT {', '.join(selected)}, row_number() OVER ({partition} ORDER BY time DESC) AS place "
        f"FROM {quote(args['table'])} WHERE {during} AND {field} IS NOT NULL) WHERE place = 1"
    )
    readings = {}
    for row in rows:
        # A series keeps its key when another series brings a new tag to the table.
        own = {tag: row[f"tag{i}"] for i, tag in enumerate(tags) if row[f"tag{i}"]}
        digest = hashlib.sha256(json.dumps([args["table"], args["field"], own]).encode()).hexdigest()
        readings[f"series-{digest}"] = {"tags": own, "value": row["reading"]}
    return readings


def describe(args: dict[str, str], tags: dict[str, str], previous: str, state: str, value: float | None) -> str:
    series = " ".join([args["table"], *(f"{tag}={text}" for tag, text in tags.items())])
    if state == "silent":
        return f"SILENT: {series} has sent no {args['field']} for {args['silent_after']}"
    subject = f"{series} is sending again, and" if previous == "silent" else f"{series}:"
    if state == "high":
        return f"HIGH: {subject} {args['field']} is {value}, above {args['above']}"
    return f"RECOVERED: {subject} {args['field']} is {value}"


def record_changes(local: Any, args: dict[str, str], store: Store, now: int) -> None:
    """Stores each series' new state, with a message for it."""
    threshold = float(args["above"])
    # Nobody could write while the server was down. The cache is empty after a restart, which tells of one.
    started = local.cache.get("started", default=now)
    local.cache.put("started", started)
    is_in_grace = now < started + parse_duration(args, "grace")

    columns = columns_of(local, args["table"])
    if columns.get(args["field"]) in ("float", "integer", "uinteger"):
        readings = newest_readings(local, args, columns, now)
    else:
        readings = {}
        if not is_in_grace:
            local.error(f"the table {args['table']} has no numeric field {args['field']}, so nothing is watched")

    known = store.of_type("series-")
    changes: dict[str, Entry | None] = {}
    for key, series in (known | readings).items():
        value = series.get("value")
        if value is None and is_in_grace:
            continue
        state = "silent" if value is None else "high" if value > threshold else "ok"
        previous = known[key]["state"] if key in known else "ok"
        if key not in known or state != previous:
            changes[key] = {"tags": series["tags"], "state": state}
        if state != previous:
            message_id = f"{max(now, store.newest + 1)}-{key[-16:]}"
            changes[f"message-{message_id}"] = {
                # Slack reads <, > and & as markup, with which a tag's value could ping a channel.
                "text": html.escape(describe(args, series["tags"], previous, state, value), quote=False),
                "id": message_id,
                "time": datetime.fromtimestamp(now // SECOND, timezone.utc).isoformat(),
                "state": state,
                "previous": previous,
                "table": args["table"],
                "field": args["field"],
                "tags": series["tags"],
                "value": value,
            }
    store.save(changes)


def post(url: str, message: Entry) -> int:
    """Returns the webhook's status. A redirect is not followed, since that would drop the body."""
    opener = urllib.request.OpenerDirector()
    opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.HTTPHandler())
    opener.add_handler(urllib.request.HTTPSHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    request = urllib.request.Request(url, json.dumps(message).encode(), {"Content-Type": "application/json"})
    with opener.open(request, timeout=REQUEST_SECONDS) as response:
        return int(response.status)


def send_messages(local: Any, url: str, store: Store) -> None:
    """Sends the stored messages, oldest first. One that fails holds back the later ones of its series."""
    deadline = time.monotonic() + SENDING_SECONDS
    held_back: list[dict[str, str]] = []
    for key, message in sorted(store.of_type("message-").items()):
        if time.monotonic() > deadline:
            return
        if message["tags"] in held_back:
            continue
        try:
            status = post(url, message)
        except Exception as error:
            # Only the type is logged. The text can hold the URL, which is a secret.
            cause = error.reason if isinstance(error, urllib.error.URLError) else error
            name = type(cause if isinstance(cause, Exception) else error).__name__
            local.error(f"the webhook was not reached ({name}); the next run tries again")
            return
        if 200 <= status < 300:
            store.save({key: None})
            continue
        local.error(f"the webhook answered {status}; the next run tries again")
        if status not in BAD_MESSAGE:
            return
        held_back.append(message["tags"])


def process_scheduled_call(local: Any, _call_time: datetime, args: dict[str, str]) -> None:
    if not hasattr(local, "write_sync"):
        raise RuntimeError("this plugin needs InfluxDB 3.8.2 or later")
    now = time.time_ns()
    store = Store(local, args["state_table"], now)
    try:
        record_changes(local, args, store, now)
    finally:
        send_messages(local, args["webhook_url"], store)
