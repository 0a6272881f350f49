# The default provider has only a url: a new server needs no credentials.
resource "influxdb_v3_operator_token" "first" {}

provider "influxdb" {
  alias = "admin"
  token = influxdb_v3_operator_token.first.token
}

resource "influxdb_v3_database" "signals" {
  provider = influxdb.admin
  name     = "signals"
}
