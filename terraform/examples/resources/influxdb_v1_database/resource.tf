resource "influxdb_v1_database" "telegraf" {
  name = "telegraf"
}

resource "influxdb_v1_database" "scratch" {
  name          = "scratch"
  force_destroy = true
}
