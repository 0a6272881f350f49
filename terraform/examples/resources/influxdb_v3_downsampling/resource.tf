resource "influxdb_v3_database" "raw" {
  name      = "raw"
  retention = "7d"
}

resource "influxdb_v3_database" "history" {
  name = "history"
}

resource "influxdb_v3_downsampling" "hourly" {
  name            = "hourly"
  source_database = influxdb_v3_database.raw.name
  target_database = influxdb_v3_database.history.name
  every           = "1h"
  aggregates      = ["mean", "max"]
  backfill        = "forever"
}
