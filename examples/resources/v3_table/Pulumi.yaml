name: v3-table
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
