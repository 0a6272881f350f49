resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_check" "overheating" {
  org_id                  = influxdb_organization.iot.id
  name                    = "Overheating"
  every                   = "1m"
  query                   = <<-EOT
    from(bucket: "${influxdb_bucket.signals.name}") |> range(start: -1m) |> filter(fn: (r) => r._field == "temperature")
  EOT
  status_message_template = "The oven is at $${r.temperature} degrees"
  tags = {
    team = "ovens"
  }
  thresholds = [{
    level = "CRIT"
    type  = "greater"
    value = 90
    }, {
    level  = "WARN"
    type   = "range"
    min    = 20
    max    = 80
    within = false
  }]
}

resource "influxdb_check" "silence" {
  org_id = influxdb_organization.iot.id
  name   = "Silent sensors"
  every  = "1m"
  query  = <<-EOT
    from(bucket: "${influxdb_bucket.signals.name}") |> range(start: -1h)
  EOT
  deadman = {
    level      = "WARN"
    time_since = "5m"
    stale_time = "1h"
  }
}
