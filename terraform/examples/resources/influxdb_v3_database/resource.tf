resource "influxdb_v3_database" "signals" {
  name      = "signals"
  retention = "30d"
}
