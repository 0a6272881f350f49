resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_retention_policy" "raw" {
  database  = influxdb_v1_database.telegraf.name
  name      = "raw"
  retention = "7d"
  default   = true
}

resource "influxdb_v1_retention_policy" "archive" {
  database       = influxdb_v1_database.telegraf.name
  name           = "archive"
  retention      = "forever"
  shard_duration = "52w"
}
