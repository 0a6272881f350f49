resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_user" "ada" {
  name = "ada"
}

resource "influxdb_bucket_member" "ada_reads_signals" {
  bucket_id = influxdb_bucket.signals.id
  user_id   = influxdb_user.ada.id
  role      = "member"
}
