name: v3-distinct-value-cache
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
  rooms:
    type: influxdb:v3:DistinctValueCache
    properties:
      database: ${signals.name}
      table: ${climate.name}
      name: rooms
      columns: [site, room]
      maxCardinality: 10000
      maxAge: 7d
