name: ${PROJECT}
description: ${DESCRIPTION}
runtime:
  name: python
  options:
    toolchain: pip
    virtualenv: .venv
template:
  description: An organization, a bucket and a token that may write to it, in Python
  config:
    influxdb:url:
      description: The address of an InfluxDB 2, such as http://localhost:8086
    influxdb:token:
      description: An operator token of that server
      secret: true
