resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_user" "ada" {
  name = "ada"
}

resource "influxdb_organization_member" "ada_owns_iot" {
  org_id  = influxdb_organization.iot.id
  user_id = influxdb_user.ada.id
  role    = "owner"
}
