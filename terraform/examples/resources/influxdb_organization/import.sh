terraform import influxdb_organization.iot IoT
