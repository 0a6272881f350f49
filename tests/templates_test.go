package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func init() {
	for _, example := range []string{"measurement_schema", "script"} {
		runExamples(example, func(t *testing.T) []pulumitest.Option {
			return []pulumitest.Option{pulumitest.On(fakecloud.New(t).Server)}
		})
	}
}

func TestTemplateStackAndDashboard(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	program := func(kinds ...string) string {
		var template strings.Builder
		for _, kind := range kinds {
			fmt.Fprintf(&template, "---\napiVersion: influxdata.com/v2alpha1\nkind: %s\nmetadata: {name: plant}\n", kind)
		}
		return fmt.Sprintf(`
resources:
  plant:
    type: influxdb:TemplateStack
    properties: {orgId: %[1]q, name: plant, template: %[2]q}
  board:
    type: influxdb:Dashboard
    properties:
      orgId: %[1]q
      name: Plant
      cells:
        - {name: Notes, width: 4, height: 2, view: '{"type": "markdown", "note": "Hello"}'}
        - {x: 4, width: 1, height: 1}
`, s.OrgID, template.String())
	}
	stack := pulumitest.New(t, program("Bucket", "Label"), pulumitest.On(s))
	stack.Up().ExpectNote("plant", `+ add Bucket/plant "plant"`, `+ add Label/plant "plant"`)
	stackID, boardID := stack.ID("plant"), stack.ID("board")
	bucketID := s.Get("/api/v2/stacks/" + stackID).Get(`resources.#(kind=="Bucket").resourceID`).Str
	s.WritePoint(s.OrgID, bucketID, time.Now())

	stack.SetProgram(program("Bucket", "Dashboard"))
	stack.Preview().ExpectChanges(map[string]string{"plant": "update"}).ExpectWarning("plant", `+ add Dashboard/plant "plant"`, `- remove Label/plant "plant"`)
	stack.SetProgram(program("Label"))
	stack.TryPreview().ExpectError("plant", "holds stored points", "forceDestroy")

	stack.SetProgram(program("Bucket", "Label"))
	board := "/api/v2/dashboards/" + boardID
	view := board + "/cells/" + s.Get(board).Get("cells.0.id").Str + "/view"
	s.Call(http.MethodPatch, "/api/v2/buckets/"+bucketID, `{"name":"by hand"}`)
	s.Call(http.MethodPatch, view, `{"properties":{"shape":"chronograf-v2","type":"markdown","note":"by hand"}}`)
	stack.Up("--refresh").ExpectChanges(map[string]string{"plant": "update", "board": "update"}).ExpectWarning("plant", "Bucket/plant was changed")
	if name, note := s.Get("/api/v2/buckets/"+bucketID).Get("name").Str, s.Get(view).Get("properties.note").Str; name != "plant" || note != "Hello" {
		t.Errorf("the hand edits are still there: %q, %q", name, note)
	}
	stack.ExpectNoChanges("--refresh")

	adopted := pulumitest.New(t, "", pulumitest.On(s))
	adopted.SetProgram(adopted.Import(
		pulumitest.Import{Type: "influxdb:index/templateStack:TemplateStack", Name: "plant", ID: stackID},
		pulumitest.Import{Type: "influxdb:index/dashboard:Dashboard", Name: "board", ID: boardID},
	))
	adopted.ExpectNoChanges("--refresh")
}
