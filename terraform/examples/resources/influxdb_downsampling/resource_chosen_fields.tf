# Chosen fields, each with its own aggregate and name
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "raw" {
  org_id    = influxdb_organization.iot.id
  name      = "raw"
  retention = "7d"
}

resource "influxdb_bucket" "billing" {
  org_id    = influxdb_organization.iot.id
  name      = "billing"
  retention = "forever"
}

resource "influxdb_downsampling" "quarter_hours" {
  org_id           = influxdb_organization.iot.id
  name             = "quarter-hours"
  source_bucket_id = influxdb_bucket.raw.id
  target_bucket_id = influxdb_bucket.billing.id
  every            = "15m"
  lateness         = "1h"
  measurements     = ["meter"]
  fields = [
    { source = "kwh", aggregate = "sum", target = "kwh" },
    { source = "kw", aggregate = "max", target = "peak_kw" },
  ]
}
