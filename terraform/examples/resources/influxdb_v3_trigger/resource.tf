resource "influxdb_v3_database" "signals" {
  name      = "signals"
  retention = "30d"
}

resource "influxdb_v3_plugin_file" "heartbeat_plugin" {
  path    = "heartbeat.py"
  content = <<-EOT
    def process_scheduled_call(influxdb3_local, call_time, args=None):
        influxdb3_local.info(call_time, args)
  EOT
}

resource "influxdb_v3_trigger" "heartbeat" {
  database      = influxdb_v3_database.signals.name
  name          = "heartbeat"
  plugin_file   = influxdb_v3_plugin_file.heartbeat_plugin.path
  specification = "every:5m"
  arguments = {
    site = "berlin"
  }
}
