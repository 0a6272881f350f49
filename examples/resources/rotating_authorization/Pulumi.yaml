name: rotating-authorization
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
  sensors:
    type: influxdb:RotatingAuthorization
    properties:
      orgId: ${iot.id}
      description: Lets the sensors write their readings
      writeBucketIds:
        - ${signals.id}
      rotateAfter: 90d
      overlap: 7d
outputs:
  sensorToken: ${sensors.token}
  nextRotation: ${sensors.rotatesAt}
