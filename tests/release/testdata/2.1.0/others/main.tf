variable "two_url" { type = string }
variable "two_token" { type = string }
variable "home_id" { type = string }
variable "cloud_url" { type = string }
variable "cloud_token" { type = string }
variable "cloud_org_id" { type = string }
variable "three_url" { type = string }
variable "enterprise_url" { type = string }
variable "enterprise_token" { type = string }
variable "dedicated_url" { type = string }
variable "dedicated_token" { type = string }
variable "dedicated_account_id" { type = string }
variable "dedicated_cluster_id" { type = string }

locals {
  secret = sensitive("Throwaway-value-1")
}

resource "influxdb_setup" "first" {
  username  = "admin"
  password  = local.secret
  org       = "IoT"
  bucket    = "signals"
  retention = "30d"
}

provider "influxdb" {
  alias = "two"
  url   = var.two_url
  token = var.two_token
}

import {
  to = influxdb_bucket.imported
  id = "home/by-name"
}

resource "influxdb_bucket" "imported" {
  provider = influxdb.two

  org_id    = var.home_id
  name      = "by-name"
  retention = "forever"
}

import {
  to = influxdb_user.imported
  id = "by-hand"
}

resource "influxdb_user" "imported" {
  provider = influxdb.two

  name = "by-hand"
}

provider "influxdb" {
  alias = "cloud"
  url   = var.cloud_url
  token = var.cloud_token
}

resource "influxdb_bucket" "signals" {
  provider = influxdb.cloud

  org_id      = var.cloud_org_id
  name        = "signals"
  schema_type = "explicit"
}

resource "influxdb_measurement_schema" "air" {
  provider = influxdb.cloud

  org_id    = var.cloud_org_id
  bucket_id = influxdb_bucket.signals.id
  name      = "air"
  columns = [{
    name = "time"
    type = "timestamp"
    }, {
    name = "line"
    type = "tag"
    }, {
    name      = "temperature"
    type      = "field"
    data_type = "float"
  }]
}

resource "influxdb_script" "latest" {
  provider = influxdb.cloud

  name        = "latest"
  description = "The newest reading of each series in a bucket"
  script      = "from(bucket: params.bucket) |> range(start: -1d) |> last()"
}

provider "influxdb" {
  alias = "anonymous"
  url   = var.three_url
}

resource "influxdb_v3_operator_token" "first" {
  provider = influxdb.anonymous
}

provider "influxdb" {
  alias = "three"
  url   = var.three_url
  token = influxdb_v3_operator_token.first.token
}

resource "influxdb_v3_database" "signals" {
  provider = influxdb.three

  name      = "signals"
  retention = "30d"
}

resource "influxdb_v3_table" "climate" {
  provider = influxdb.three

  database = influxdb_v3_database.signals.name
  name     = "climate"
  tags     = ["site", "room"]
  fields = {
    temperature = "float64"
    occupied    = "bool"
  }
}

resource "influxdb_v3_distinct_value_cache" "rooms" {
  provider = influxdb.three

  database        = influxdb_v3_database.signals.name
  table           = influxdb_v3_table.climate.name
  name            = "rooms"
  columns         = ["site", "room"]
  max_cardinality = 10000
  max_age         = "7d"
}

resource "influxdb_v3_last_value_cache" "latest" {
  provider = influxdb.three

  database      = influxdb_v3_database.signals.name
  table         = influxdb_v3_table.climate.name
  name          = "latest"
  key_columns   = ["site", "room"]
  value_columns = ["temperature"]
  value_count   = 5
  ttl           = "1h"
}

resource "influxdb_v3_plugin_file" "heartbeat_plugin" {
  provider = influxdb.three

  path    = "heartbeat.py"
  content = <<-EOT
    def process_scheduled_call(influxdb3_local, call_time, args=None):
        influxdb3_local.info(call_time, args)
  EOT
}

resource "influxdb_v3_trigger" "heartbeat" {
  provider = influxdb.three

  database      = influxdb_v3_database.signals.name
  name          = "heartbeat"
  plugin_file   = influxdb_v3_plugin_file.heartbeat_plugin.path
  specification = "every:5m"
  arguments = {
    site = "berlin"
  }
}

resource "influxdb_v3_token" "telegraf" {
  provider = influxdb.three

  name   = "telegraf"
  expiry = "90d"
}

# A century, because the frozen state must never become due.
resource "influxdb_v3_rotating_token" "gateways" {
  provider = influxdb.three

  name         = "gateways"
  rotate_after = "36000d"
  overlap      = "3d"
  expiry       = "36100d"
  keepers = {
    generation = "first"
  }
}

resource "influxdb_v3_database" "history" {
  provider = influxdb.three

  name = "history"
}

resource "influxdb_v3_downsampling" "hourly" {
  provider = influxdb.three

  name            = "hourly"
  source_database = influxdb_v3_database.signals.name
  target_database = influxdb_v3_database.history.name
  every           = "1h"
  aggregates      = ["mean", "sum"]
  backfill        = "forever"
}

resource "influxdb_v3_database" "archive" {
  provider = influxdb.three

  name = "archive"
}

resource "influxdb_v3_downsampling" "daily" {
  provider = influxdb.three

  name            = "daily"
  source_database = influxdb_v3_database.signals.name
  target_database = influxdb_v3_database.archive.name
  every           = "1d"
  lateness        = "17m"
  measurements    = ["climate", "power"]
  stamp_at        = "end"
  fields          = [{ source = "temperature", aggregate = "max", target = "peak" }]
}

provider "influxdb" {
  alias = "enterprise"
  url   = var.enterprise_url
  token = var.enterprise_token
}

resource "influxdb_v3_plugin_packages" "packages" {
  provider = influxdb.enterprise

  packages = ["humanize==4.12.3", "requests"]
}

resource "influxdb_v3_rotating_token" "reader" {
  provider = influxdb.enterprise

  name        = "reader"
  permissions = ["db:*:read"]
}

provider "influxdb" {
  alias      = "dedicated"
  url        = var.dedicated_url
  token      = var.dedicated_token
  account_id = var.dedicated_account_id
  cluster_id = var.dedicated_cluster_id
}

resource "influxdb_v3_dedicated_database" "signals" {
  provider = influxdb.dedicated

  name          = "signals"
  retention     = "365d"
  force_destroy = true
  max_tables    = 100

  partition_template {
    type  = "tag"
    value = "site"
  }

  partition_template {
    type  = "time"
    value = "%Y-%m"
  }
}

resource "influxdb_v3_dedicated_table" "climate" {
  provider = influxdb.dedicated

  database      = influxdb_v3_dedicated_database.signals.name
  name          = "climate"
  force_destroy = true

  partition_template {
    type    = "bucket"
    value   = "sensor"
    buckets = 50
  }

  partition_template {
    type  = "time"
    value = "%Y-%m-%d"
  }
}

resource "influxdb_v3_dedicated_token" "telegraf" {
  provider = influxdb.dedicated

  description = "Telegraf writes signals"

  permissions {
    action   = "write"
    database = influxdb_v3_dedicated_database.signals.name
  }
}
