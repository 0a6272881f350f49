name: organization
runtime: yaml
description: An empty organization
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
      description: Sensors on the factory floor
