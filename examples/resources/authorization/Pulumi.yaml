name: authorization
runtime: yaml
description: Tokens that write to a bucket and read dashboards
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
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Lets the sensors write their readings
      writeBucketIds:
        - ${signals.id}
  viewer:
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Reads every dashboard of the organization
      permissions:
        - action: read
          resource:
            type: dashboards
            orgId: ${iot.id}
outputs:
  sensorToken: ${sensors.token}
