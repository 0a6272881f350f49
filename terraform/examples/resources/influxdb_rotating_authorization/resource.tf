resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_rotating_authorization" "sensors" {
  org_id           = influxdb_organization.iot.id
  description      = "Lets the sensors write their readings"
  write_bucket_ids = [influxdb_bucket.signals.id]
  rotate_after     = "90d"
  overlap          = "7d"
}
