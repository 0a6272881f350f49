# A bucket for tests, which is deleted with its points
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "scratch" {
  org_id        = influxdb_organization.iot.id
  name          = "integration-tests"
  retention     = "1d"
  force_destroy = true
}

resource "influxdb_authorization" "test_runner" {
  org_id           = influxdb_organization.iot.id
  description      = "Lets the tests write and read their own bucket"
  read_bucket_ids  = [influxdb_bucket.scratch.id]
  write_bucket_ids = [influxdb_bucket.scratch.id]
}
