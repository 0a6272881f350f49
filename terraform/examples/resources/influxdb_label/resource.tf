resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_label" "plant_a" {
  org_id = influxdb_organization.iot.id
  name   = "plant-a"
  properties = {
    color       = "#326BBA"
    description = "Everything that belongs to plant A"
  }
}

resource "influxdb_bucket" "signals" {
  org_id    = influxdb_organization.iot.id
  name      = "signals"
  label_ids = [influxdb_label.plant_a.id]
}
