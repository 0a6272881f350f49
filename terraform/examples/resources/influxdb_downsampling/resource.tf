# The hourly mean and maximum of every field
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "raw" {
  org_id    = influxdb_organization.iot.id
  name      = "raw"
  retention = "7d"
}

resource "influxdb_bucket" "history" {
  org_id    = influxdb_organization.iot.id
  name      = "history"
  retention = "forever"
}

resource "influxdb_downsampling" "hourly" {
  org_id           = influxdb_organization.iot.id
  name             = "hourly"
  source_bucket_id = influxdb_bucket.raw.id
  target_bucket_id = influxdb_bucket.history.id
  every            = "1h"
  aggregates       = ["mean", "max"]
  backfill         = "forever"
}
