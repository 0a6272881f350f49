name: v3-dedicated-table
runtime: yaml
resources:
  signals:
    type: influxdb:v3:DedicatedDatabase
    properties:
      name: signals
      retention: 365d
      forceDestroy: true
  climate:
    type: influxdb:v3:DedicatedTable
    properties:
      database: ${signals.name}
      name: climate
      forceDestroy: true
      partitionTemplate:
        - type: bucket
          value: sensor
          buckets: 50
        - type: time
          value: "%Y-%m-%d"
