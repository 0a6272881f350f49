# A database that keeps points for 30 days
resource "influxdb_v3_database" "signals" {
  name      = "signals"
  retention = "30d"
}
