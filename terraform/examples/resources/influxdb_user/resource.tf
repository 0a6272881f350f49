variable "operator_password" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_user" "ada" {
  name     = "ada"
  password = var.operator_password
  org_id   = influxdb_organization.iot.id
  org_role = "owner"
}
