import * as influxdb from "@seriesops/influxdb";

const org = new influxdb.Organization("IoT", { name: "IoT", description: "IoT organization" });
const signals = new influxdb.Bucket("signals", { orgId: org.id, name: "signals", retention: "7d" });
const sensors = new influxdb.Authorization("sensors", { orgId: org.id, writeBucketIds: [signals.id] });

export const orgId = org.id;
export const bucketId = signals.id;
export const token = sensors.token;
