variable "kapacitor_url" {
  type      = string
  sensitive = true
}

resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_subscription" "kapacitor" {
  database         = influxdb_v1_database.telegraf.name
  retention_policy = "autogen"
  name             = "kapacitor"
  mode             = "ALL"
  destinations     = [var.kapacitor_url]
}
