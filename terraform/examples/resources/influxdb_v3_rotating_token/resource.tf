resource "influxdb_v3_rotating_token" "telegraf" {
  name         = "telegraf"
  rotate_after = "90d"
  overlap      = "7d"
  expiry       = "120d"
}
