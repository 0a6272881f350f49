# A database for each retention policy that clients of InfluxDB 1 name
resource "influxdb_v3_database" "default_policy" {
  name      = "telegraf"
  retention = "14d"
}

resource "influxdb_v3_database" "one_year_policy" {
  name      = "telegraf/one_year"
  retention = "365d"
}
