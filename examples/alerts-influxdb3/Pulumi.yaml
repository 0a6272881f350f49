name: alerts
description: Tells a webhook when a series of InfluxDB 3 passes a threshold, falls silent or recovers.
runtime: yaml
config:
  webhookUrl:
    type: string
    secret: true
resources:
  plant:
    type: influxdb:v3:Database
    properties:
      name: plant
      retention: 3d
  plugin:
    type: influxdb:v3:PluginFile
    properties:
      path: alerts.py
      content:
        fn::readFile: alerts.py
  overheating:
    type: influxdb:v3:Trigger
    properties:
      database: ${plant.name}
      name: overheating
      pluginFile: ${plugin.path}
      specification: every:30s
      arguments:
        table: ovens
        field: celsius
        above: "90"
        silent_after: 5m
        grace: 5m
        state_table: overheating_state
        webhook_url: ${webhookUrl}
