name: v3-dedicated-database
runtime: yaml
resources:
  signals:
    type: influxdb:v3:DedicatedDatabase
    properties:
      name: signals
      retention: 365d
      forceDestroy: true
      maxTables: 100
      partitionTemplate:
        - type: tag
          value: site
        - type: time
          value: "%Y-%m"
