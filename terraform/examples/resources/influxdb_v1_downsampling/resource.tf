resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_retention_policy" "raw" {
  database  = influxdb_v1_database.telegraf.name
  name      = "raw"
  retention = "7d"
  default   = true
}

resource "influxdb_v1_retention_policy" "history" {
  database  = influxdb_v1_database.telegraf.name
  name      = "history"
  retention = "forever"
}

resource "influxdb_v1_downsampling" "hourly" {
  database      = influxdb_v1_database.telegraf.name
  name          = "hourly"
  source_policy = influxdb_v1_retention_policy.raw.name
  target_policy = influxdb_v1_retention_policy.history.name
  every         = "1h"
  aggregates    = ["mean", "max"]
  backfill      = "forever"
}
