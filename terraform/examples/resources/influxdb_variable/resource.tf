resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_variable" "plant" {
  org_id    = influxdb_organization.iot.id
  name      = "plant"
  constants = ["north", "south"]
  selected  = ["north"]
}

resource "influxdb_variable" "source" {
  org_id      = influxdb_organization.iot.id
  name        = "source"
  description = "Any bucket of the organization"
  query       = "buckets() |> rename(columns: {name: \"_value\"})"
}
