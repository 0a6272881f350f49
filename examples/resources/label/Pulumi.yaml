name: label
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  plantA:
    type: influxdb:Label
    properties:
      orgId: ${iot.id}
      name: plant-a
      properties:
        color: "#326BBA"
        description: Everything that belongs to plant A
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
      labelIds:
        - ${plantA.id}
