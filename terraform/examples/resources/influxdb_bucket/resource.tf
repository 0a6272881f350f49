# Buckets with and without a retention
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id      = influxdb_organization.iot.id
  name        = "signals"
  description = "Raw readings"
  retention   = "7d"
}

resource "influxdb_bucket" "archive" {
  org_id    = influxdb_organization.iot.id
  name      = "archive"
  retention = "forever"
}
