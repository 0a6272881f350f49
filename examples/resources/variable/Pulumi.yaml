name: variable
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  plant:
    type: influxdb:Variable
    properties:
      orgId: ${iot.id}
      name: plant
      constants:
        - north
        - south
      selected:
        - north
  source:
    type: influxdb:Variable
    properties:
      orgId: ${iot.id}
      name: source
      description: Any bucket of the organization
      query: 'buckets() |> rename(columns: {name: "_value"})'
