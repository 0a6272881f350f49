package collections_test

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestTheEnginesSeeTheDeclaredSchemas(t *testing.T) {
	framework := providerserver.NewProtocol6(provider.New("test", nil))()
	declared, err := framework.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	assert.Equal(t, declared.ResourceSchemas, acctest.Schemas().ResourceSchemas)
}

func TestTheLongInputsOfADownsamplingAreCarried(t *testing.T) {
	_, carrier := provider.NewCarrying("test", nil)
	for _, typeName := range []string{"influxdb_v1_downsampling", "influxdb_downsampling", "influxdb_v3_downsampling"} {
		assert.True(t, carrier.Carries(typeName, "measurements"), typeName)
	}
}

func TestOnlyTheMembersOfASetCount(t *testing.T) {
	server := testserver.InfluxDB2(t)
	direct := acctest.Connect(t, server)
	a, b, c := server.CreateLabel(server.OrgID, "a"), server.CreateLabel(server.OrgID, "b"), server.CreateLabel(server.OrgID, "c")
	labelled := func(ids ...any) acctest.Values {
		return acctest.Values{"org_id": server.OrgID, "name": "signals", "label_ids": append([]any{}, ids...)}
	}
	state := direct.Create("bucket", labelled(a, b)).OK(t).State

	// The bridge compares the plan with the state as lists.
	for _, stored := range [][]any{{a, b}, {b, a}} {
		for _, config := range []acctest.Values{labelled(a, b), labelled(b, a)} {
			plan := direct.Plan("bucket", acctest.With(state, acctest.Values{"label_ids": stored}), config).OK(t)
			assert.False(t, plan.Changes)
			assert.Equal(t, stored, plan.State["label_ids"])
		}
	}
	for _, config := range []acctest.Values{labelled(), labelled(a), labelled(a, c), labelled(a, acctest.Unknown, acctest.Unknown)} {
		plan := direct.Plan("bucket", state, config).OK(t)
		assert.True(t, plan.Changes)
		assert.ElementsMatch(t, config["label_ids"], plan.State["label_ids"])
	}

	direct.Apply("bucket", state, labelled(c, a)).OK(t)
	attached := server.Get("/api/v2/buckets/" + state["id"].(string)).Get("labels.#.name").Value()
	assert.ElementsMatch(t, []any{"a", "c"}, attached)
}
