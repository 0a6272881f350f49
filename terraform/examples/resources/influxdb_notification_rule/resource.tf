variable "slack_url" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_notification_endpoint" "slack" {
  org_id = influxdb_organization.iot.id
  name   = "Slack"
  slack = {
    url = var.slack_url
  }
}

resource "influxdb_notification_rule" "oven_alerts" {
  org_id      = influxdb_organization.iot.id
  name        = "Oven alerts"
  endpoint_id = influxdb_notification_endpoint.slack.id
  every       = "1m"
  offset      = "10s"
  tags = {
    team = "ovens"
  }
  status_rules = [{
    current_level = "CRIT"
    }, {
    current_level  = "OK"
    previous_level = "CRIT"
  }]
  channel          = "#ovens"
  message_template = "$${r._check_name}: $${r._message}"
}
