name: template_stack
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  plant:
    type: influxdb:TemplateStack
    properties:
      orgId: ${iot.id}
      name: plant
      parameters:
        bucket: signals
      template: |
        apiVersion: influxdata.com/v2alpha1
        kind: Bucket
        metadata:
          name: raw
        spec:
          name:
            envRef:
              key: bucket
          retentionRules:
            - type: expire
              everySeconds: 604800
        ---
        apiVersion: influxdata.com/v2alpha1
        kind: Variable
        metadata:
          name: line
        spec:
          type: constant
          values: [north, south]
outputs:
  objectIds: ${plant.objectIds}
