# Tokens that write to a bucket and read dashboards
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_authorization" "sensors" {
  org_id           = influxdb_organization.iot.id
  description      = "Lets the sensors write their readings"
  write_bucket_ids = [influxdb_bucket.signals.id]
}

resource "influxdb_authorization" "viewer" {
  org_id      = influxdb_organization.iot.id
  description = "Reads every dashboard of the organization"
  permissions = [{
    action = "read"
    resource = {
      type   = "dashboards"
      org_id = influxdb_organization.iot.id
    }
  }]
}
