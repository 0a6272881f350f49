# A nightly total for each day of a local time zone
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "meters" {
  org_id    = influxdb_organization.iot.id
  name      = "meters"
  retention = "30d"
}

resource "influxdb_bucket" "reports" {
  org_id    = influxdb_organization.iot.id
  name      = "reports"
  retention = "forever"
}

resource "influxdb_task" "daily_energy" {
  org_id = influxdb_organization.iot.id
  flux   = <<-EOT
    import "date"
    import "timezone"

    // The schedule is in UTC, and 01:00 is after midnight in Berlin.
    option task = {name: "daily-energy", cron: "0 1 * * *"}
    option location = timezone.location(name: "Europe/Berlin")

    // A local day can have 23 or 25 hours.
    dayEnd = date.truncate(t: now(), unit: 1d)
    dayStart = date.truncate(t: date.sub(from: dayEnd, d: 12h), unit: 1d)

    from(bucketID: "${influxdb_bucket.meters.id}")
        |> range(start: dayStart, stop: dayEnd)
        |> filter(fn: (r) => r._field == "kwh")
        |> sum()
        |> duplicate(column: "_start", as: "_time")
        |> to(bucketID: "${influxdb_bucket.reports.id}")
  EOT
}
