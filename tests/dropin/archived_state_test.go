package dropin

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

type object = testserver.Object

// An archivedResource is one resource as the archived provider stored it. Its ID is ${NAME.id} until it is made.
type archivedResource struct {
	name, class string
	inputs      object
	// outputs are those beyond the inputs. A nil is an attribute that the provider left null.
	outputs object
}

const (
	goTime      = "2025-03-04 05:06:07.123456789 +0000 UTC"
	secretKey   = "4dabf18193072939515e22adb298388d"
	secretValue = "1b47061264138c4ac30d75fd1eb44270"
)

func secret(value any) object {
	text, _ := json.Marshal(value)
	return object{secretKey: secretValue, "plaintext": string(text)}
}

func archivedResources() []archivedResource {
	const org, bucket = "${plant.id}", "${history.id}"
	stamped := func(outputs object) object {
		outputs["createdAt"], outputs["updatedAt"] = goTime, goTime
		return outputs
	}
	permit := func(action string, resource object) object { return object{"action": action, "resource": resource} }
	return []archivedResource{
		{"plant", "Organization", object{"name": "Plant"}, stamped(object{"description": nil})},
		{"history", "Bucket", object{"orgId": org, "name": "history", "retentionPeriod": 0, "description": "Kept forever"}, stamped(object{"type": "user"})},
		{"unnamed", "Bucket", object{"orgId": org}, stamped(object{"name": "unnamed-0a1b2c3", "retentionPeriod": 2592000, "type": "user", "description": nil})},
		{"bare", "Label", object{"orgId": org, "name": "bare"}, object{"properties": nil}},
		{"red", "Label", object{"orgId": org, "name": "red", "properties": object{"color": "#ff0000"}}, nil},
		{"ada", "User", object{"name": "ada", "password": "ada's password", "orgId": org, "orgRole": "member"}, object{"status": "active"}},
		{"loner", "User", object{"password": "loner's password"}, object{"name": "loner-4d5e6f7", "status": "active", "orgId": nil, "orgRole": nil}},
		{"nightly", "Task", object{"orgId": org, "flux": "option task = {name: \"nightly\", cron: \"0 3 1 1 *\"}\nbuckets()\n"}, object{
			"name": "nightly", "cron": "0 3 1 1 *", "status": "active", "org": "Plant", "ownerId": "0123456789abcdef",
			"createdAt": "2025-03-04T05:06:07Z", "latestCompleted": "2025-03-04T05:06:07Z",
			"links": object{"self": "/", "labels": "/", "logs": "/", "members": "/", "owners": "/", "runs": "/"},
			"every": nil, "offset": nil, "description": nil, "labels": nil, "authorizationId": nil, "lastRunError": nil, "lastRunStatus": nil, "updatedAt": nil,
		}},
		{"reader", "Authorization", object{"orgId": org, "permissions": []any{
			permit("read", object{"type": "buckets", "id": bucket, "orgId": org}),
			permit("read", object{"type": "tasks", "orgId": org}),
		}}, stamped(object{"org": "Plant", "status": "active", "token": secret("placeholder-token"), "description": nil, "user": nil, "userId": nil, "permissions": []any{
			permit("read", object{"type": "buckets", "id": bucket, "orgId": org, "name": "history", "org": "Plant"}),
			permit("read", object{"type": "tasks", "orgId": org, "org": "Plant"}),
		}})},
	}
}

// archivedStack is a program, and the state that the archived provider would have written for it.
func archivedStack() (program, state string) {
	const urn = "urn:pulumi:" + pulumitest.StackName + "::plant::"
	const stack, provider, providerID = urn + "pulumi:pulumi:Stack::plant-" + pulumitest.StackName, urn + "pulumi:providers:influxdb::default", "00000000-0000-4000-8000-000000000000"
	declared := object{}
	entries := []object{
		{"urn": stack, "type": "pulumi:pulumi:Stack"},
		{"urn": provider, "type": "pulumi:providers:influxdb", "custom": true, "id": providerID},
	}
	for _, r := range archivedResources() {
		declared[r.name] = object{"type": "influxdb:" + r.class, "properties": r.inputs}
		token := "influxdb:index/" + strings.ToLower(r.class) + ":" + r.class
		inputs, outputs := r.stored()
		entry := object{
			"urn": urn + token + "::" + r.name, "type": token, "custom": true, "id": outputs["id"], "inputs": inputs, "outputs": outputs,
			"parent": stack, "provider": provider + "::" + providerID,
		}
		if inputs["orgId"] != nil {
			entry["dependencies"] = []string{urn + "influxdb:index/organization:Organization::plant"}
		}
		entries = append(entries, entry)
	}
	programText, _ := json.Marshal(declared)
	stateText, _ := json.Marshal(object{"version": 3, "deployment": object{"resources": entries}})
	return "name: plant\nruntime: yaml\nresources: " + string(programText) + "\n", string(stateText)
}

func (r archivedResource) stored() (inputs, outputs object) {
	inputs = maps.Clone(r.inputs)
	if password := inputs["password"]; password != nil {
		inputs["password"] = secret(password)
	}
	outputs = maps.Clone(inputs)
	maps.Copy(outputs, r.outputs)
	if r.class != "Task" && outputs["name"] != nil {
		inputs["name"] = outputs["name"] // An automatic name is stored as an input.
	}
	outputs["id"] = "${" + r.name + ".id}"
	delta := rawStateDelta("", outputs)
	maps.DeleteFunc(outputs, func(_ string, value any) bool { return value == nil })
	outputs["__pulumi_raw_state_delta"] = delta
	return inputs, outputs
}

// rawStateDelta is the bridge's record of how outputs map back to the framework's state. It is nil for a plain value.
func rawStateDelta(name string, value any) object {
	children := object{}
	add := func(key string, child any) {
		if delta := rawStateDelta(key, child); delta != nil {
			children[key] = delta
		}
	}
	switch value := value.(type) {
	case nil:
		return secret(object{"replace": object{"raw": nil}})
	case []any:
		for i, element := range value {
			add(fmt.Sprint(i), element)
		}
		return object{"arr": object{"el": children}}
	case object:
		if value[secretKey] != nil {
			return nil
		} else if name == "properties" {
			return object{"map": object{}}
		}
		for key, child := range value {
			add(key, child)
		}
		return object{"obj": object{"ps": children}}
	}
	return nil
}
