package dropin

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// everyKind has a resource of each kind that can be imported, and a lookup of those that the archived provider had.
const everyKind = `
resources:
  label: {type: influxdb:Label, properties: {orgId: ORG, name: plant}}
  task:
    type: influxdb:Task
    properties: {orgId: ORG, status: inactive, labelIds: ["${label.id}"], flux: "// É\noption task = {name: \"t\", every: 1h}\nbuckets()\n"}
  user: {type: influxdb:User, properties: {name: ada, password: first-password}}
  inOrg: {type: influxdb:OrganizationMember, properties: {orgId: ORG, userId: "${user.id}", role: member}}
  inBucket: {type: influxdb:BucketMember, properties: {bucketId: BUCKET, userId: "${user.id}", role: member}}
  mapping: {type: influxdb:Dbrp, properties: {orgId: ORG, bucketId: BUCKET, database: old, default: false}}
  login: {type: influxdb:LegacyAuthorization, properties: {orgId: ORG, username: grafana, password: first-password, readBucketIds: [BUCKET]}}
  secret: {type: influxdb:Secret, properties: {orgId: ORG, key: a/b, value: first-password}}
  fixed: {type: influxdb:Variable, properties: {orgId: ORG, name: fixed, map: {snake_key: v, camelKey: w}, selected: [camelKey]}}
  empty: {type: influxdb:Variable, properties: {orgId: ORG, name: none, constants: []}}
variables:
  foundLabel: {fn::invoke: {function: influxdb:getLabel, arguments: {id: "${label.id}"}}}
  foundTask: {fn::invoke: {function: influxdb:getTask, arguments: {id: "${task.id}"}}}
  foundUser: {fn::invoke: {function: influxdb:getUser, arguments: {id: "${inOrg.userId}"}}}
outputs:
  found: ["${foundLabel.name}", "${foundTask.labels[0].name}", "${foundUser.orgRole}"]
`

func TestEveryKindImportsAndChanges(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	program := strings.NewReplacer("ORG", `"`+s.OrgID+`"`, "BUCKET", `"`+s.BucketID+`"`).Replace(everyKind)
	stack := pulumitest.New(t, program, pulumitest.On(s))
	stack.Up()
	stack.ExpectNoChanges("--refresh")
	assert.Equal(t, []any{"plant", "plant", "member"}, stack.Outputs().Get("found").Value())
	assert.JSONEq(t, `{"snake_key":"v","camelKey":"w"}`, s.Get("/api/v2/variables/"+stack.ID("fixed")).Get("arguments.values").Raw)

	var imports []pulumitest.Import
	state := stack.State()
	for _, name := range stack.Names() {
		imports = append(imports, pulumitest.Import{Type: state.Resource(name).Get("type").Str, Name: name, ID: stack.ID(name)})
	}
	adopter := pulumitest.New(t, "", pulumitest.On(s))
	adopter.SetProgram(adopter.Import(imports...))
	adopter.ExpectNoChanges()

	// The two replacements would collide with the objects that they replace, unless those go first.
	second := s.CreateBucket(s.OrgID, "second")
	stack.SetProgram(strings.NewReplacer(s.BucketID, second, "role: member", "role: owner", "first-password", "second-password").Replace(program))
	stack.Up().ExpectChanges(map[string]string{"user": "update", "inOrg": "update", "secret": "update", "inBucket": "replace", "mapping": "replace", "login": "replace"})
	assert.Equal(t, []any{second}, s.Get("/private/legacy/authorizations").Get("authorizations.#.permissions.0.resource.id").Value())
	assert.Equal(t, []any{second}, s.Get("/api/v2/dbrps?db=old&orgID="+s.OrgID).Get("content.#.bucketID").Value())
	assert.Equal(t, []any{"ada"}, s.Get("/api/v2/buckets/"+second+"/owners").Get("users.#.name").Value())

	s.Call(http.MethodDelete, "/api/v2/orgs/"+s.OrgID+"/owners/"+stack.ID("user"), nil)
	stack.Up("--refresh")
	assert.Contains(t, s.Get("/api/v2/orgs/"+s.OrgID+"/owners").Get("users.#.name").Value(), "ada")
}
