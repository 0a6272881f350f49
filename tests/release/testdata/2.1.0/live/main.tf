variable "listener_url" { type = string }
variable "one_url" { type = string }
variable "one_username" { type = string }
variable "one_password" { type = string }
variable "home_id" { type = string }
variable "imported_bucket_id" { type = string }
variable "imported_token_id" { type = string }

locals {
  secret = sensitive("Throwaway-value-1")
}

provider "influxdb" {
  org = "home"
}

resource "influxdb_organization" "iot" {
  name        = "IoT"
  description = "Sensors on the factory floor"
}

resource "influxdb_bucket" "signals" {
  org_id      = influxdb_organization.iot.id
  name        = "signals"
  description = "Raw readings"
  retention   = "7d"
  label_ids   = [influxdb_label.plant_a.id]
}

resource "influxdb_bucket" "archive" {
  org_id    = influxdb_organization.iot.id
  name      = "archive"
  retention = "forever"
}

resource "influxdb_authorization" "sensors" {
  org_id           = influxdb_organization.iot.id
  description      = "Lets the sensors write their readings"
  write_bucket_ids = [influxdb_bucket.signals.id]
}

resource "influxdb_authorization" "viewer" {
  org_id      = influxdb_organization.iot.id
  description = "Reads every dashboard of the organization"
  permissions = [{
    action = "read"
    resource = {
      type   = "dashboards"
      org_id = influxdb_organization.iot.id
    }
  }]
}

resource "influxdb_user" "ada" {
  name = "ada"
}

resource "influxdb_bucket_member" "ada_reads_signals" {
  bucket_id = influxdb_bucket.signals.id
  user_id   = influxdb_user.ada.id
  role      = "member"
}

resource "influxdb_organization_member" "ada_owns_iot" {
  org_id  = influxdb_organization.iot.id
  user_id = influxdb_user.ada.id
  role    = "owner"
}

resource "influxdb_check" "overheating" {
  org_id                  = influxdb_organization.iot.id
  name                    = "Overheating"
  every                   = "1m"
  query                   = <<-EOT
    from(bucket: "${influxdb_bucket.signals.name}") |> range(start: -1m) |> filter(fn: (r) => r._field == "temperature")
  EOT
  status_message_template = "The oven is at $${r.temperature} degrees"
  tags = {
    team = "ovens"
  }
  thresholds = [{
    level = "CRIT"
    type  = "greater"
    value = 90
    }, {
    level  = "WARN"
    type   = "range"
    min    = 20
    max    = 80
    within = false
  }]
}

resource "influxdb_check" "silence" {
  org_id = influxdb_organization.iot.id
  name   = "Silent sensors"
  every  = "1m"
  query  = <<-EOT
    from(bucket: "${influxdb_bucket.signals.name}") |> range(start: -1h)
  EOT
  deadman = {
    level      = "WARN"
    time_since = "5m"
    stale_time = "1h"
  }
}

resource "influxdb_dashboard" "plant" {
  org_id = influxdb_organization.iot.id
  name   = "Plant"
  cells = [{
    name   = "Temperature"
    width  = 8
    height = 4
    view = jsonencode({
      type     = "xy"
      geom     = "line"
      position = "overlaid"
      axes = {
        x = {
          label = "Time"
        }
        y = {
          label = "Degrees"
        }
      }
      queries = [{
        text     = <<-EOT
          from(bucket: "signals") |> range(start: v.timeRangeStart) |> filter(fn: (r) => r._field == "temperature")
        EOT
        editMode = "advanced"
      }]
    })
    }, {
    name   = "On call"
    x      = 8
    width  = 4
    height = 4
    view = jsonencode({
      type = "markdown"
      note = "Above 90 degrees, call the control room."
    })
  }]
}

resource "influxdb_dbrp" "telemetry" {
  org_id           = influxdb_organization.iot.id
  bucket_id        = influxdb_bucket.signals.id
  database         = "telemetry"
  retention_policy = "autogen"
  default          = true
}

resource "influxdb_label" "plant_a" {
  org_id = influxdb_organization.iot.id
  name   = "plant-a"
  properties = {
    color       = "#326BBA"
    description = "Everything that belongs to plant A"
  }
}

resource "influxdb_legacy_authorization" "grafana" {
  org_id          = influxdb_organization.iot.id
  username        = "grafana"
  password        = local.secret
  description     = "InfluxQL queries from Grafana"
  read_bucket_ids = [influxdb_bucket.signals.id]
}

resource "influxdb_notification_endpoint" "on_call" {
  org_id = influxdb_organization.iot.id
  name   = "On call"
  http = {
    url   = var.listener_url
    token = local.secret
  }
}

resource "influxdb_notification_endpoint" "slack" {
  org_id = influxdb_organization.iot.id
  name   = "Slack"
  slack = {
    url = sensitive(var.listener_url)
  }
}

resource "influxdb_notification_rule" "oven_alerts" {
  org_id      = influxdb_organization.iot.id
  name        = "Oven alerts"
  endpoint_id = influxdb_notification_endpoint.slack.id
  every       = "1m"
  offset      = "10s"
  tags = {
    team = "ovens"
  }
  status_rules = [{
    current_level = "CRIT"
    }, {
    current_level  = "OK"
    previous_level = "CRIT"
  }]
  channel          = "#ovens"
  message_template = "$${r._check_name}: $${r._message}"
}

resource "influxdb_remote_connection" "hub" {
  org_id        = influxdb_organization.iot.id
  name          = "Hub"
  url           = var.listener_url
  token         = local.secret
  remote_org_id = "0123456789abcdef"
}

resource "influxdb_replication" "signals_to_hub" {
  org_id               = influxdb_organization.iot.id
  name                 = "Signals to the hub"
  remote_id            = influxdb_remote_connection.hub.id
  local_bucket_id      = influxdb_bucket.signals.id
  remote_bucket_name   = "signals"
  max_queue_size_bytes = 4294967296
  max_age              = "14d"
  force_destroy        = true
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
  url       = var.listener_url
  bucket_id = influxdb_bucket.metrics.id
}

resource "influxdb_secret" "weather" {
  org_id = influxdb_organization.iot.id
  key    = "WEATHER_API_KEY"
  value  = local.secret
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

resource "influxdb_telegraf_config" "gateways" {
  org_id = influxdb_organization.iot.id
  name   = "Gateways"
  config = <<-EOT
    [[inputs.cpu]]

    # The agent fills in the variables from its environment.
    [[outputs.influxdb_v2]]
      urls = ["$${INFLUX_URL}"]
      token = "$${INFLUX_TOKEN}"
      organization = "${influxdb_organization.iot.name}"
      bucket = "${influxdb_bucket.signals.name}"
  EOT
}

resource "influxdb_template_stack" "plant" {
  org_id = influxdb_organization.iot.id
  name   = "plant"
  parameters = {
    bucket = "templated"
  }
  template = <<-EOT
    apiVersion: influxdata.com/v2alpha1
    kind: Bucket
    metadata:
      name: raw
    spec:
      name:
        envRef:
          key: bucket
      retentionRules:
        - type: expire
          everySeconds: 604800
    ---
    apiVersion: influxdata.com/v2alpha1
    kind: Variable
    metadata:
      name: line
    spec:
      type: constant
      values: [north, south]
  EOT
}

resource "influxdb_variable" "plant" {
  org_id    = influxdb_organization.iot.id
  name      = "plant"
  constants = ["north", "south"]
  selected  = ["north"]
}

resource "influxdb_variable" "source" {
  org_id      = influxdb_organization.iot.id
  name        = "source"
  description = "Any bucket of the organization"
  query       = "buckets() |> rename(columns: {name: \"_value\"})"
}

resource "influxdb_user" "grace" {
  name     = "grace"
  password = local.secret
  org_id   = influxdb_organization.iot.id
  org_role = "owner"

  force_destroy = true
}

resource "influxdb_bucket" "in_seconds" {
  org_id           = influxdb_organization.iot.id
  name             = "in-seconds"
  retention_period = 86400
}

resource "influxdb_bucket" "in_default_org" {
  name      = "in-default-org"
  retention = "7d"
}

resource "influxdb_bucket" "history" {
  org_id    = influxdb_organization.iot.id
  name      = "history"
  retention = "forever"
}

resource "influxdb_downsampling" "hourly" {
  org_id           = influxdb_organization.iot.id
  name             = "hourly"
  source_bucket_id = influxdb_bucket.signals.id
  target_bucket_id = influxdb_bucket.history.id
  every            = "1h"
  aggregates       = ["mean", "sum"]
  backfill         = "forever"
}

resource "influxdb_downsampling" "daily" {
  org_id           = influxdb_organization.iot.id
  name             = "daily"
  source_bucket_id = influxdb_bucket.signals.id
  target_bucket_id = influxdb_bucket.archive.id
  every            = "1d"
  lateness         = "17m"
  measurements     = ["climate", "power"]
  keep_field_names = true
  stamp_at         = "end"
}

# A century, because the frozen state must never become due.
resource "influxdb_rotating_authorization" "gateways" {
  org_id           = influxdb_organization.iot.id
  description      = "Lets the gateways write"
  write_bucket_ids = [influxdb_bucket.signals.id]
  rotate_after     = "36000d"
  overlap          = "3d"
  keepers = {
    generation = "first"
  }
}

resource "influxdb_user" "write_only" {
  name                = "write-only"
  password_wo         = "Throwaway-write-only-1"
  password_wo_version = 1
}

resource "influxdb_secret" "write_only" {
  org_id           = influxdb_organization.iot.id
  key              = "WRITE_ONLY"
  value_wo         = "Throwaway-write-only-1"
  value_wo_version = 1
}

resource "influxdb_legacy_authorization" "write_only" {
  org_id              = influxdb_organization.iot.id
  username            = "write-only"
  read_bucket_ids     = [influxdb_bucket.signals.id]
  password_wo         = "Throwaway-write-only-1"
  password_wo_version = 1
}

resource "influxdb_remote_connection" "write_only" {
  org_id           = influxdb_organization.iot.id
  name             = "Write-only"
  url              = var.listener_url
  remote_org_id    = "0123456789abcdef"
  token_wo         = "Throwaway-write-only-1"
  token_wo_version = 1
}

import {
  to = influxdb_bucket.imported
  id = var.imported_bucket_id
}

resource "influxdb_bucket" "imported" {
  org_id    = var.home_id
  name      = "by-id"
  retention = "forever"
}

import {
  to = influxdb_authorization.imported
  id = var.imported_token_id
}

resource "influxdb_authorization" "imported" {
  org_id      = var.home_id
  permissions = [{ action = "read", resource = { type = "dashboards" } }]
}

provider "influxdb" {
  alias    = "one"
  url      = var.one_url
  username = var.one_username
  password = var.one_password
}

resource "influxdb_v1_database" "telegraf" {
  provider = influxdb.one

  name = "telegraf"
}

resource "influxdb_v1_database" "scratch" {
  provider = influxdb.one

  name          = "scratch"
  force_destroy = true
}

resource "influxdb_v1_retention_policy" "raw" {
  provider = influxdb.one

  database  = influxdb_v1_database.telegraf.name
  name      = "raw"
  retention = "7d"
  default   = true

  future_write_limit = "1d"
  past_write_limit   = "3d"
}

resource "influxdb_v1_retention_policy" "archive" {
  provider = influxdb.one

  database       = influxdb_v1_database.telegraf.name
  name           = "archive"
  retention      = "forever"
  shard_duration = "52w"
}

resource "influxdb_v1_retention_policy" "one_year" {
  provider = influxdb.one

  database  = influxdb_v1_database.telegraf.name
  name      = "one_year"
  retention = "365d"
}

resource "influxdb_v1_continuous_query" "hourly_cpu" {
  provider = influxdb.one

  database     = influxdb_v1_database.telegraf.name
  name         = "hourly_cpu"
  query        = "SELECT mean(usage_user) INTO ${influxdb_v1_retention_policy.one_year.name}.cpu FROM cpu GROUP BY time(1h), *"
  resample_for = "2h"
}

resource "influxdb_v1_retention_policy" "history" {
  provider = influxdb.one

  database  = influxdb_v1_database.telegraf.name
  name      = "history"
  retention = "forever"
}

resource "influxdb_v1_downsampling" "hourly" {
  provider = influxdb.one

  database      = influxdb_v1_database.telegraf.name
  name          = "hourly"
  source_policy = influxdb_v1_retention_policy.raw.name
  target_policy = influxdb_v1_retention_policy.history.name
  every         = "1h"
  aggregates    = ["mean", "sum"]
  backfill      = "forever"
}

resource "influxdb_v1_downsampling" "daily" {
  provider = influxdb.one

  database      = influxdb_v1_database.telegraf.name
  name          = "daily"
  source_policy = influxdb_v1_retention_policy.raw.name
  target_policy = influxdb_v1_retention_policy.archive.name
  every         = "1d"
  lateness      = "17m"
  measurements  = ["climate", "power"]
  fields        = [{ source = "temperature", aggregate = "max", target = "peak" }]
}

resource "influxdb_v1_user" "grafana" {
  provider = influxdb.one

  name     = "grafana"
  password = local.secret
}

resource "influxdb_v1_grant" "dashboards" {
  provider = influxdb.one

  user      = influxdb_v1_user.grafana.name
  database  = influxdb_v1_database.telegraf.name
  privilege = "READ"
}

resource "influxdb_v1_subscription" "kapacitor" {
  provider = influxdb.one

  database         = influxdb_v1_database.telegraf.name
  retention_policy = "autogen"
  name             = "kapacitor"
  mode             = "ALL"
  destinations     = [sensitive(var.listener_url)]
}

resource "influxdb_v1_user" "write_only" {
  provider = influxdb.one

  name                = "write_only"
  password_wo         = "Throwaway-write-only-1"
  password_wo_version = 1
}

import {
  to = influxdb_v1_database.imported
  id = "by_hand"
}

resource "influxdb_v1_database" "imported" {
  provider = influxdb.one

  name = "by_hand"
}
