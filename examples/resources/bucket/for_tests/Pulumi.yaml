name: bucket-for-tests
runtime: yaml
description: A bucket for tests, which is deleted with its points
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  scratch:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: integration-tests
      retention: 1d
      forceDestroy: true
  testRunner:
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Lets the tests write and read their own bucket
      readBucketIds:
        - ${scratch.id}
      writeBucketIds:
        - ${scratch.id}
outputs:
  testToken: ${testRunner.token}
