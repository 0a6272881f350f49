package examples

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// secretPath makes the webhook's URL a credential, as Slack's are.
const secretPath = "/hooks/T0P-S3CRET"

// hangUp stands for the status of a webhook that closes the connection without an answer.
const hangUp = -1

// A webhook keeps the messages that it accepts.
type webhook struct {
	url string

	mutex    sync.Mutex
	refusal  int
	refused  string
	messages []gjson.Result
}

func newWebhook(t *testing.T) *webhook {
	hook := &webhook{}
	server := httptest.NewServer(hook)
	t.Cleanup(server.Close)
	hook.url = server.URL + secretPath
	return hook
}

func (h *webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	switch {
	case r.URL.Path != secretPath:
		// Like a login page, where a redirect leads answers 200 and keeps nothing.
	case h.refusal == 0 || !strings.Contains(string(body), h.refused):
		h.messages = append(h.messages, gjson.ParseBytes(body))
	case h.refusal == hangUp:
		panic(http.ErrAbortHandler)
	default:
		w.Header().Set("Location", "/login")
		w.WriteHeader(h.refusal)
	}
}

// refuse answers with the status to each message that has the fragment. The status 0 accepts all again.
func (h *webhook) refuse(status int, fragment string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.refusal, h.refused = status, fragment
}

// take returns the messages that have arrived since the last call.
func (h *webhook) take() []gjson.Result {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	messages := h.messages
	h.messages = nil
	return messages
}
