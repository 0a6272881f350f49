package conformance

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// An outcome is what an apply did. The server is asked for all but the refusal.
type outcome struct {
	refusal                                        rules.Code
	message                                        string
	deletesPoints, expiresPoints, breaksCredential bool
}

func (o outcome) String() string {
	return fmt.Sprintf("points deleted: %t, points expired: %t, credential broken: %t, refusal: %q",
		o.deletesPoints, o.expiresPoints, o.breaksCredential, o.message)
}

var codeInMessage = regexp.MustCompile(`\[([a-z-]+)\] `)

// codeOf is empty without an error. The framework's own validators give no code.
func codeOf(err error) rules.Code {
	if err == nil {
		return ""
	}
	if match := codeInMessage.FindStringSubmatch(err.Error()); match != nil {
		return rules.Code(match[1])
	}
	return rules.InvalidInput
}

// observe applies a program.
func (st *stack) observe(p program) (o outcome) {
	works := st.signIn()
	// What is deleted and made again under its name looks the same afterwards.
	st.afterDelete = func() {
		o.breaksCredential = o.breaksCredential || works != nil && !works()
		o.deletesPoints = o.deletesPoints || st.stored && !st.hasPoint()
	}
	err := st.deploy(p)
	st.afterDelete = nil
	if err != nil {
		o.refusal, o.message = codeOf(err), err.Error()
	}
	o.breaksCredential = o.breaksCredential || works != nil && !works()
	if st.stored && !o.deletesPoints {
		o.expiresPoints = st.hasExpired()
		o.deletesPoints = !o.expiresPoints && !st.hasPoint()
	}
	st.stored = st.stored && !o.expiresPoints && !o.deletesPoints
	return o
}

// A client is a request that succeeds only while a credential works.
type client struct {
	// Set changes Config, so that the credential can be used.
	Set values
	// Token, or Login as "name:password", is what the client holds. Without either, the administrator asks.
	Token, Login string
	// Asks is a method and a path. Finds is a text that the answer must have.
	Asks, Finds string
	// Session, if set, is the path at which the client first signs in.
	Session string
}

// signIn returns a client that holds the own credential as it is now, or nil if there is none.
func (st *stack) signIn() (works func() bool) {
	if st.Client.Asks == "" || st.records[own] == nil {
		return nil
	}
	holder := st.For(st.t)
	if st.Client.Token != "" {
		holder = holder.As(st.text(st.Client.Token))
	}
	if st.Client.Login != "" {
		holder.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(st.text(st.Client.Login)))
	}
	method, path, _ := strings.Cut(st.text(st.Client.Asks), " ")
	finds := st.text(st.Client.Finds)
	works = func() bool {
		if st.Client.Session != "" {
			return st.worksInSession(holder, method, path)
		}
		status, reply := holder.Send(method, path, nil)
		return status < http.StatusMultipleChoices && strings.Contains(reply, finds)
	}
	require.True(st.t, works(), "the sample's `client` is refused before any change")
	return works
}

func (st *stack) worksInSession(holder *testserver.Server, method, path string) bool {
	send := func(method, path, header, value string) (int, http.Header) {
		request, err := http.NewRequestWithContext(st.t.Context(), method, holder.URL+path, nil)
		require.NoError(st.t, err)
		request.Header.Set(header, value)
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		require.NoError(st.t, err)
		require.NoError(st.t, response.Body.Close())
		return response.StatusCode, response.Header
	}
	_, signedIn := send(http.MethodPost, st.Client.Session, "Authorization", holder.Authorization)
	cookie, _, _ := strings.Cut(signedIn.Get("Set-Cookie"), ";")
	if cookie == "" {
		return false
	}
	status, _ := send(method, path, "Cookie", cookie)
	return status == http.StatusOK
}

// pointAge is how old a stack's point is. A retention of tooShort expires it.
const (
	pointAge = 5 * duration.Day
	tooShort = 2 * duration.Day
)

// settleWithPoint makes the own object and, if its kind holds points, stores one.
func (st *stack) settleWithPoint(config values) {
	st.settle(declaring(config))
	st.stored = st.spec.Is(crud.HoldsPoints)
	if st.Point != nil {
		answers := st.ask(st.oldPoint())
		require.Regexp(st.t, `2\d\d$`, answers, "the status of the write")
		testserver.Await(st.t, "the sample's point", st.holdsPoint)
	}
}

// oldPoint is the sample's Point, whose last request is the write, with a time.
func (st *stack) oldPoint() questions {
	at := time.Now().Add(-pointAge)
	stamp := at.UnixNano()
	// InfluxDB 3 guesses the precision, and its fake takes only seconds.
	if st.spec.Major() == 3 {
		stamp = at.Unix()
	}
	point := slices.Clone(st.Point)
	point[len(point)-1] += fmt.Sprint(" ", stamp)
	return point
}

// isBlind tells a kind that holds points for which the API cannot look.
func (s *subject) isBlind() bool { return s.spec.Is(crud.HoldsPoints) && s.Point == nil }

// hasPoint takes an object that the API cannot look into to hold points for as long as it exists.
func (st *stack) hasPoint() bool {
	if st.isBlind() {
		return st.marks() > 0
	}
	return st.holdsPoint()
}

// hasExpired does not wait for the server's next sweep. It reads the object's own retention, and where there is none to
// read, tries whether the server still takes a point of that age beside the one that it holds.
func (st *stack) hasExpired() bool {
	name := st.spec.Attrs().Named(crud.Retention)
	if name != "" {
		live := st.unfaulted.Read(st.Kind, st.needed["self"].State).OK(st.t)
		return fmt.Sprint(live.State[name]) == fmt.Sprint(st.keeping(tooShort)[name])
	}
	return st.Loses != nil && st.holdsPoint() && !strings.HasPrefix(st.ask(st.oldPoint()), "2")
}
