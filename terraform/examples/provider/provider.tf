terraform {
  required_providers {
    influxdb = { source = "registry.terraform.io/seriesops/influxdb" }
  }
}

# Without arguments, it reads INFLUXDB_URL and INFLUXDB_TOKEN.
provider "influxdb" {}
