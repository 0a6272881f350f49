# A token with which Telegraf fetches its configuration and writes
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "hosts" {
  org_id    = influxdb_organization.iot.id
  name      = "hosts"
  retention = "30d"
}

resource "influxdb_telegraf_config" "agents" {
  org_id = influxdb_organization.iot.id
  name   = "Hosts"
  config = <<-EOT
    [[inputs.cpu]]

    [[outputs.influxdb_v2]]
      urls = ["$${INFLUX_URL}"]
      token = "$${INFLUX_TOKEN}"
      organization = "${influxdb_organization.iot.name}"
      bucket = "${influxdb_bucket.hosts.name}"
  EOT
}

resource "influxdb_authorization" "telegraf" {
  org_id           = influxdb_organization.iot.id
  description      = "Telegraf on the hosts"
  write_bucket_ids = [influxdb_bucket.hosts.id]
  permissions = [{
    action = "read"
    resource = {
      type   = "telegrafs"
      id     = influxdb_telegraf_config.agents.id
      org_id = influxdb_organization.iot.id
    }
  }]
}
