variable "grafana_password" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_legacy_authorization" "grafana" {
  org_id          = influxdb_organization.iot.id
  username        = "grafana"
  password        = var.grafana_password
  description     = "InfluxQL queries from Grafana"
  read_bucket_ids = [influxdb_bucket.signals.id]
}
