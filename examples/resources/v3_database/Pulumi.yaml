name: v3-database
runtime: yaml
resources:
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
      retention: 30d
