resource "influxdb_script" "latest" {
  name        = "latest"
  description = "The newest reading of each series in a bucket"
  script      = "from(bucket: params.bucket) |> range(start: -1d) |> last()"
}
