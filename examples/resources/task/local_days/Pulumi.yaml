name: task-local-days
runtime: yaml
description: A nightly total for each day of a local time zone
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  meters:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: meters
      retention: 30d
  reports:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: reports
      retention: forever
  dailyEnergy:
    type: influxdb:Task
    properties:
      orgId: ${iot.id}
      flux: |
        import "date"
        import "timezone"

        // The schedule is in UTC, and 01:00 is after midnight in Berlin.
        option task = {name: "daily-energy", cron: "0 1 * * *"}
        option location = timezone.location(name: "Europe/Berlin")

        // A local day can have 23 or 25 hours.
        dayEnd = date.truncate(t: now(), unit: 1d)
        dayStart = date.truncate(t: date.sub(from: dayEnd, d: 12h), unit: 1d)

        from(bucketID: "${meters.id}")
            |> range(start: dayStart, stop: dayEnd)
            |> filter(fn: (r) => r._field == "kwh")
            |> sum()
            |> duplicate(column: "_start", as: "_time")
            |> to(bucketID: "${reports.id}")
