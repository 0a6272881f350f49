name: v3-plugin-file
runtime: yaml
resources:
  heartbeatPlugin:
    type: influxdb:v3:PluginFile
    properties:
      path: heartbeat.py
      content: |
        def process_scheduled_call(influxdb3_local, call_time, args=None):
            influxdb3_local.info(call_time, args)
