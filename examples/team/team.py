"""What each team gets of an InfluxDB 2."""

import pulumi
import pulumi_influxdb as influxdb


class Team(pulumi.ComponentResource):
    """A bucket of raw points, a bucket of their hourly means, and tokens that reach only these two."""

    def __init__(
        self,
        name: str,
        *,
        raw_retention: pulumi.Input[str] = "7d",
        history_retention: pulumi.Input[str] = "forever",
        opts: pulumi.ResourceOptions | None = None,
    ) -> None:
        super().__init__("example:index:Team", name, None, opts)
        child = pulumi.ResourceOptions(parent=self)

        self.raw = influxdb.Bucket(f"{name}-raw", name=f"{name}-raw", retention=raw_retention, opts=child)
        self.history = influxdb.Bucket(
            f"{name}-history", name=f"{name}-history", retention=history_retention, opts=child
        )
        self.hourly = influxdb.Downsampling(
            f"{name}-hourly",
            name=f"{name}-hourly",
            source_bucket_id=self.raw.id,
            target_bucket_id=self.history.id,
            every="1h",
            opts=child,
        )
        self.writer = influxdb.RotatingAuthorization(
            f"{name}-writer",
            description=f"Team {name} writes its raw points",
            write_bucket_ids=[self.raw.id],
            rotate_after="90d",
            opts=child,
        )
        self.reader = influxdb.Authorization(
            f"{name}-reader",
            description=f"Team {name} reads its buckets",
            read_bucket_ids=[self.raw.id, self.history.id],
            opts=child,
        )

        self.tokens = {"write": self.writer.token, "read": self.reader.token}
        self.register_outputs({"tokens": self.tokens})
