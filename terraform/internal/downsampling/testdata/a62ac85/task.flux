// This task is managed as code, and an edit here is undone by the next update.
// downsampling {"source":"bd63b62954ad607a","target":"44033e400f0f83e3","every":"1h","lateness":"10m","aggregates":["mean","sum"],"backfill":"forever","coveredSince":"2026-12-31T13:00:00Z","room":"forever"}
import "date"
import "regexp"
import "types"

option task = {name: "hourly", every: 1h}

// Only whole windows that have ended. A run that has none reads a time without points, as an empty range is an error.
oldest = date.truncate(t: date.sub(d: 70m, from: now()), unit: 1h)
current = date.truncate(t: now(), unit: 1h)
start = if oldest < current then oldest else 1678-01-01T00:00:00Z
stop = if oldest < current then current else 1678-01-01T00:00:01Z

source = () =>
    from(bucketID: "bd63b62954ad607a")
        |> range(start: start, stop: stop)

// Each prefix is spelled out in its own rename function. With a variable there, map() is several times slower.
store = (tables=<-, fn, rename) =>
    tables
        |> aggregateWindow(every: 1h, fn: fn, timeSrc: "_start", createEmpty: false)
        |> map(fn: rename)
        |> to(bucketID: "44033e400f0f83e3", orgID: "21eab47ae2d92b5d")
        |> count()
        |> group()
        |> sum()

// One string or boolean would fail the whole run, and asking each point for its type is a hundred times slower than
// choosing fields by name. So only the fields that hold numbers in some series and not in others are asked.
found =
    source()
        |> first()
        |> map(fn: (r) => ({_field: r._field, _value: if types.isNumeric(v: r._value) then 1.0 else 0.0}))
        |> group(columns: ["_field"])
        |> mean()
        |> group()
        |> reduce(
            identity: {always: "", sometimes: ""},
            fn: (r, accumulator) => ({
                always: accumulator.always + (if r._value == 1.0 then "|" + regexp.quoteMeta(v: r._field) else ""),
                sometimes: accumulator.sometimes + (if r._value > 0.0 and r._value < 1.0 then "|" + regexp.quoteMeta(v: r._field) else ""),
            }),
        )
        |> findRecord(fn: (key) => true, idx: 0)
always = regexp.compile(v: "^(?:" + (if exists found.always then found.always else "") + ")$")
sometimes = regexp.compile(v: "^(?:" + (if exists found.sometimes then found.sometimes else "") + ")$")
numbers = () => source() |> filter(fn: (r) => r._field =~ always)
otherNumbers = source() |> filter(fn: (r) => r._field =~ sometimes) |> filter(fn: (r) => types.isNumeric(v: r._value))

numbers() |> store(fn: mean, rename: (r) => ({r with _field: "mean_" + r._field})) |> yield(name: "mean")
otherNumbers |> store(fn: mean, rename: (r) => ({r with _field: "mean_" + r._field})) |> yield(name: "other mean")
numbers() |> store(fn: sum, rename: (r) => ({r with _field: "sum_" + r._field})) |> yield(name: "sum")
otherNumbers |> store(fn: sum, rename: (r) => ({r with _field: "sum_" + r._field})) |> yield(name: "other sum")
