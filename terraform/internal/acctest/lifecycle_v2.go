package acctest

import (
	"fmt"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// LifecycleAt is the Lifecycle of an object of InfluxDB 2 that lives at the path followed by its ID. Each stage's
// Config is only the body of the resource, less the server's `org_id`.
func LifecycleAt(s *testserver.Server, kind, path string, stages ...Stage) Lifecycle {
	for i, stage := range stages {
		stages[i].Config = fmt.Sprintf("resource \"influxdb_%s\" \"it\" {\norg_id = %q\n%s\n}\n", kind, s.OrgID, stage.Config)
	}
	return Lifecycle{
		Address: "influxdb_" + kind + ".it", Stages: stages,
		DeleteByHand: func(state Attributes) { s.Call(http.MethodDelete, path+state["id"], nil) },
		Exists:       func(state Attributes) bool { return s.Status(path+state["id"]) == http.StatusOK },
	}
}
