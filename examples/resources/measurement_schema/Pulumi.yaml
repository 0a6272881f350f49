name: measurement_schema
runtime: yaml
variables:
  iot:
    fn::invoke:
      function: influxdb:getOrganization
      arguments:
        name: IoT
resources:
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
      schemaType: explicit
  air:
    type: influxdb:MeasurementSchema
    properties:
      orgId: ${iot.id}
      bucketId: ${signals.id}
      name: air
      columns:
        - name: time
          type: timestamp
        - name: line
          type: tag
        - name: temperature
          type: field
          dataType: float
