variable "hub_url" {
  type = string
}

variable "hub_org_id" {
  type = string
}

variable "hub_token" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_remote_connection" "hub" {
  org_id        = influxdb_organization.iot.id
  name          = "Hub"
  url           = var.hub_url
  token         = var.hub_token
  remote_org_id = var.hub_org_id
}
