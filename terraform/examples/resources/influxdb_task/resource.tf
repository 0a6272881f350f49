# Hourly means in a second bucket
resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_bucket" "signals" {
  org_id = influxdb_organization.iot.id
  name   = "signals"
}

resource "influxdb_bucket" "hourly" {
  org_id    = influxdb_organization.iot.id
  name      = "hourly"
  retention = "forever"
}

resource "influxdb_task" "downsample" {
  org_id      = influxdb_organization.iot.id
  description = "Keeps hourly means after the raw signals expire"
  flux        = <<-EOT
    option task = {name: "hourly-mean", every: 1h, offset: 5m}

    from(bucketID: "${influxdb_bucket.signals.id}")
        |> range(start: -task.every)
        |> aggregateWindow(every: 1h, fn: mean)
        |> to(bucketID: "${influxdb_bucket.hourly.id}")
  EOT
}
