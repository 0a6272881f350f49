import pulumi
import pulumi_influxdb as influxdb
import pulumi_kubernetes as kubernetes
import pulumiverse_grafana as grafana

signals = influxdb.Bucket("signals", name="signals", retention="7d")
reader = influxdb.RotatingAuthorization("reader", read_bucket_ids=[signals.id], rotate_after="90d", overlap="7d")

# A rotation updates the data source in place. JSON that is made from a secret is a secret too.
grafana.oss.DataSource(
    "signals",
    name="Signals",
    type="influxdb",
    url=pulumi.Config("influxdb").require("url"),
    json_data_encoded=pulumi.Output.json_dumps(
        {"version": "Flux", "organization": signals.org_id, "defaultBucket": signals.name}
    ),
    secure_json_data_encoded=pulumi.Output.json_dumps({"token": reader.token}),
)

# A rotation replaces the Secret by one with a new name, so a Deployment that uses secret.metadata.name gets new pods.
secret = kubernetes.core.v1.Secret("influxdb", string_data={"INFLUX_TOKEN": reader.token})

pulumi.export("secretName", secret.metadata.name)
