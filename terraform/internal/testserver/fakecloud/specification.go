package fakecloud

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// Specification is the file's path within ../shared.
const Specification = "specs/influxdb2-cloud.yaml"

var specification = sync.OnceValues(func() (*openapi3.T, error) {
	text, err := os.ReadFile(filepath.Join(testserver.Root(), "..", "shared", Specification))
	if err != nil {
		return nil, err
	}
	openapi3filter.RegisterBodyDecoder("application/csv", openapi3filter.PlainBodyDecoder)
	return openapi3.NewLoader().LoadFromData(text)
})

// Conforms checks a request, whose Pattern is spelled as in the specification, and its reply. Without the file, all do.
func Conforms(r *http.Request, reply *httptest.ResponseRecorder) error {
	document, err := specification()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, path, _ := strings.Cut(r.Pattern, " ")
	item := document.Paths.Value(path)
	if item == nil || item.GetOperation(r.Method) == nil {
		return errors.New("it has no such operation")
	}
	route := &routers.Route{Spec: document, Path: path, PathItem: item, Method: r.Method, Operation: item.GetOperation(r.Method)}
	// The library lets undeclared parameters pass, which a server would silently ignore.
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			return fmt.Errorf("it has no parameter %q", name)
		}
	}
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true, SkipSettingDefaults: true}
	input := &openapi3filter.RequestValidationInput{Request: r, Route: route, Options: options, PathParams: map[string]string{}}
	for _, segment := range strings.Split(path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			input.PathParams[name] = r.PathValue(name)
		}
	}
	return errors.Join(openapi3filter.ValidateRequest(r.Context(), input), openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Options: options, Status: reply.Code, Header: reply.Header(), Body: io.NopCloser(bytes.NewReader(reply.Body.Bytes())),
	}))
}
