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

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_remote_connection" "hub" {
  org_id        = influxdb_organization.iot.id
  name          = "Hub"
  url           = var.hub_url
  token         = var.hub_token
  remote_org_id = var.hub_org_id
}

resource "influxdb_replication" "signals_to_hub" {
  org_id               = influxdb_organization.iot.id
  name                 = "Signals to the hub"
  remote_id            = influxdb_remote_connection.hub.id
  local_bucket_id      = influxdb_bucket.signals.id
  remote_bucket_name   = "signals"
  max_queue_size_bytes = 4294967296
  max_age              = "14d"
}
