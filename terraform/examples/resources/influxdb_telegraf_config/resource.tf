resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_telegraf_config" "gateways" {
  org_id = influxdb_organization.iot.id
  name   = "Gateways"
  config = <<-EOT
    [[inputs.cpu]]

    # The agent fills in the variables from its environment.
    [[outputs.influxdb_v2]]
      urls = ["$${INFLUX_URL}"]
      token = "$${INFLUX_TOKEN}"
      organization = "${influxdb_organization.iot.name}"
      bucket = "${influxdb_bucket.signals.name}"
  EOT
}
