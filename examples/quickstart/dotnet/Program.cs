using System.Collections.Generic;
using Pulumi;
using InfluxDB = SeriesOps.InfluxDB;

return await Deployment.RunAsync(() =>
{
    var org = new InfluxDB.Organization("IoT", new() { Name = "IoT", Description = "IoT organization" });
    var signals = new InfluxDB.Bucket("signals", new() { OrgId = org.Id, Name = "signals", Retention = "7d" });
    var sensors = new InfluxDB.Authorization("sensors", new() { OrgId = org.Id, WriteBucketIds = { signals.Id } });

    return new Dictionary<string, object?>
    {
        ["orgId"] = org.Id,
        ["bucketId"] = signals.Id,
        ["token"] = sensors.Token,
    };
});
