package conformance

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// unresolvable is a name that only the tests' own proxy can reach.
const unresolvable = "influx.invalid"

type certificate struct {
	tls.Certificate
	pem, keyPEM string
}

// newCertificate makes an authority if there is no signer.
func newCertificate(t *testing.T, signer *certificate) *certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: unique()}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: signer == nil, BasicConstraintsValid: true, DNSNames: []string{unresolvable}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	parent, parentKey := template, any(key)
	if signer != nil {
		parent, parentKey = signer.Leaf, signer.PrivateKey
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), parentKey)
	require.NoError(t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	c := &certificate{
		pem:    string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		keyPEM: string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})),
	}
	c.Certificate, err = tls.X509KeyPair([]byte(c.pem), []byte(c.keyPEM))
	require.NoError(t, err)
	return c
}

// serveTLS listens on loopback with a certificate of the authority, which also vouches for clients.
func serveTLS(t *testing.T, handler http.Handler, authority *certificate, clients tls.ClientAuthType) *httptest.Server {
	listener := httptest.NewUnstartedServer(handler)
	listener.EnableHTTP2, listener.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	listener.TLS = &tls.Config{Certificates: []tls.Certificate{newCertificate(t, authority).Certificate}, ClientAuth: clients, ClientCAs: x509.NewCertPool()}
	listener.TLS.ClientCAs.AddCert(authority.Leaf)
	listener.StartTLS()
	t.Cleanup(listener.Close)
	return listener
}
