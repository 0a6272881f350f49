package release

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// A resource's memory names its server by digests, so state that the tests move to other servers needs new ones.
// The state in testdata/2.0.0 has no memory.

var (
	// privateState finds a resource's private data under OpenTofu, and within the bridge's __meta under Pulumi.
	privateState = regexp.MustCompile(`("private": ?"|\\"private_state\\":\\")([\w+/=]+)`)
	homeAddress  = regexp.MustCompile(`"a":"[0-9a-f]{12}"`)
)

// editMemories passes each memory in the text of a state, or of a part of one, through edit as JSON.
func editMemories(t *testing.T, state string, edit func(memory string) string) string {
	t.Helper()
	return privateState.ReplaceAllStringFunc(state, func(found string) string {
		parts := privateState.FindStringSubmatch(found)
		text, err := base64.StdEncoding.DecodeString(parts[2])
		require.NoError(t, err)
		var private map[string][]byte
		require.NoError(t, json.Unmarshal(text, &private))
		if private["memory"] == nil {
			return found
		}
		private["memory"] = []byte(edit(string(private["memory"])))
		return parts[1] + base64.StdEncoding.EncodeToString([]byte(asJSON(t, private)))
	})
}

func memoryOf(t *testing.T, resource string) (memory string) {
	t.Helper()
	editMemories(t, resource, func(found string) string {
		memory = found
		return found
	})
	return memory
}

// rehome makes a frozen state one that was written for the URL. It computes the digests as the releases did, and not with
// the provider's code, so that a provider which no longer knows its own server by them fails.
func rehome(t *testing.T, state string, frozen map[string]string, url string) string {
	t.Helper()
	entry := func(url, account, cluster string) string {
		return fmt.Sprintf(`"a":"%.6x"`, sha256.Sum256([]byte(url+" "+account+" "+cluster)))
	}
	account, cluster := frozen["dedicated_account_id"], frozen["dedicated_cluster_id"]
	return editMemories(t, state, func(memory string) string {
		return homeAddress.ReplaceAllStringFunc(memory, func(found string) string {
			if found == entry(frozen["dedicated_url"], account, cluster) {
				return entry(url, account, cluster)
			}
			return entry(url, "", "")
		})
	})
}
