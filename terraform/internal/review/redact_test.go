package review

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEverySpellingOfASecretIsHiddenInEveryMessage(t *testing.T) {
	messages := []string{`a "b" c`, "", `"a \"b\" c" and a+%22b%22+c`, "a b c", "€€ token-1 token-2"}
	redact(messages, []string{`a "b" c`, "token-2", "token-3", "€€", "b", ""})
	assert.Equal(t, []string{"[secret]", "", `"[secret]" and [secret]`, "a b c", "[secret] token-1 [secret]"}, messages)
}
