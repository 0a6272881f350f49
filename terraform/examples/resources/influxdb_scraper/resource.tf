variable "metrics_url" {
  type = string
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "metrics" {
  org_id        = influxdb_organization.iot.id
  name          = "metrics"
  retention     = "7d"
  force_destroy = true
}

resource "influxdb_scraper" "gateway" {
  org_id    = influxdb_organization.iot.id
  name      = "Gateway"
  url       = var.metrics_url
  bucket_id = influxdb_bucket.metrics.id
}
