variable "webhook_url" {
  type = string
}

variable "webhook_token" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_notification_endpoint" "on_call" {
  org_id = influxdb_organization.iot.id
  name   = "On call"
  http = {
    url   = var.webhook_url
    token = var.webhook_token
  }
}
