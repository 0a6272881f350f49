resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_retention_policy" "one_year" {
  database  = influxdb_v1_database.telegraf.name
  name      = "one_year"
  retention = "365d"
}

resource "influxdb_v1_continuous_query" "hourly_cpu" {
  database     = influxdb_v1_database.telegraf.name
  name         = "hourly_cpu"
  query        = "SELECT mean(usage_user) INTO ${influxdb_v1_retention_policy.one_year.name}.cpu FROM cpu GROUP BY time(1h), *"
  resample_for = "2h"
}
