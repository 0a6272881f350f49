name: script
runtime: yaml
resources:
  latest:
    type: influxdb:Script
    properties:
      name: latest
      description: The newest reading of each series in a bucket
      script: 'from(bucket: params.bucket) |> range(start: -1d) |> last()'
