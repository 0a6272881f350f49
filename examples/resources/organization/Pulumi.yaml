name: organization
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
      description: Sensors on the factory floor
