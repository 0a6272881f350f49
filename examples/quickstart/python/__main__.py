import pulumi
import pulumi_influxdb as influxdb

org = influxdb.Organization("IoT", name="IoT", description="IoT organization")
signals = influxdb.Bucket("signals", org_id=org.id, name="signals", retention="7d")
sensors = influxdb.Authorization("sensors", org_id=org.id, write_bucket_ids=[signals.id])

pulumi.export("orgId", org.id)
pulumi.export("bucketId", signals.id)
pulumi.export("token", sensors.token)
