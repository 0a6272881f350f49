terraform import influxdb_user.ada ada
