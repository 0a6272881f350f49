resource "influxdb_v3_plugin_file" "heartbeat_plugin" {
  path    = "heartbeat.py"
  content = <<-EOT
    def process_scheduled_call(influxdb3_local, call_time, args=None):
        influxdb3_local.info(call_time, args)
  EOT
}
