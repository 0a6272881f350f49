resource "influxdb_v3_plugin_packages" "packages" {
  packages = ["humanize==4.12.3"]
}
