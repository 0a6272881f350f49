variable "grafana_password" {
  type      = string
  sensitive = true
}

resource "influxdb_v1_user" "grafana" {
  name     = "grafana"
  password = var.grafana_password
}
