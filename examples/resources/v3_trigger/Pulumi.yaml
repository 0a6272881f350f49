name: v3-trigger
runtime: yaml
resources:
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
      retention: 30d
  heartbeatPlugin:
    type: influxdb:v3:PluginFile
    properties:
      path: heartbeat.py
      content: |
        def process_scheduled_call(influxdb3_local, call_time, args=None):
            influxdb3_local.info(call_time, args)
  heartbeat:
    type: influxdb:v3:Trigger
    properties:
      database: ${signals.name}
      name: heartbeat
      pluginFile: ${heartbeatPlugin.path}
      specification: every:5m
      arguments:
        site: berlin
