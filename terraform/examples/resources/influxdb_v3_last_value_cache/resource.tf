resource "influxdb_v3_database" "signals" {
  name      = "signals"
  retention = "30d"
}

resource "influxdb_v3_table" "climate" {
  database = influxdb_v3_database.signals.name
  name     = "climate"
  tags     = ["site", "room"]
  fields = {
    temperature = "float64"
    occupied    = "bool"
  }
}

resource "influxdb_v3_last_value_cache" "latest" {
  database      = influxdb_v3_database.signals.name
  table         = influxdb_v3_table.climate.name
  name          = "latest"
  key_columns   = ["site", "room"]
  value_columns = ["temperature"]
  value_count   = 5
  ttl           = "1h"
}
