name: v1_retention_policy
runtime: yaml
resources:
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
  raw:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: raw
      retention: 7d
      default: true
  archive:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: archive
      retention: forever
      shardDuration: 52w
