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

resource "influxdb_v3_distinct_value_cache" "rooms" {
  database        = influxdb_v3_database.signals.name
  table           = influxdb_v3_table.climate.name
  name            = "rooms"
  columns         = ["site", "room"]
  max_cardinality = 10000
  max_age         = "7d"
}
