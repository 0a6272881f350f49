resource "influxdb_v3_token" "telegraf" {
  name   = "telegraf"
  expiry = "90d"
}
