name: v3-database
runtime: yaml
description: A database that keeps points for 30 days
resources:
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
      retention: 30d
