name: v3-last-value-cache
runtime: yaml
resources:
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
      retention: 30d
  climate:
    type: influxdb:v3:Table
    properties:
      database: ${signals.name}
      name: climate
      tags: [site, room]
      fields:
        temperature: float64
        occupied: bool
  latest:
    type: influxdb:v3:LastValueCache
    properties:
      database: ${signals.name}
      table: ${climate.name}
      name: latest
      keyColumns: [site, room]
      valueColumns: [temperature]
      valueCount: 5
      ttl: 1h
