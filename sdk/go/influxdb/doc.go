// A Pulumi package for managing InfluxDB 1, 2 and 3.
package influxdb
