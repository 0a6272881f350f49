resource "influxdb_v3_dedicated_database" "signals" {
  name          = "signals"
  retention     = "365d"
  force_destroy = true
}

resource "influxdb_v3_dedicated_table" "climate" {
  database      = influxdb_v3_dedicated_database.signals.name
  name          = "climate"
  force_destroy = true

  partition_template {
    type    = "bucket"
    value   = "sensor"
    buckets = 50
  }

  partition_template {
    type  = "time"
    value = "%Y-%m-%d"
  }
}
