data "influxdb_organization" "home" {
  name = "home"
}

ephemeral "influxdb_authorization" "run" {
  org_id = data.influxdb_organization.home.id
  permissions = [{
    action   = "read"
    resource = { type = "buckets", org_id = data.influxdb_organization.home.id }
  }]
}

provider "influxdb" {
  alias = "reader"
  token = ephemeral.influxdb_authorization.run.token
}

data "influxdb_bucket" "first" {
  provider = influxdb.reader
  org_id   = data.influxdb_organization.home.id
  name     = "first"
}
