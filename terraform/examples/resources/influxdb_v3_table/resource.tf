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
