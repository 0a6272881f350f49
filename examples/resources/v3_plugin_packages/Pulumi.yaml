name: v3-plugin-packages
runtime: yaml
resources:
  packages:
    type: influxdb:v3:PluginPackages
    properties:
      packages: [humanize==4.12.3]
