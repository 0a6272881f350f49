resource "influxdb_v3_dedicated_database" "signals" {
  name          = "signals"
  retention     = "365d"
  force_destroy = true
}

resource "influxdb_v3_dedicated_token" "telegraf" {
  description = "Telegraf writes signals"

  permissions {
    action   = "write"
    database = influxdb_v3_dedicated_database.signals.name
  }
}
