# An empty organization
resource "influxdb_organization" "iot" {
  name        = "IoT"
  description = "Sensors on the factory floor"
}
