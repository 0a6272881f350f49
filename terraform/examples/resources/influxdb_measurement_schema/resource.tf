data "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id      = data.influxdb_organization.iot.id
  name        = "signals"
  schema_type = "explicit"
}

resource "influxdb_measurement_schema" "air" {
  org_id    = data.influxdb_organization.iot.id
  bucket_id = influxdb_bucket.signals.id
  name      = "air"
  columns = [{
    name = "time"
    type = "timestamp"
    }, {
    name = "line"
    type = "tag"
    }, {
    name      = "temperature"
    type      = "field"
    data_type = "float"
  }]
}
