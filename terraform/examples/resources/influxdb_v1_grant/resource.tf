variable "grafana_password" {
  type      = string
  sensitive = true
}

resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_user" "grafana" {
  name     = "grafana"
  password = var.grafana_password
}

resource "influxdb_v1_grant" "dashboards" {
  user      = influxdb_v1_user.grafana.name
  database  = influxdb_v1_database.telegraf.name
  privilege = "READ"
}
