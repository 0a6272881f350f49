terraform import influxdb_bucket.signals IoT/signals
