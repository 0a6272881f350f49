package quickstart;

import com.pulumi.Pulumi;
import com.seriesops.influxdb.Authorization;
import com.seriesops.influxdb.AuthorizationArgs;
import com.seriesops.influxdb.Bucket;
import com.seriesops.influxdb.BucketArgs;
import com.seriesops.influxdb.Organization;
import com.seriesops.influxdb.OrganizationArgs;
import java.util.List;

public class App {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var org = new Organization("IoT", OrganizationArgs.builder()
                .name("IoT")
                .description("IoT organization")
                .build());
            var signals = new Bucket("signals", BucketArgs.builder()
                .orgId(org.id())
                .name("signals")
                .retention("7d")
                .build());
            var sensors = new Authorization("sensors", AuthorizationArgs.builder()
                .orgId(org.id())
                .writeBucketIds(signals.id().applyValue(List::of))
                .build());

            ctx.export("orgId", org.id());
            ctx.export("bucketId", signals.id());
            ctx.export("token", sensors.token());
        });
    }
}
