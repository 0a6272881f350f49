resource "influxdb_v3_dedicated_database" "signals" {
  name          = "signals"
  retention     = "365d"
  force_destroy = true
  max_tables    = 100

  partition_template {
    type  = "tag"
    value = "site"
  }

  partition_template {
    type  = "time"
    value = "%Y-%m"
  }
}
