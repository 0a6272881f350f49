resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_dbrp" "telemetry" {
  org_id           = influxdb_organization.iot.id
  bucket_id        = influxdb_bucket.signals.id
  database         = "telemetry"
  retention_policy = "autogen"
  default          = true
}
